"""How many more participants a study may let in."""

import math
from collections.abc import Sequence

from django.db.models import Count

from annotation.models import Campaign, Member, Participant, ProlificStudy

Outcome = Participant.Outcome


def places_left(campaigns: Sequence[Campaign]) -> dict[int, float]:
    """By campaign, for those that take participants. Without a cap it is infinite."""
    # Prolific sends someone else in place of those who are turned away, so they free their place.
    holders = Participant.objects.filter(
        member__campaign__in=campaigns,
        member__status__in=[Member.Status.ACTIVE, Member.Status.ANONYMISED],
        outcome__in=["", Outcome.COMPLETED],
    )
    taken = dict(holders.values_list("member__campaign").annotate(Count("pk")))
    studies = ProlificStudy.objects.filter(campaign__in=campaigns, is_on=True)
    return {
        campaign: math.inf if cap is None else max(0, cap - taken.get(campaign, 0))
        for campaign, cap in studies.values_list("campaign", "max_participants")
    }
