"""Disputed and flagged sets, and a lead's rulings on them."""

from typing import Any

from django.shortcuts import get_object_or_404

from annotation.accounts import access
from annotation.api.calls import Call, PageQuery, checked, page_of
from annotation.api.common import CandidateAnswers
from annotation.api.routing import Routes
from annotation.api.sets import SetInFull, form_data, read_set
from annotation.api.shapes import about
from annotation.models import Campaign
from annotation.models.work import for_listing
from annotation.quality import answer_forms, disputes

routes = Routes("Sets and disputes", access.judged_campaign_led_by)


class DisputesQuery(PageQuery):
    settled: bool = False


class DisputeShape:
    task: int
    document: str
    flags: int
    open_flags: int
    skips: int
    close_calls: int = about("Questions that were tied, or settled by one vote.")
    dissent: int = about("Votes against a majority.")
    is_settled: bool


class Rulings:
    rulings: list[CandidateAnswers] = about("With none, the majorities are let be.", default=list)
    note: str = ""


@routes.get("disputes/", page_of(DisputeShape), query=DisputesQuery)
def list_disputes(call: Call, campaign: Campaign) -> object:
    """List the sets that need a look: those with open flags first, then the most disputed."""

    def named(some: list[disputes.Dispute]) -> list[dict[str, Any]]:
        tasks = for_listing(campaign.tasks.all()).in_bulk([one.task for one in some])
        return [vars(one) | {"document": tasks[one.task].document.external_id} for one in some]

    settled = call.query["settled"]
    return call.page([one for one in disputes.queue(campaign) if one.is_settled == settled], named)


@routes.put("disputes/<int:pk>/", SetInFull, body=Rulings)
def adjudicate(call: Call, campaign: Campaign, pk: int) -> object:
    """Rule on a set, in place of any earlier rulings.

    Rulings stand beside the majority, and never over it. The set's open flags are resolved.
    """
    task = get_object_or_404(campaign.tasks, pk=pk)
    sent = form_data(campaign, call.body["rulings"]) | {"note": call.body["note"]}
    form = checked(answer_forms.AdjudicationForm(sent, task, {}), sent)
    disputes.adjudicate(task, form.answers(), note=form.cleaned_data["note"], by=call.person)
    return read_set(call, campaign, pk)
