"""What a lead sees of a campaign: results, candidate sets and exports."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation import access, kinds, progress
from annotation.kinds.admissibility import results as admissibility
from annotation.kinds.admissibility import verdicts
from annotation.kinds.admissibility.generation_order import words_with_steps
from annotation.kinds.admissibility.questions import QUESTIONS
from annotation.models import Campaign
from annotation.views.generation import runs_context

SETS_PER_PAGE = 25


def results(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = _led_campaign(request, slug)
    context = {
        "questions": QUESTIONS,
        "progress": progress.progress(campaign),
        "results": admissibility.results(campaign),
        "tables": list(kinds.of(campaign).tables),
        **runs_context(campaign),
    }
    return render(request, "admissibility/results.html", context)


@login_required
def candidate_sets(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = _led_campaign(request, slug)
    tasks = campaign.tasks.annotate(reported=progress.is_reported()).select_related("document")
    only_reported = "reported" in request.GET
    listed = tasks.filter(reported=True) if only_reported else tasks
    page = Paginator(listed.order_by("document"), SETS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "campaign": campaign,
        "page": page,
        "sets": list(verdicts.by_task(campaign, page)),
        "only_reported": only_reported,
        "reported_count": tasks.filter(reported=True).count(),
    }
    return render(request, "admissibility/sets.html", context)


@login_required
def candidate_set(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    campaign = _led_campaign(request, slug)
    task = get_object_or_404(campaign.tasks.select_related("document", "candidate_set__run"), pk=pk)
    [(_, judged)] = verdicts.by_task(campaign, [task])
    assignments = task.assignments.select_related("member__person", "seat").order_by("member")
    names = {assignment.member_id: assignment.member.name for assignment in assignments}
    rows = [
        {
            "verdict": verdict,
            "words": words_with_steps(verdict.candidate),
            "cells": [
                {
                    "label": q.label,
                    "majority": verdict.majorities[q.field],
                    "votes": [(names[v.member_id], getattr(v, q.field)) for v in verdict.votes],
                }
                for q in QUESTIONS
            ],
        }
        for verdict in judged
    ]
    in_order = campaign.tasks.order_by("document")
    context = {
        "campaign": campaign,
        "task": task,
        "questions": QUESTIONS,
        "rows": rows,
        "voters": [names[vote.member_id] for vote in judged[0].votes],
        "has_order": any(verdict.candidate.tokens for verdict in judged),
        "assignments": assignments.prefetch_related("flags"),
        "previous": in_order.filter(document__lt=task.document_id).last(),
        "next": in_order.filter(document__gt=task.document_id).first(),
    }
    return render(request, "admissibility/set.html", context)


def _led_campaign(request: HttpRequest, slug: str) -> Campaign:
    campaign = access.campaign_led_by(request.user, slug)
    if campaign.kind != "admissibility":
        raise Http404
    return campaign
