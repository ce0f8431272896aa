"""Word completion, for the translation editor."""

from typing import Any

from django.http import Http404
from rest_framework import serializers

from annotation.accounts import access
from annotation.api.calls import Call
from annotation.api.routing import Routes
from annotation.api.shapes import about
from annotation.kinds.translation import completion
from annotation.models import Assignment

MAX_WORDS = 1_000_000

routes = Routes("Annotating")


class Completion:
    tables: dict[str, Any] | None = about("Counts of words. Null if the lead has turned it off.")
    taken: int = about("How many completions were taken in this chat.")


class TakenSerializer(serializers.Serializer[Any]):
    taken = serializers.IntegerField(min_value=0, max_value=MAX_WORDS)


@routes.get("assignments/<int:pk>/completion/", Completion)
def read_completion(call: Call, pk: int) -> object:
    """Get what the editor completes a translation's words from."""
    assignment = _translation(call, pk)
    return {"tables": completion.tables(assignment), "taken": completion.taken(assignment)}


@routes.post("assignments/<int:pk>/completion/", body=TakenSerializer)
def record_completion(call: Call, pk: int) -> None:
    """Record how many completions were taken in this chat so far."""
    assignment = _translation(call, pk)
    if not assignment.member.campaign.is_over:
        completion.record(assignment, call.body["taken"])


def _translation(call: Call, pk: int) -> Assignment:
    assignment = access.own_assignment(call.person, pk)
    if assignment.member.campaign.kind != "translation":
        raise Http404("Only a translation has words to complete.")
    return assignment
