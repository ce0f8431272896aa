"""Store an answer exactly once, however often and however late it arrives."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import cast

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from annotation import sql
from annotation.engine import edits, gates, gold_scheduling, leases, seats, sources
from annotation.engine.kind import Kind
from annotation.engine.locks import lock_annotator, lock_task
from annotation.errors import Conflict
from annotation.models import Assignment, Member, Revision, Task
from corpora.errors import Refusal

State = Assignment.State
AS_IT_STANDS = """
    SELECT {columns}, EXISTS (SELECT 1 FROM annotation_seat WHERE assignment_id = %(id)s),
        (SELECT questions_version FROM annotation_campaign WHERE id = %(campaign)s),
        EXISTS (SELECT 1 FROM annotation_assignment
            WHERE member_id = assignment.member_id AND has_draft)
    FROM annotation_assignment AS assignment WHERE id = %(id)s"""
CHANGED_BY_A_SUBMIT = (
    *("state", "lease_ends_at", "submitted_at", "reading_seconds", "answering_seconds"),
    *("would_count", "revision_number", "is_tallied", *edits.DRAFT_COLUMNS),
)


@dataclass(frozen=True)
class Timing:
    """All the time that a person has spent on a task, earlier submits included."""

    reading_seconds: float
    answering_seconds: float


def submit(
    assignment: Assignment,
    kind: Kind,
    payload: Mapping[str, object],
    *,
    revision: int | None = None,
    timing: Timing | None = None,
    guideline_version: int | None = None,
    source_version: int | None = None,
    draft: edits.Seen | None = None,
    by_alias: bool = False,
) -> Assignment:
    """Store the answers in `payload`, and return the assignment as it now stands.

    A correction needs the next `revision` number, or else the `draft` version that the person
    saw. `guideline_version` is the one that they saw; by default, the one in force.
    `source_version` is the text that they saw; by default, the one that they were first given.
    With `by_alias`, candidates go by the ids that the annotator was shown.
    """
    asked = assignment.member.campaign.questions_version
    gates.require_questions_of(guideline_version, asked)
    answers = kind.clean(assignment, payload, by_alias=by_alias)
    with transaction.atomic():
        member = lock_annotator(assignment.member_id)
        task = lock_task(assignment.task_id)
        latest, has_seat, asked_now, has_drafts = sql.first(
            AS_IT_STANDS, Assignment, id=assignment.pk, campaign=member.campaign_id
        )
        gates.require_questions_of(asked, asked_now)
        assignment = cast(Assignment, latest)
        assignment.member, assignment.task, assignment.has_seat = member, task, bool(has_seat)
        member.has_drafts = bool(has_drafts)  # which saves a query if the next task follows
        following = assignment.revision_number + 1
        if draft and edits.is_repeat(assignment, draft):
            if edits.is_latest(assignment, draft) and not _is_stored(assignment, kind, answers):
                raise Conflict("This writer has used that sequence number. Send a higher one.")
            return assignment
        submission = edits.Submission(assignment, kind.fields, answers, draft)
        submission.check_seen()
        revision = following if draft else revision
        if assignment.state == State.SUBMITTED:
            if kind.is_repeat(assignment, answers, as_correction=revision == following):
                if draft:
                    submission.close_edits()
                    assignment.save(update_fields=edits.DRAFT_COLUMNS)
                return assignment
            if member.campaign.is_over:
                raise Refusal("The campaign is closed, so its answers cannot be changed.")
            if assignment.gold_use == Task.GoldUse.QUIZ:
                raise Refusal("The answers to a quiz task cannot be changed.")
            if revision != following:
                raise Conflict(
                    "Other answers are already stored for this task. "
                    f'To correct them, send "revision": {following}.'
                )
            correcting = _time_added(assignment, timing) if timing else None
        else:
            timing, correcting = timing or _by_the_clock(assignment), None
            _count_first_answer(assignment, member, timing)
        edits.note_timing(assignment, asdict(timing) if timing else {})
        gates.require_consent(member)
        in_force = member.campaign.guideline_version
        made = Revision(
            assignment=assignment,
            number=following,
            guideline_version=min(guideline_version or in_force, in_force),
            source_version=sources.version_seen(assignment, source_version),
            correcting_seconds=correcting,
        )
        kind.store(sql.insert(made), answers)
        submission.close_edits()
        assignment.revision_number, assignment.is_tallied = following, False
        sql.update(assignment, *CHANGED_BY_A_SUBMIT)
        if assignment.gold_use == Task.GoldUse.CHECK:
            gold_scheduling.apply_gold_rule(member, kind)
        elif assignment.gold_use == Task.GoldUse.QUIZ:
            gold_scheduling.mark_quiz(member, kind)
    return assignment


def _is_stored(assignment: Assignment, kind: Kind, answers: object) -> bool:
    return assignment.state == State.SUBMITTED and any(
        kind.is_repeat(assignment, answers, as_correction=choice) for choice in (False, True)
    )


def _count_first_answer(assignment: Assignment, member: Member, timing: Timing) -> None:
    if member.campaign.is_over:
        seats.vacate(assignment)  # it has a seat only if it was claimed as the campaign closed
    elif assignment.gold_use:
        is_prompt = assignment.state == State.LEASED or assignment.gold_use == Task.GoldUse.QUIZ
        assignment.would_count = is_prompt or gold_scheduling.can_be_claimed_again(assignment)
    elif assignment.state != State.LEASED:
        # Late. It takes a free seat if there is one, and is otherwise kept without counting.
        leases.expire(leases.overdue().filter(task_id=assignment.task_id))
        seats.take(assignment)
    assignment.state, assignment.lease_ends_at = State.SUBMITTED, None
    assignment.submitted_at = timezone.now()
    assignment.reading_seconds = timing.reading_seconds
    assignment.answering_seconds = timing.answering_seconds
    if assignment.gold_use != Task.GoldUse.QUIZ:
        member.answered_count += 1  # its row is locked
        sql.update(member, "answered_count")


def _time_added(assignment: Assignment, timing: Timing) -> float:
    corrections = assignment.revisions.aggregate(sum=Sum("correcting_seconds", default=0.0))["sum"]
    counted = (assignment.reading_seconds or 0) + (assignment.answering_seconds or 0) + corrections
    return max(timing.reading_seconds + timing.answering_seconds - float(counted), 0.0)


def _by_the_clock(assignment: Assignment) -> Timing:
    """For clients that do not time their user. Time beyond a lease's length is taken as idle."""
    longest = 60.0 * assignment.member.campaign.lease_minutes
    revealed_at = assignment.revealed_at or assignment.claimed_at
    return Timing(
        reading_seconds=min((revealed_at - assignment.claimed_at).total_seconds(), longest),
        answering_seconds=min((timezone.now() - revealed_at).total_seconds(), longest),
    )
