"""A participant's next task. They are paid by the study, so they are never left waiting long."""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotation import engine, kinds
from annotation.engine.gates import is_at_quota
from annotation.engine.outcomes import Done, Wait
from annotation.models import Assignment, Member, Participant
from annotation.prolific import places
from annotation.prolific.exits import Outcome, exit_for, participant_of, way_back_with

# A task that someone else holds seldom comes free. Other waits usually end in work.
PATIENCE_WITH_OTHERS = timedelta(minutes=1)
PATIENCE = timedelta(minutes=10)
NO_CODE = "There is no completion code for this. Please return your submission on Prolific."
FAILED_CHECKS = "Too many of your answers to our check tasks differed from ours."
SKIPPED = "You skipped too many of the tasks to complete the study."
ASK = "To ask about your payment, message the researcher on Prolific."


@dataclass(frozen=True)
class Turn:
    outcome: Assignment | Wait | Done
    exit: dict[str, str] | None = None
    note: str = ""  # what else a participant needs to know when there is no task


def next_turn(member: Member) -> Turn:
    """Claim a task. A participant also gets their completion code when their work ends."""
    participant = participant_of(member)
    if participant is None:
        return Turn(engine.claim(member, kinds.of(member.campaign)))
    if participant.outcome == Outcome.COMPLETED:  # more work would be unpaid
        done = Done("quota") if is_at_quota(member) else Done()
        return Turn(done, exit_for(member, done.reason))
    if not participant.outcome or member.hold:
        return _claim(member, participant)
    with transaction.atomic():  # they freed their place when they left
        if places.has_room_for(member):
            return _claim(member, participant)
    way_back = way_back_with(participant.code)
    return Turn(Done(), way_back, places.GONE if way_back else f"{places.GONE} {NO_CODE}")


def _claim(member: Member, participant: Participant) -> Turn:
    outcome = engine.claim(member, kinds.of(member.campaign))
    if isinstance(outcome, Assignment):
        if participant.outcome or participant.waiting_since:
            _update(participant, outcome="", code="", left_at=None, waiting_since=None)
        return Turn(outcome)
    member.refresh_from_db(fields=["hold"])  # the claim may have marked the quiz
    if member.hold:
        return _on_hold(member, outcome)
    if isinstance(outcome, Wait):
        if (seconds := _seconds_left_to_wait(participant, outcome)) > 0:
            minutes = math.ceil(seconds / 60)
            note = f"If no task comes within {minutes} min, your part in the study ends here."
            return Turn(Wait(outcome.reason, min(outcome.retry_after, seconds)), note=note)
        outcome = Done()
    way_back = exit_for(member, outcome.reason)
    participant.refresh_from_db(fields=["outcome"])
    if participant.outcome == Outcome.SKIPPED:
        return Turn(outcome, note=f"{SKIPPED} {NO_CODE}")
    return Turn(outcome, way_back, "" if way_back else NO_CODE)


def _on_hold(member: Member, outcome: Wait | Done) -> Turn:
    if member.hold == Member.Hold.BY_LEAD:
        return Turn(outcome, note=ASK)
    way_back = exit_for(member, outcome.reason)
    notes = [FAILED_CHECKS] if member.hold == Member.Hold.FAILED_CHECKS else []
    return Turn(outcome, way_back, " ".join(notes if way_back else [*notes, NO_CODE]))


def _seconds_left_to_wait(participant: Participant, wait: Wait) -> int:
    now = timezone.now()
    if participant.outcome in (Outcome.NO_WORK, Outcome.SKIPPED, Outcome.SCREENED_OUT):
        return 0  # they have waited once
    if participant.waiting_since is None:
        _update(participant, waiting_since=now)
    patience = PATIENCE_WITH_OTHERS if wait.reason == "leased" else PATIENCE
    return math.ceil(((participant.waiting_since or now) + patience - now).total_seconds())


def _update(participant: Participant, **fields: object) -> None:
    Participant.objects.filter(pk=participant.pk).update(**fields)
