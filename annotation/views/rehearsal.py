"""A lead tries the task on the annotators' own page. Its answers never leave the browser."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access, kinds
from annotation.kinds.translation.kind import box_field
from annotation.views.work import render_workbench

RETRY_SECONDS = 2


class RehearsalSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField(min_value=1, max_value=2**31, default=1)
    texts = serializers.ListField(child=box_field(trim_whitespace=False), default=list)


@never_cache
@login_required
@require_safe
@ensure_csrf_cookie
def page(request: HttpRequest, slug: str) -> HttpResponse:
    access.campaign_led_by(request.user, slug)
    return render_workbench(request, access.member_of(request.user, slug), is_rehearsal=True)


@api_view(["POST"])
def task(request: Request, slug: str) -> Response:
    """The campaign's nth task, with the checks on any `texts` typed into it."""
    campaign = access.campaign_led_by(request.user, slug)
    form = RehearsalSerializer(data=request.data)
    form.is_valid(raise_exception=True)
    number, kind = form.validated_data["number"], kinds.of(campaign)
    tasks = campaign.study_tasks.order_by("pk")
    reply: dict[str, object]
    if found := tasks[number - 1 : number].first():
        shown = kind.rehearse(found, form.validated_data["texts"])
        reply = {"state": "assigned", "assignment": {"id": number, "revision": 0, **shown}}
    elif kind.is_preparing(campaign):
        reply = {"state": "wait", "reason": "preparing", "retry_after": RETRY_SECONDS}
    else:
        reply = {"state": "done", "reason": "rehearsed"}
    return Response({**reply, "tasks": tasks.count()})


urlpatterns = [path("try/", page, name="try")]
api_routes = [path("campaigns/<slug:slug>/try/", task, name="try-task")]
