"""An annotator's agreement to a campaign's consent text."""

import hashlib

from django.db import transaction
from django.utils import timezone

from annotation import audit
from annotation.errors import Conflict
from annotation.models import Campaign, Consent, Member


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@transaction.atomic
def agree(member: Member, shown: str) -> None:
    """`shown` is the fingerprint of the text that they had in front of them."""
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
    """Nobody counts on them any more, until they agree after all."""
    waiting = Member.objects.filter(pk=member.pk, consented_at=None, hold="")
    if waiting.update(hold=Member.Hold.DECLINED):
        audit.record("Recorded the refusal of", by=None, member=member)


def given_by(member: Member) -> Consent | None:
    return member.consents.order_by("pk").last() if member.consented_at else None
