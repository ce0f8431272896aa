"""How many more participants a study may let in."""

import math
from collections.abc import Sequence

from django.db.models import Count, Q, QuerySet

from annotation.errors import Conflict
from annotation.models import Campaign, Member, Participant, ProlificStudy

Outcome = Participant.Outcome
GONE = "Your place in this study has gone to someone else."


def places_left(campaigns: Sequence[Campaign]) -> dict[int, float]:
    """By campaign, for those that take participants. Without a cap it is infinite."""
    holders = _holders().filter(member__campaign__in=campaigns)
    taken = dict(holders.values_list("member__campaign").annotate(Count("pk")))
    studies = ProlificStudy.objects.filter(campaign__in=campaigns, is_on=True)
    return {
        campaign: math.inf if cap is None else max(0, cap - taken.get(campaign, 0))
        for campaign, cap in studies.values_list("campaign", "max_participants")
    }


def has_room_for(member: Member) -> bool:
    """For a participant who has left. It locks the study until the transaction ends."""
    study = ProlificStudy.objects.select_for_update(no_key=True).get(campaign=member.campaign_id)
    others = _holders().filter(member__campaign=member.campaign_id).exclude(member=member)
    return study.max_participants is None or others.count() < study.max_participants


def take_back(member: Member) -> None:
    """Give a participant who declined their place again. Other members need none."""
    left = Q(outcome=Outcome.NO_CONSENT) | Q(
        outcome=Outcome.SCREENED_OUT, member__hold=Member.Hold.DECLINED
    )
    declined = Participant.objects.filter(left, member=member)
    if declined.exists():
        if not has_room_for(member):
            raise Conflict(f"{GONE} It is full, so you cannot take part.")
        declined.update(outcome="", code="", left_at=None)


def _holders() -> QuerySet[Participant]:
    # Prolific sends someone else in place of those who are turned away, so they free their place.
    return Participant.objects.filter(
        member__status__in=[Member.Status.ACTIVE, Member.Status.ANONYMISED],
        outcome__in=["", Outcome.COMPLETED],
    )
