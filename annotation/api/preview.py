"""The tasks of a lead who tries the annotators' page."""

from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from annotation import kinds
from annotation.accounts import access
from annotation.api.calls import Call
from annotation.api.routing import Routes
from annotation.api.shapes import optional
from annotation.api.task_shapes import Outcome, ShownTask
from annotation.engine.text import text_field
from annotation.models import Campaign

RETRY_SECONDS = 2
routes = Routes("Campaigns", access.campaign_led_by)


class PreviewSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField(min_value=1, max_value=2**31, default=1)
    texts = serializers.ListField(child=text_field(trim_whitespace=False), default=list)


class Previewed(Outcome):
    assignment: ShownTask = optional()
    tasks: int


@routes.post("try/", Previewed, body=PreviewSerializer)
def try_task(call: Call, campaign: Campaign) -> Response:
    """See the campaign's nth task as an annotator would.

    It comes with the checks on any `texts` typed into it. Nothing is stored.
    """
    number, kind = call.body["number"], kinds.of(campaign)
    tasks = campaign.study_tasks.order_by("pk")
    reply: dict[str, object]
    if found := tasks[number - 1 : number].first():
        shown = kind.preview(found, call.body["texts"])
        reply = {"state": "assigned", "assignment": {"id": number, "revision": 0, **shown}}
    elif kind.is_preparing(campaign):
        reply = {"state": "wait", "reason": "preparing", "retry_after": RETRY_SECONDS}
    else:
        reply = {"state": "done", "reason": "rehearsed"}
    return Response({**reply, "tasks": tasks.count()})
