"""The routes that save and discard an assignment's draft, for any kind of task."""

from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from annotation import engine, kinds
from annotation.accounts import access
from annotation.api import task_shapes
from annotation.api.calls import Call
from annotation.api.inbox import with_inbox
from annotation.api.routing import Routes
from annotation.engine import drafts, edits, gates
from annotation.engine.text import text_field
from annotation.models import Member

MAX_SECONDS = 10**7
MAX_SEQUENCE = 2**53
routes = Routes("Annotating")


class TimingSerializer(serializers.Serializer[Any]):
    reading_seconds = serializers.FloatField(min_value=0, max_value=MAX_SECONDS)
    answering_seconds = serializers.FloatField(min_value=0, max_value=MAX_SECONDS)


class SeenSerializer(serializers.Serializer[Any]):
    """The draft that the person had in view: a version, and this writer's own edits so far."""

    version = serializers.IntegerField(min_value=0)
    writer = serializers.CharField(max_length=40, default="")
    sequence = serializers.IntegerField(min_value=0, max_value=MAX_SEQUENCE, default=0)


class EditSerializer(serializers.Serializer[Any]):
    """`text` for a box of a translation, or `value` for the answer to a question."""

    position = serializers.IntegerField(min_value=0, max_value=2**15 - 1)
    text = text_field(trim_whitespace=False, required=False)
    value = serializers.JSONField(allow_null=True, required=False)
    stamp = serializers.IntegerField(default=0)
    sequence = serializers.IntegerField(min_value=0, max_value=MAX_SEQUENCE, required=False)
    suggestion = text_field(default="")
    settled = serializers.ListField(child=serializers.JSONField(), default=list)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("text" in attrs) == ("value" in attrs):
            raise serializers.ValidationError("An edit has either `text` or `value`.")
        if "text" in attrs:
            attrs["value"] = attrs.pop("text")
        return attrs


class SaveSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(default=None, allow_null=True)
    writer = serializers.CharField(max_length=40)
    sequence = serializers.IntegerField(min_value=0, max_value=MAX_SEQUENCE)
    edits = EditSerializer(many=True)
    guideline_version = serializers.IntegerField(min_value=0, default=None, allow_null=True)
    timing = TimingSerializer(default=None, allow_null=True)


class DiscardSerializer(serializers.Serializer[Any]):
    draft = SeenSerializer(default=None, allow_null=True)


@routes.post("assignments/<int:pk>/draft/", task_shapes.DraftState, body=SaveSerializer)
def draft(call: Call, pk: int) -> Response:
    """Save edits, and extend the lease."""
    assignment = access.own_assignment(call.person, pk)
    if assignment.member.hold == Member.Hold.DECLINED:
        gates.require_consent(assignment.member)  # their page may still be open, with edits to send
    fields, sent = kinds.of(assignment.member.campaign).fields, call.body
    sequence = sent.pop("sequence")
    changes = [edits.Change(**{"sequence": sequence, **edit}) for edit in sent.pop("edits")]
    edits.save(assignment, fields, changes, **sent)
    engine.renew(assignment)
    return Response(with_inbox(call, assignment.member, drafts.present(assignment, fields)))


@routes.post("assignments/<int:pk>/draft/discard/", task_shapes.Discarded, body=DiscardSerializer)
def discard_draft(call: Call, pk: int) -> Response:
    """Set the saved edits aside."""
    assignment, seen = access.own_assignment(call.person, pk), call.body["draft"]
    fields = kinds.of(assignment.member.campaign).fields
    edits.discard(assignment, fields, seen and edits.Seen(**seen))
    return Response({"discarded": True})
