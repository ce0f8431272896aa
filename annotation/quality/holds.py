"""Pause an annotator, and resume them. Their answers count either way."""

from django.db import transaction
from django.utils import timezone

from annotation import audit, kinds
from annotation.engine import gold_scheduling
from annotation.engine.leases import end_lease_of
from annotation.engine.locks import lock_member
from annotation.models import Campaign, Member, Person, Task


@transaction.atomic
def pause(member: Member, *, by: Person | None) -> None:
    member = lock_member(member.pk)
    if not member.hold:
        member.hold = Member.Hold.BY_LEAD
        member.save(update_fields=["hold"])
        end_lease_of(member)
        audit.record("Paused", by=by, member=member)


@transaction.atomic
def resume(member: Member, *, by: Person | None) -> None:
    member = lock_member(member.pk)
    if not member.hold:
        return
    failed_quiz = member.hold == Member.Hold.FAILED_QUIZ
    member.is_admitted |= failed_quiz
    if member.hold == Member.Hold.FAILED_CHECKS:
        member.resumed_at = timezone.now()
    member.hold = ""
    member.save(update_fields=["hold", "is_admitted", "resumed_at"])
    audit.record("Waived the quiz for" if failed_quiz else "Resumed", by=by, member=member)


def apply_gold_rule(campaign: Campaign) -> None:
    """Apply a changed rule to everyone. The engine applies it after each hidden check."""
    checked = campaign.members.filter(
        status=Member.Status.ACTIVE, hold="", assignments__gold_use=Task.GoldUse.CHECK
    )
    for pk in list(checked.values_list("pk", flat=True).distinct()):
        with transaction.atomic():
            gold_scheduling.apply_gold_rule(member := lock_member(pk), kinds.of(campaign))
            if member.hold:
                end_lease_of(member)
