"""What excluding an annotator, or restoring one, would do. Nothing here changes anything."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
from django.db.models import Count, F

from annotation import kinds
from annotation.engine import seats
from annotation.models import Assignment, Campaign, Member
from annotation.questions import answer_tables, tallies
from generation.models import Candidate

MAX_LISTED = 100


@dataclass(frozen=True)
class Votes:
    tally: tallies.Tally
    verdict: int | None


@dataclass(frozen=True)
class Change:
    task: int
    text: str
    question: str
    before: Votes
    after: Votes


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
    """Of restoring a member who is excluded, and of excluding any other."""
    campaign = member.campaign
    seated = campaign.seats.filter(assignment__state=Assignment.State.SUBMITTED)
    before = set(seated.values_list("assignment", flat=True))
    submitted = member.assignments.filter(state=Assignment.State.SUBMITTED, gold_use="")
    own = set(submitted.filter(task__gold_use="").values_list("pk", flat=True))
    after = (before - own) | _newly_seated(member)
    moved = before ^ after
    counts = (len(moved & own), len(own - moved), len(moved - own))
    if not (moved and kinds.of(campaign).questions):
        return Preview(*counts)

    answers = answer_tables.answers(campaign)
    answers = answers[answers["task"].isin(answers["task"][answers["assignment"].isin(moved)])]
    was, will = (
        tallies.tally(campaign, answers[answers["assignment"].isin(s)]) for s in (before, after)
    )
    both = pd.concat([was, will], axis=1, ignore_index=True).sort_index(
        level=[0, 1], sort_remaining=False
    )
    both = tallies.measured(both.fillna(0).astype(int), partial(_judge, campaign)).reset_index()
    doubtful = both[both["in_doubt"]]
    return Preview(
        *counts,
        undecided=int(both["undecided"].sum()),
        decided=int(both["decided"].sum()),
        in_doubt=len(doubtful),
        changes=_changes(member, doubtful.head(MAX_LISTED)),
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


def _judge(campaign: Campaign, counts: list[int]) -> dict[str, Any]:
    """`counts` are those before, and then those after."""
    needed, half = campaign.overlap, len(counts) // 2
    was, will = (tallies.of(campaign, own) for own in (counts[:half], counts[half:]))
    before, after = Votes(was, was.verdict(needed)), Votes(will, will.verdict(needed))
    return {
        "before": before,
        "after": after,
        "undecided": before.verdict is not None and after.verdict is None,
        "decided": before.verdict is None and after.verdict is not None,
        "in_doubt": before.verdict is not None and not will.is_sure_of(before.verdict, needed),
    }


def _changes(member: Member, rows: pd.DataFrame) -> tuple[Change, ...]:
    labels = {question.field: question.label for question in kinds.of(member.campaign).questions}
    listed = Candidate.objects.filter(pk__in=rows["candidate"].tolist())
    texts = dict(listed.values_list("pk", "text"))
    return tuple(
        Change(r["task"], texts[r["candidate"]], labels[r["question"]], r["before"], r["after"])
        for r in rows.to_dict("records")
    )
