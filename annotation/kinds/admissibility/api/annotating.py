"""What annotators get and do in an admissibility task: the source is hidden until they ask."""

from django.http import Http404
from rest_framework.response import Response

from annotation.accounts import access
from annotation.api.calls import Call
from annotation.api.routing import Routes
from annotation.api.shapes import optional
from annotation.kinds.admissibility.kind import reveal as reveal_source

routes = Routes("Annotating")


class ShownSet:
    revealed: bool = optional("Admissibility.")


class Revealed:
    source: str


@routes.post("assignments/<int:pk>/reveal/", Revealed)
def reveal(call: Call, pk: int) -> Response:
    """See the source of an admissibility task."""
    assignment = access.own_assignment(call.person, pk)
    if assignment.member.campaign.kind != "admissibility":
        raise Http404("Only admissibility tasks have this route.")
    return Response({"source": reveal_source(assignment)})
