"""Correct, withdraw and restore a source, and read its versions."""

from datetime import datetime
from typing import Literal

from django.shortcuts import get_object_or_404

from annotation.accounts import access
from annotation.api.calls import Call
from annotation.api.routing import Routes
from annotation.api.shapes import about, at
from annotation.corrections import correcting, history, withdrawing
from annotation.models import Campaign
from annotation.models.sources import MAX_NOTE_LENGTH
from annotation.setup import documents
from corpora.models import Document

routes = Routes("Documents", access.campaign_led_by)


class SourceImpact:
    answers: int = about("All that were submitted or imported. Send it back to confirm.")
    counted: int = about("Those of them that are in the results.")
    begun: int = about("People who hold it or have a draft, and have not submitted.")
    rulings: int
    model_answers: int
    is_gold: bool
    needs_choice: bool = about("Whether a correction must say `keep` or `redo`.")


class SourceVersionShape:
    number: int = about("1 is the text as imported.")
    source: str = at("text.source")
    summary: str | None = at("text.summary")
    answers: int = about("Those that saw it, counted or not.")
    is_redone: bool | None = about("Whether new tasks replaced those of the version before.")
    note: str
    author: str | None
    created_at: datetime | None


class SourceStanding:
    key: int = at("document.pk")
    id: str = at("document.external_id", "As imported.")
    version: int
    source: str = at("text.source", "A chat has a `Speaker: text` line for each turn.")
    summary: str | None = at("text.summary", "Null unless annotators are shown it.")
    is_withdrawn: bool
    impact: SourceImpact
    versions: list[SourceVersionShape] = at("history", "Newest first.")


class NewText:
    source: str = about("The whole text. A chat has a `Speaker: text` line for each turn.")
    summary: str | None = about("Only where annotators are shown it.", default=None)


class CorrectionPreview:
    based_on: int
    differs: bool
    impact: SourceImpact
    why_not_kept: str = about("Empty if the work can be kept.")


class SourceCorrection(NewText):
    based_on: int = about("The version that you edited.", min_value=1)
    answers: int = about("`impact.answers` as you saw it.", min_value=0)
    choice: Literal["keep", "redo"] | None = about("For the work on the old text.", default=None)
    note: str = about(default="", max_length=MAX_NOTE_LENGTH)


class SourceWithdrawal:
    answers: int = about("`impact.answers` as you saw it.", min_value=0)
    note: str = about(default="", max_length=MAX_NOTE_LENGTH)


@routes.get("sources/<int:pk>/", SourceStanding)
def read_source(call: Call, campaign: Campaign, pk: int) -> object:
    """Read a source as this campaign has it, by its `key` in `documents/`."""
    return history.of(campaign, _document(campaign, pk))


@routes.post("sources/<int:pk>/preview/", CorrectionPreview, body=NewText)
def preview_correction(call: Call, campaign: Campaign, pk: int) -> object:
    """See what a correction would do. Nothing is stored."""
    return correcting.propose(campaign, _document(campaign, pk), **call.body)


@routes.post("sources/<int:pk>/correct/", SourceStanding, body=SourceCorrection)
def correct_source(call: Call, campaign: Campaign, pk: int) -> object:
    """Correct a source in this campaign, and keep or redo the work on it.

    It gives 409 if the version or the number of answers is no longer the one that you saw.
    """
    correcting.correct(campaign, _document(campaign, pk), **call.body, by=call.person)
    return read_source(call, campaign, pk)


@routes.post("sources/<int:pk>/withdraw/", SourceStanding, body=SourceWithdrawal)
def withdraw_source(call: Call, campaign: Campaign, pk: int) -> object:
    """Take a source out of this campaign. Its answers are kept, and stop counting."""
    withdrawing.withdraw(campaign, _document(campaign, pk), **call.body, by=call.person)
    return read_source(call, campaign, pk)


@routes.post("sources/<int:pk>/restore/", SourceStanding)
def restore_source(call: Call, campaign: Campaign, pk: int) -> object:
    """Undo a withdrawal."""
    withdrawing.restore(campaign, _document(campaign, pk), by=call.person)
    return read_source(call, campaign, pk)


def _document(campaign: Campaign, pk: int) -> Document:
    return get_object_or_404(documents.of(campaign), pk=pk)
