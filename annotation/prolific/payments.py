"""What each participant did, for the lead who approves their payments."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count
from django.http import HttpResponse

from annotation.exports.downloads import attachment
from annotation.models import Assignment, Campaign, Member, Participant, Task
from annotation.quality.pace import paces
from corpora.formats.writing import csv_line

COLUMNS = (
    *("participant_id", "session_id", "study_id", "tasks", "minutes_worked", "outcome", "code"),
    *("excluded", "joined_at", "left_at"),
)


@dataclass(frozen=True)
class Row:
    participant: Participant
    tasks: int  # as the quota counts them: hidden checks too, and not the quiz
    seconds: float  # on every task, the quiz included

    @property
    def is_anonymised(self) -> bool:
        return self.participant.member.status == Member.Status.ANONYMISED

    @property
    def is_excluded(self) -> bool:
        return self.participant.member.status == Member.Status.EXCLUDED

    @property
    def session_id(self) -> str:
        """Prolific can tell who someone is from this, so anonymising hides it too."""
        return "" if self.is_anonymised else self.participant.session_id

    @property
    def outcome(self) -> str:
        participant = self.participant
        return participant.get_outcome_display() or participant.member.get_hold_display()


def rows(campaign: Campaign) -> list[Row]:
    """The latest to join come first."""
    answered = Assignment.objects.filter(
        member__campaign=campaign,
        member__origin=Member.Origin.PROLIFIC,
        state=Assignment.State.SUBMITTED,
    ).exclude(gold_use=Task.GoldUse.QUIZ)
    tasks = dict(answered.values_list("member").annotate(Count("pk")))
    seconds = {member: pace.total_seconds for member, pace in paces(campaign).items()}
    participants = Participant.objects.filter(member__campaign=campaign).select_related("member")
    return [
        Row(each, tasks.get(each.member_id, 0), seconds.get(each.member_id, 0.0))
        for each in participants.order_by("-pk")
    ]


def download(campaign: Campaign) -> HttpResponse:
    return attachment(f"{campaign.slug}-participants.csv", "".join(csv_lines(campaign)))


def csv_lines(campaign: Campaign) -> Iterator[str]:
    yield csv_line(COLUMNS)
    for row in reversed(rows(campaign)):
        participant, member = row.participant, row.participant.member
        times = (member.created_at, participant.left_at)
        yield csv_line(
            (
                *(member.name, row.session_id, participant.study_id, row.tasks),
                *(round(row.seconds / 60, 1), participant.outcome or "unfinished"),
                *(participant.code, row.is_excluded),
                *(moment and moment.isoformat(timespec="seconds") for moment in times),
            )
        )
