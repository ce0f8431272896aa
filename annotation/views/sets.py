"""A campaign's candidate sets, each with its votes."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from annotation import kinds
from annotation.accounts import access
from annotation.kinds.admissibility.generation_order import words_with_steps
from annotation.kinds.rating.exports import means
from annotation.models import Assignment, Campaign, Member, Task
from annotation.questions import sets
from generation.models import Selection

PER_PAGE = 25


@login_required
def candidate_sets(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.judged_campaign_led_by(request.user, slug)
    for_gold, by = request.GET.get("for") == "gold", _followed(request, campaign)
    ids = sets.ids(campaign, for_gold=for_gold, by=by)
    page = Paginator(ids, PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "campaign": campaign,
        "page": page,
        "sets": sets.listed(campaign, list(page)),
        "is_rating": campaign.kind == "rating",
        "for_gold": for_gold,
        "by": by,
    }
    return render(request, "questionnaire/sets.html", context)


@login_required
def candidate_set(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    campaign = access.judged_campaign_led_by(request.user, slug)
    task = get_object_or_404(campaign.tasks.select_related("document", "candidate_set__run"), pk=pk)
    [(_, judged)] = sets.with_votes(campaign, [task])
    assignments = task.assignments.select_related("member__person", "seat").order_by("member")
    names = {assignment.member_id: assignment.member.name for assignment in assignments}
    in_order, by = campaign.tasks.order_by("document"), _followed(request, campaign)
    theirs: dict[int, Any] = {}
    if by:
        in_order = in_order.filter(
            assignments__member=by, assignments__state=Assignment.State.SUBMITTED
        )
        for assignment in assignments.filter(member=by):
            theirs = {row["candidate"]: row for row in kinds.of(campaign).stored(assignment)}
    questions = kinds.of(campaign).questions
    rows: list[dict[str, Any]] = [
        {
            "verdict": one,
            "cells": [
                {
                    "label": q.label,
                    "ruling": one.rulings.get(q.field),
                    "theirs": (theirs.get(one.candidate.pk) or theirs.get(one.judged_as, {})).get(
                        q.field
                    ),
                    "votes": [(names[v.member_id], v.answers[q.field]) for v in one.votes],
                }
                for q in questions
            ],
        }
        for one in judged
    ]
    (_add_means if campaign.kind == "rating" else _add_verdicts)(task, rows)
    context = {
        "campaign": campaign,
        "task": task,
        "by": by,
        "questions": questions,
        "rows": rows,
        "voters": [names[vote.member_id] for vote in judged[0].votes],
        "has_order": any(verdict.candidate.tokens for verdict in judged),
        "assignments": assignments.prefetch_related("flags"),
        "previous": in_order.filter(document__lt=task.document_id).last(),
        "next": in_order.filter(document__gt=task.document_id).first(),
    }
    return render(request, f"{campaign.kind}/set.html", context)


def _add_verdicts(task: Task, rows: list[dict[str, Any]]) -> None:
    picks = Selection.objects.filter(candidate_set__tasks=task).order_by("pk")
    for row in rows:
        candidate = row["verdict"].candidate
        row["picks"] = [
            pick.get_by_display() for pick in picks if pick.candidate_id == candidate.pk
        ]
        row["words"] = words_with_steps(candidate)
        for cell, majority in zip(row["cells"], row["verdict"].majorities.values(), strict=True):
            cell["majority"] = majority


def _add_means(task: Task, rows: list[dict[str, Any]]) -> None:
    for row in rows:
        row["system"] = row["verdict"].candidate.output.system.name
        for cell, mean in zip(row["cells"], means(row["verdict"]).values(), strict=True):
            cell["mean"] = mean
    rows.sort(key=lambda row: row["system"])


def _followed(request: HttpRequest, campaign: Campaign) -> Member | None:
    """The annotator whose answers the lead is reading through, if any."""
    pk = request.GET.get("by", "")
    return get_object_or_404(campaign.members, pk=pk) if pk.isdecimal() else None


urlpatterns = [
    path("sets/", candidate_sets, name="sets"),
    path("sets/<int:pk>/", candidate_set, name="set"),
]
