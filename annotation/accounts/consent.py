"""A campaign's consent text, and each annotator's agreement to it."""

import hashlib

from django.db import transaction
from django.db.models import OuterRef, Q, Subquery
from django.utils import timezone

from annotation import audit
from annotation.engine.leases import end_lease_of
from annotation.engine.locks import lock_member
from annotation.errors import Conflict
from annotation.models import Assignment, Campaign, Consent, Member, Person


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@transaction.atomic
def change_text(campaign: Campaign, text: str, *, is_minor: bool, by: Person | None) -> int:
    """Returns how many people must agree again, which after a minor change is none."""
    # Lock members first, as the engine does. This also waits for anyone agreeing to the old text.
    list(campaign.members.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    old = Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk).consent_text
    if text == old:
        return 0
    campaign.consent_text = text
    campaign.save(update_fields=["consent_text"])
    asked = 0
    if text and not is_minor:
        latest = Consent.objects.filter(member=OuterRef("pk")).order_by("-pk").values("text")[:1]
        to_this = campaign.members.alias(text=Subquery(latest)).filter(text=text)
        others = campaign.members.exclude(consented_at=None).exclude(pk__in=to_this)
        asked = others.update(consented_at=None)
    change = "removed" if not text else "edited" if old else "added"
    detail = f"Consent text: {change}{', marked as minor' if text and is_minor else ''}"
    audit.record("Changed a setting", by=by, campaign=campaign, detail=detail)
    return asked


@transaction.atomic
def agree(member: Member, shown: str) -> None:
    """`shown` is the fingerprint of the text that they had in front of them."""
    lock_member(member.pk)
    text = Campaign.objects.get(pk=member.campaign_id).consent_text
    if shown != fingerprint(text):
        raise Conflict("the text was changed while you were reading it, so please read it again")
    waiting = Member.objects.filter(pk=member.pk, consented_at=None)
    if waiting.update(consented_at=timezone.now()):
        member.consents.create(text=text)
        audit.record("Recorded the consent of", by=None, member=member)
    Member.objects.filter(pk=member.pk, hold=Member.Hold.DECLINED).update(hold="")
    member.refresh_from_db(fields=["consented_at", "hold"])


@transaction.atomic
def decline(member: Member) -> None:
    """Put the member on hold and free their task. Agreeing later lifts the hold."""
    waiting = Member.objects.filter(pk=member.pk, consented_at=None, hold="")
    if waiting.update(hold=Member.Hold.DECLINED):
        end_lease_of(member)
        audit.record("Recorded the refusal of", by=None, member=member)
    member.refresh_from_db(fields=["hold"])


def given_by(member: Member) -> Consent | None:
    """The member's latest consent, which may be to an earlier text."""
    return member.consents.order_by("pk").last()


def has_stored_work(member: Member) -> bool:
    dealt_with = Q(state__in=[Assignment.State.SUBMITTED, Assignment.State.SKIPPED])
    begun = Q(draft_version__gt=0) | Q(flags__isnull=False)
    return member.assignments.filter(dealt_with | begun).exists()
