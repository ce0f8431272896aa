"""A release of translated chats, with the language of every token."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import regex

from annotation.accounts.redaction import WITHHELD
from annotation.exports.documents import CHAT_TEXTS
from annotation.exports.tables import Options, Row, Table
from annotation.kinds.translation import (
    analysis,
    current_texts,
    exports,
    release_statistics,
    reviews,
)
from annotation.models import Campaign, TranslationSetup
from annotation.models.translations import MachineTranslation
from annotation.releases.folder import Facts, Folder
from annotation.releases.privacy import Redactor, public_model
from annotation.releases.publication import Part, Publication
from annotation.reports.escaping import markdown
from corpora.formats.turns import dialogue_text
from generation.models import EndpointUse
from generation.models.candidates import without_path

TOKEN = {"text": str, "start": int, "end": int, "language": str, "entity": str, "corrected": bool}
TURN_COLUMNS = {
    **{"id": str, "document": str, "turn": int, "speaker": str, "source": str, "text": str},
    **{"tokens": [TOKEN], "tagger": str, "entities": str, "simulated": bool},
}
TYPED = ("translation", "translated_summary")
PLACE = "the translations"
SETTINGS = ("tagger", "uses_ner", "completes_words", "trial_size", "review_share", "twice_share")


class TranslationPublication(Publication):
    title = "Code-mixed translations of chats"
    simulated_warning = "**The translations are model-written samples.** No person translated them."
    task = "translation"
    tags = ("code-mixing",)
    copy_mark = "runs of x"
    withheld_mark = f"{WITHHELD}, or in a translation for a run of x"
    has_imported_translations = True
    raw = "translations"
    parts = {
        "translations": Part(
            "A row for each translation of a chat, with its translator and timing.",
            "document",
            # A machine translation may copy its English word for word.
            ("dialogue", "summary", "draft_translation", "draft_summary", "references"),
        ),
        "turns": Part(
            "The same turn by turn, with tagged tokens. The row without a `turn` is the summary.",
            "document",
            ("source",),
        ),
        "documents": Part("The chats, with any imported translations.", "id", CHAT_TEXTS),
    }
    discrepancies = staticmethod(release_statistics.discrepancies)
    statistics = staticmethod(release_statistics.statistics)

    def obstacle(self, campaign: Campaign) -> str:
        if current_texts.counted(campaign, include_unreviewed=False).exists():
            return ""
        return "no translation is finished yet, so there is nothing to release"

    def tables(self, campaign: Campaign, redactor: Redactor) -> Mapping[str, Table]:
        models = {without_path(model): public_model(model) for model, _ in _models_used(campaign)}

        def redacted(row: Row) -> Row:
            chat, turns, summary = (str(row[name]) for name in ("document", *TYPED))
            if redactor.is_copy(chat, turns):
                lines = (line.partition(":") for line in turns.split("\n"))
                turns = "\n".join(f"{speaker}:{_masked(text)}" for speaker, _, text in lines)
            summary = _masked(summary) if redactor.is_copy(chat, summary) else summary
            return {
                **row,
                "translation": redactor.typed(turns, PLACE),
                "translated_summary": redactor.typed(summary, PLACE),
                "draft_model": models.get(str(row["draft_model"])),
            }

        tables = dict(super().tables(campaign, redactor))
        return tables | {
            "translations": tables["translations"].changed(redacted),
            "turns": Table(TURN_COLUMNS, partial(_turn_rows, redactor)),
        }

    def endpoint_uses(self, campaign: Campaign) -> dict[EndpointUse, str]:
        """Also earlier ones than the setup's own, since their drafts may have been shown."""
        own = EndpointUse.objects.filter(budget__campaign=campaign)
        return dict.fromkeys(own.filter(purpose=EndpointUse.Purpose.DRAFTER), "")

    def settings(self, campaign: Campaign) -> dict[str, Any]:
        setup = TranslationSetup.objects.get(campaign=campaign)
        return {
            "translation": {name: getattr(setup, name) for name in SETTINGS},
            "machine_drafts": [
                {"model": public_model(model), "revision": revision}
                for model, revision in _models_used(campaign)
            ],
        }

    def omissions(self, campaign: Campaign) -> Iterator[str]:
        if waiting := reviews.queue(campaign).count():
            yield f"Translations left out because they waited for review: {waiting:,}."
        if analysis.JOB.is_active(campaign.pk):
            yield "Tagging was under way, so the entity model may not have seen every chat."

    def card_purpose(self, release: Folder) -> str:
        language = release.language
        return (
            f"English chats and their summaries were translated turn by turn into {language.mix}, "
            f"which is {language.mix_explained}. A tagger gave each token its language, "
            f"`{language.code}`, `en` or `other`, and `corrected` marks the tags that a reviewer "
            "changed. Work that was sent back, or that waited for review, is left out."
        )

    def card_languages(self, release: Folder) -> list[str]:
        return ["en", release.language.code]

    def card_warnings(self, facts: Facts) -> Iterator[str]:
        if used := facts["settings"].get("machine_drafts"):
            models = markdown(", ".join(dict.fromkeys(one["model"] for one in used)))
            yield (
                f"**Some translations began as machine drafts**, by {models}, which can shift the "
                "mixing. `draft_group` says which, and `draft_change` how far they were edited."
            )


def _turn_rows(redactor: Redactor, campaign: Campaign, options: Options) -> Iterator[Row]:
    for about, tagged in exports.tagged_translations(campaign, options):
        current, chat = tagged.current, about["document"]
        turns = dialogue_text((box.speaker, box.text) for box in current.turns)
        copied = [redactor.is_copy(chat, turns)] * len(current.turns)
        copied.append(redactor.is_copy(chat, current.summary.text))
        for at, box in enumerate(current.boxes):
            text = redactor.typed(_masked(box.text) if copied[at] else box.text, PLACE)
            tokens = [
                vars(token)
                | {"text": text[token.start : token.end]}
                | {"corrected": index in tagged.corrections[at]}
                for index, token in enumerate(tagged.tokens[at])
            ]
            yield {
                **about,
                "turn": at + 1 if at < len(current.turns) else None,
                **{"speaker": box.speaker, "source": box.source, "text": text, "tokens": tokens},
                "simulated": campaign.is_simulated,
            }


def _masked(text: str) -> str:
    """The length is unchanged, so the tokens' offsets and language tags still apply."""
    return regex.sub(r"[\p{L}\p{N}]|(?<=\p{L}\p{M}*)\p{M}", "x", text)


def _models_used(campaign: Campaign) -> list[tuple[str, str]]:
    released = current_texts.counted(campaign, include_unreviewed=False)
    used = MachineTranslation.objects.filter(initial_texts__assignment__translation__in=released)
    return sorted(used.values_list("model", "revision").distinct())


PUBLICATION = TranslationPublication()
