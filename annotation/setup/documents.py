"""A campaign's documents, and who may add to them."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Left

from annotation.accounts import access
from annotation.errors import NotAllowed
from annotation.models import Campaign, Member, Person
from annotation.models.work import OPENING_LENGTH
from corpora.models import Document
from generation.models import CAUSE_OF_FAILURE, UNDER_WAY


def of(campaign: Campaign) -> QuerySet[Document]:
    return campaign.corpus.documents.filter(is_chat=campaign.material.is_chat).order_by("pk")


def matching(campaign: Campaign, query: str) -> QuerySet[Document]:
    """Only their keys are loaded, for `with_standing`."""
    everything = of(campaign).only("pk")
    return (
        everything.filter(Q(external_id=query) | Q(source__icontains=query))
        if query
        else everything
    )


def with_standing(campaign: Campaign, some: Iterable[Document]) -> QuerySet[Any]:
    """Each with its `opening`, `has_task`, `is_queued`, and its candidates' `failure`."""
    sets = campaign.candidate_sets.filter(document=OuterRef("pk"))
    return (
        of(campaign)
        .filter(pk__in=[document.pk for document in some])
        .annotate(
            opening=Left("source", OPENING_LENGTH),
            has_task=Exists(campaign.tasks.filter(document=OuterRef("pk"))),
            is_queued=Exists(sets.filter(UNDER_WAY)),
            failure=Subquery(sets.order_by("-pk").values(cause=CAUSE_OF_FAILURE)[:1]),
        )
    )


def obstacle(campaign: Campaign, person: Person, *, even_if_over: bool = False) -> str:
    """Why the person cannot add to the campaign's documents, if they cannot."""
    if campaign.is_over and not even_if_over:
        return f"the campaign is {campaign.state}, and gains no tasks"
    if campaign.state == Campaign.State.ARCHIVED:
        return "the campaign is archived"
    # Only the command line can put two campaigns over one corpus.
    led = access.memberships(person).filter(role=Member.Role.LEAD).values("campaign")
    if campaign.corpus.campaigns.exclude(pk__in=led).exists():
        return "these documents also feed a campaign that you do not lead"
    return ""


def lock_for(campaign: Campaign, person: Person) -> None:
    campaign.corpus.lock()
    campaign.refresh_from_db()
    if cause := obstacle(campaign, person):
        raise NotAllowed(cause)
