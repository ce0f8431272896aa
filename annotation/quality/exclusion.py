"""What excluding an annotator, or restoring one, would do. Nothing here changes anything."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from django.db.models import Count, F
from django.template.defaultfilters import truncatechars

from annotation.engine import seats
from annotation.models import Assignment, Campaign, Member
from annotation.questions import answer_store, tallies
from annotation.questions.tallies import Tally
from generation.models import Candidate

MAX_LISTED = 100


@dataclass(frozen=True)
class Votes:
    tally: Tally
    verdict: int | None


class Change(NamedTuple):
    task: int
    text: str
    question: str
    before: Votes
    after: Votes
    is_in_doubt: bool


@dataclass(frozen=True)
class Preview:
    answers: int  # theirs that stop counting, or count again
    left_out: int  # theirs that do not count, before or after
    late_answers: int  # other people's, which take a seat that comes free
    undecided: int = 0  # verdicts that wait for a vote again
    decided: int = 0  # verdicts that stop waiting
    in_doubt: int = 0  # verdicts that turn, or that the missing votes could turn
    changes: tuple[Change, ...] = ()  # the first of those in doubt


def preview(member: Member) -> Preview:
    """What restoring an excluded member would do, or excluding any other."""
    campaign = member.campaign
    seated = campaign.seats.filter(assignment__state=Assignment.State.SUBMITTED)
    before = set(seated.values_list("assignment", flat=True))
    submitted = member.assignments.filter(state=Assignment.State.SUBMITTED, gold_use="")
    own = set(submitted.filter(task__gold_use="").values_list("pk", flat=True))
    after = (before - own) | _newly_seated(member)
    moved = before ^ after
    counts = (len(moved & own), len(own - moved), len(moved - own))
    if not (moved and campaign.questions):
        return Preview(*counts)

    changes = list(_changes(campaign, before, after))
    doubtful = [one for one in changes if one.is_in_doubt]
    return Preview(
        *counts,
        undecided=sum(c.before.verdict is not None and c.after.verdict is None for c in changes),
        decided=sum(c.before.verdict is None and c.after.verdict is not None for c in changes),
        in_doubt=len(doubtful),
        changes=tuple(doubtful[:MAX_LISTED]),
    )


def _newly_seated(member: Member) -> set[int]:
    """The answers to which `engine.reseat` would give a free seat."""
    campaign = member.campaign
    waiting = seats.uncounted().exclude(member=member)
    if member.status == Member.Status.EXCLUDED:
        waiting |= member.assignments.filter(state=Assignment.State.SUBMITTED, gold_use="")
    waiting = waiting.filter(task__campaign=campaign, task__gold_use="")
    others = campaign.seats.exclude(assignment=None).exclude(assignment__member=member)
    taken = dict(others.values_list("task").annotate(Count("pk")).order_by())
    seated = set()
    for pk, task, room in seats.next_in_line(waiting).values_list(
        "pk", "task", F("task__extra_seats") + campaign.overlap
    ):
        if taken.get(task, 0) < room:
            taken[task] = taken.get(task, 0) + 1
            seated.add(pk)
    return seated


def _changes(campaign: Campaign, before: set[int], after: set[int]) -> Iterator[Change]:
    """Each verdict of the tasks that gain or lose an answer. The sets hold assignments' ids."""
    criteria, needed = campaign.criteria, campaign.overlap
    answers = answer_store.table(campaign)
    moved = answers["assignment"].isin(before ^ after)
    answers = answers[answers["task"].isin(answers["task"][moved])]
    was, will = (
        tallies.by_candidate(criteria, answers[answers["assignment"].isin(counted)])
        for counted in (before, after)
    )

    @cache
    def judge(old: Tally, new: Tally) -> tuple[Votes, Votes, bool]:
        verdict = old.verdict(needed)
        is_in_doubt = verdict is not None and not new.is_sure_of(verdict, needed)
        return Votes(old, verdict), Votes(new, new.verdict(needed)), is_in_doubt

    no_votes = [Tally(criterion) for criterion in criteria]
    rows = Candidate.objects.filter(candidate_set__tasks__campaign=campaign)
    texts = dict(rows.values_list("pk", "text"))
    if campaign.asks_about_pairs:
        others = dict(rows.filter(position=1).values_list("candidate_set", "text"))
        firsts = rows.filter(position=0).values_list("pk", "candidate_set", "text")
        texts = {
            pk: f"A: {truncatechars(a, 95)} B: {truncatechars(others[own], 95)}"
            for pk, own, a in firsts
        }
    for task, pk in answers[["task", "candidate"]].drop_duplicates().to_numpy().tolist():
        for old, new in zip(was.get(pk, no_votes), will.get(pk, no_votes), strict=True):
            yield Change(task, texts[pk], old.criterion.label, *judge(old, new))
