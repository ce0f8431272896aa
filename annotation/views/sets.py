"""A campaign's candidate sets, each with its votes."""

from collections.abc import Mapping
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation import kinds
from annotation.accounts import access
from annotation.kinds.questionnaire.kind import QuestionnaireKind
from annotation.models import Assignment, Campaign, Member
from annotation.questions import answer_store, sets, votes
from annotation.questions.answer_store import Values
from annotation.questions.types import Criterion, Question
from annotation.views.routing import Routes

PER_PAGE = 25
routes = Routes(access.judged_campaign_led_by)


@routes.get("sets/", "sets")
def candidate_sets(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    for_gold, by = request.GET.get("for") == "gold", _followed(request, campaign)
    ids = sets.ids(campaign, for_gold=for_gold, by=by)
    page = Paginator(ids, PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "kind": kinds.of(campaign),
        "page": page,
        "sets": sets.listed(campaign, list(page)),
        "for_gold": for_gold,
        "by": by,
    }
    return render(request, "questionnaire/sets.html", context)


@routes.get("sets/<int:pk>/", "set")
def candidate_set(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    task = get_object_or_404(campaign.tasks.select_related("document", "candidate_set__run"), pk=pk)
    [(_, judged)] = votes.by_task(campaign, [task])
    assignments = task.assignments.select_related("member__person", "seat").order_by("member")
    names = {assignment.member_id: assignment.member.name for assignment in assignments}
    in_order, by = campaign.standing_tasks.order_by("document", "pk"), _followed(request, campaign)
    theirs: Mapping[int, Values] = {}
    if by:
        in_order = in_order.filter(
            assignments__member=by, assignments__state=Assignment.State.SUBMITTED
        )
        for assignment in assignments.filter(member=by):
            theirs = answer_store.latest(assignment)
    kind = kinds.of(campaign)
    assert isinstance(kind, QuestionnaireKind)
    judged.sort(key=lambda one: one.candidate.output.system.name if one.candidate.output else "")
    rows = [
        {
            "judged": one,
            "cells": _cells(one, names, theirs),
            **kind.candidate_details(one.candidate),
        }
        for one in judged
    ]
    sibling = Q(document=task.document_id, pair__gt=0)
    context = {
        "kind": kind,
        "task": task,
        "by": by,
        "names": names,
        "rows": rows,
        "voters": [names[vote.member_id] for vote in judged[0].votes],
        "has_order": any(verdict.candidate.tokens for verdict in judged),
        "assignments": assignments,
        "previous": in_order.filter(
            Q(document__lt=task.document_id) | sibling & Q(pk__lt=pk)
        ).last(),
        "next": in_order.filter(Q(document__gt=task.document_id) | sibling & Q(pk__gt=pk)).first(),
    }
    return render(request, [f"{campaign.kind}/set.html", "questionnaire/set.html"], context)


def _cells(
    one: votes.Judged, names: Mapping[int, str], theirs: Mapping[int, Values]
) -> list[tuple[Question, list[dict[str, Any]]]]:
    """A cell for each question that is counted, with a line for each of its criteria.

    `theirs` are the answers of the annotator being followed.
    """
    followed = theirs.get(one.candidate.pk) or theirs.get(one.judged_as)
    voters = [names[vote.member_id] for vote in one.votes]

    def line(question: Question, at: int, criterion: Criterion) -> dict[str, Any]:
        ruling = one.rulings.get(criterion.field)
        cast = list(zip(voters, one.numbers[criterion], strict=True))
        return {
            "criterion": criterion,
            "option": criterion.field.partition(":")[2],
            "verdict": (one.majorities | one.means)[criterion.field],
            "ruling": None if ruling is None else criterion.numbers(ruling)[0],
            "theirs": question.numbers(followed[question.field])[at] if followed else None,
            "votes": cast,
            "chosen_by": [name for name, number in cast if number],
        }

    return [
        (question, [line(question, *placed) for placed in enumerate(question.criteria)])
        for question in one.questions
        if question.criteria
    ]


def _followed(request: HttpRequest, campaign: Campaign) -> Member | None:
    """The annotator whose answers the lead is reading through, if any."""
    pk = request.GET.get("by", "")
    return get_object_or_404(campaign.members, pk=pk) if pk.isdecimal() else None
