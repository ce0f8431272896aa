"""Compare the participants with Prolific's own list of submissions, which is never stored."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from annotation.accounts import members
from annotation.models import Campaign, Member, Participant, Person
from annotation.prolific.arrivals import ID
from corpora.errors import Refusal

PARTICIPANT, SUBMISSION = "participant id", "submission id"
MAX_BYTES = 20 * 2**20
REASON = "Not in Prolific’s list of submissions."
# Participant and submission ids in lower case. The latter is empty where the list has none.
Listed = set[tuple[str, str]]


@dataclass(frozen=True)
class Unlisted:
    member: Member
    has_other_submission: bool

    @property
    def reason(self) -> str:
        return "Listed with another submission id" if self.has_other_submission else "Not listed"


@dataclass(frozen=True)
class Comparison:
    listed: int  # participants who are in the list
    unlisted: list[Unlisted]

    @property
    def members(self) -> list[Member]:
        return [one.member for one in self.unlisted]


def read(name: str, content: bytes) -> Listed:
    """From Prolific's CSV export, or from participant ids, one a line."""
    if len(content) > MAX_BYTES:
        raise Refusal(f"{name}: it is larger than {MAX_BYTES // 2**20} MiB")
    # Ids are ASCII, so a stray byte in another column does no harm.
    text = content.decode("utf-8-sig", errors="replace")
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        rows = [(reader.line_num, [cell.strip().lower() for cell in row]) for row in reader]
    except csv.Error as error:
        raise Refusal(f"{name}, line {reader.line_num}: it is not CSV ({error})") from error
    rows = [(line, cells) for line, cells in rows if any(cells)]
    headings = rows.pop(0)[1] if rows and PARTICIPANT in rows[0][1] else [PARTICIPANT]
    if not rows:
        raise Refusal(f"{name}: it lists nobody")
    return {_ids(f"{name}, line {line}", headings, cells) for line, cells in rows}


def compare(campaign: Campaign, listed: Listed) -> Comparison:
    people = {participant for participant, _ in listed}
    found, unlisted = 0, []
    for one in comparable(campaign):
        own = one.member.outside_id.lower()
        if (own, one.session_id.lower()) in listed or (own, "") in listed:
            found += 1
        else:
            unlisted.append(Unlisted(one.member, has_other_submission=own in people))
    return Comparison(found, unlisted)


def exclude(unlisted: Sequence[Member], *, by: Person | None) -> None:
    members.exclude_all(unlisted, by=by, reason=REASON)


def exclude_unseen(comparison: Comparison, *, by: Person | None) -> None:
    """For callers that show no preview. Refuses a list that would exclude everyone."""
    if comparison.unlisted and not comparison.listed:
        raise Refusal(
            "none of the participants is in this list, so it may be another study’s; "
            "to exclude them all, use the campaign’s Prolific page"
        )
    exclude(comparison.members, by=by)


def comparable(campaign: Campaign) -> QuerySet[Participant]:
    """Participants who are not excluded yet. Erased ones have no id left to compare."""
    own = Participant.objects.filter(member__campaign=campaign, member__person__erased_at=None)
    counting = own.exclude(member__status=Member.Status.EXCLUDED)
    return counting.select_related("member__campaign").order_by("pk")


def _ids(place: str, headings: Sequence[str], cells: Sequence[str]) -> tuple[str, str]:
    row = dict(zip(headings, cells, strict=False))
    if len(cells) != len(headings) or not ID.fullmatch(row[PARTICIPANT]):
        raise Refusal(
            f"{place}: no participant id can be read from it. Give Prolific’s CSV export, which "
            "has the column “Participant id”, or one id a line"
        )
    return row[PARTICIPANT], row.get(SUBMISSION, "")
