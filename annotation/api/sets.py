"""Candidate sets, each with its votes, rulings and gold answers."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from django.shortcuts import get_object_or_404
from rest_framework.exceptions import ValidationError

from annotation import kinds
from annotation.accounts import access
from annotation.api.calls import Call, PageQuery, page_of
from annotation.api.common import Answers, Named
from annotation.api.flags import FlagShape
from annotation.api.routing import Routes
from annotation.api.shapes import about, at, optional
from annotation.exports.tables import Options
from annotation.models import Assignment, Campaign
from annotation.quality import gold
from annotation.questions import sets
from annotation.questions.votes import Judged
from generation.models import Selection

routes = Routes("Sets and disputes", access.judged_campaign_led_by)


class SetsQuery(PageQuery):
    by: int = optional("Only the sets that this member answered.")
    order: Literal["import", "gold"] = about("`gold`: the fittest for it first.", default="import")


class Vote(Answers):
    member: Named


class JudgedCandidate:
    id: int = at("judged.candidate.pk")
    text: str = at("judged.candidate.text")
    same_as: int | None = at("judged.same_as", "A repeated text is judged as the first of them.")
    votes: list[Vote] = about("Those that count.")
    rulings: Answers = at("judged.rulings")
    majorities: Answers = optional("The commonest answers, except on scales. Null while undecided.")
    admissible: bool | None = optional("Admissibility: whether every majority is yes.")
    means: dict[str, float | None] = optional("Of the scales.")


class CandidateInFull(JudgedCandidate):
    system: str | None = at("judged.candidate.output.system.name")
    views: dict[str, list[int]] | None = at(
        "judged.candidate.output.views", "A multi-view system's `topic` and `stage` of each line."
    )
    tokens: list[str] | None = at("judged.candidate.tokens")
    order: list[int] | None = at("judged.candidate.order")
    picked_by: list[Selection.By]
    gold: Answers
    gold_reason: str


class SetShape:
    id: int = at("task.pk", "The task's, which also names it under `gold/` and `disputes/`.")
    document: str = at("task.document.external_id")
    source: str = at("task.source")
    gold_use: str = at(
        "task.gold_use", "`example`, `quiz`, `check`, `aside`, `withdrawn`, `replaced` or empty."
    )
    is_reported: bool = at("task.reported")
    candidates: list[JudgedCandidate] = about("Of a pair, the first is `a` and holds the answers.")


class Work:
    member: Named
    state: Assignment.State
    skip_reason: str
    flags: list[FlagShape] = at("flags.all")
    reading_seconds: float | None
    answering_seconds: float | None
    submitted_at: datetime | None


class AdjudicationShape:
    author: str
    note: str
    created_at: datetime


class SetInFull(SetShape):
    candidates: list[CandidateInFull]  # type: ignore[assignment]
    assignments: list[Work]
    adjudications: list[AdjudicationShape] = about("The newest, which stands, comes first.")


@routes.get("sets/", page_of(SetShape), query=SetsQuery)
def list_sets(call: Call, campaign: Campaign) -> object:
    """List the sets, with their votes."""
    by = get_object_or_404(campaign.members, pk=call.query["by"]) if "by" in call.query else None
    ids = sets.ids(campaign, for_gold=call.query["order"] == "gold", by=by)
    return call.page(ids, lambda some: _shown(campaign, some))


@routes.get("sets/<int:pk>/", SetInFull)
def read_set(call: Call, campaign: Campaign, pk: int) -> object:
    """Read all that is known of a set."""
    task = get_object_or_404(campaign.tasks, pk=pk)
    [shown] = _shown(campaign, [pk])
    known = {row.candidate.pk: row for row in gold.item(campaign, task).rows}
    picks = list(Selection.objects.filter(candidate_set__tasks=task).order_by("pk"))
    for one in shown["candidates"]:
        candidate = one["judged"].candidate
        row = known.get(one["judged"].judged_as) or gold.Row(candidate, {}, "")
        one["picked_by"] = [pick.by for pick in picks if pick.candidate_id == candidate.pk]
        one["gold"] = {own.field: own.answer_for(number) for own, number in row.answers.items()}
        one["gold_reason"] = row.reason
    work = task.assignments.select_related("member__person").prefetch_related("flags")
    adjudications = task.adjudications.select_related("author").order_by("-pk")
    return shown | {"assignments": work.order_by("member"), "adjudications": adjudications}


def form_data(campaign: Campaign, rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Answers by candidate, as the fields of a gold or adjudication form."""
    criteria = {one.field: one for one in campaign.criteria}

    def as_sent(name: str, value: Any) -> Any:
        if value is None or name not in criteria:
            return value
        if not criteria[name].allows(value):
            raise ValidationError({name: [f"It takes {criteria[name].allowed}."]})
        return criteria[name].numbers(value)[0]

    return {
        f"{name}-{row['candidate']}": as_sent(name, value)
        for row in rows
        for name, value in row.items()
        if name != "candidate"
    }


def _shown(campaign: Campaign, ids: list[int]) -> list[dict[str, Any]]:
    names = Options(pseudonyms=False).names(campaign)
    overall = getattr(kinds.of(campaign), "overall_verdict", "")

    def candidate(one: Judged) -> dict[str, Any]:
        votes = [
            {"member": {"id": vote.member_id, "name": names[vote.member_id]}, **vote.answers}
            for vote in one.votes
        ]
        shown: dict[str, Any] = {"judged": one, "votes": votes}
        shown |= {"majorities": one.majorities} if one.majorities else {}
        shown |= {"means": one.means} if one.means else {}
        return shown | ({overall: one.passes} if overall else {})

    return [
        {"task": task, "candidates": list(map(candidate, judged))}
        for task, judged in sets.listed(campaign, ids, with_sources=True)
    ]
