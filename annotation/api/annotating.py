"""The annotator routes. The annotation page uses these same ones."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.http import Http404
from rest_framework import serializers
from rest_framework.response import Response

from annotation import engine, kinds
from annotation.accounts import access
from annotation.api import task_shapes
from annotation.api.calls import Call
from annotation.api.drafts import SeenSerializer, TimingSerializer
from annotation.api.inbox import with_inbox
from annotation.api.kind_routes import with_kinds_fields
from annotation.api.routing import Routes
from annotation.api.shapes import optional
from annotation.corrections import history
from annotation.engine import drafts, edits, sources
from annotation.engine.gold_scheduling import quiz_place
from annotation.messaging import flags
from annotation.models import Assignment, Member, Task
from annotation.models.answers import MAX_REASON_LENGTH
from annotation.prolific.turns import next_turn
from annotation.validation import validated
from corpora.errors import Refusal

routes = Routes("Annotating")


class SubmitSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(default=None, allow_null=True)
    timing = TimingSerializer(default=None, allow_null=True)
    guideline_version = serializers.IntegerField(min_value=0, default=None, allow_null=True)
    source_version = serializers.IntegerField(min_value=1, default=None, allow_null=True)
    draft = SeenSerializer(default=None, allow_null=True)
    next = serializers.BooleanField(default=False, help_text="Also take the next task.")


@with_kinds_fields
class Submission:
    """`answers` for candidates, or the fields of the campaign's kind, which checks them."""

    base = SubmitSerializer
    answers: list[task_shapes.CandidateAnswersField] = optional()


class SkipSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH, allow_blank=True, default="")


class FlagSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH)


@routes.post("next/", task_shapes.Next, gate=access.member_of)
def next_assignment(call: Call, member: Member) -> Response:
    """Take a task, or get the one in hand again."""
    return Response(with_inbox(call, member, _next(member)))


def _next(member: Member) -> dict[str, object]:
    turn = next_turn(member)
    reply: dict[str, object]
    match turn.outcome:
        case Assignment() as assignment:
            reply = {"state": "assigned", "assignment": _presented(assignment)}
        case engine.Wait() as wait:
            reply = {"state": "wait", **asdict(wait)}
        case engine.Done() as done:
            reply = {"state": "done", **asdict(done)}
    reply |= {name: value for name, value in [("exit", turn.exit), ("note", turn.note)] if value}
    reply["unfinished"] = [asdict(one) for one in drafts.unfinished(member)]
    version = member.campaign.guideline_version
    return {**reply, "progress": _progress(member), "guideline_version": version}


@routes.get("last/", task_shapes.Answered, gate=access.member_of)
def last_answer(call: Call, member: Member) -> Response:
    """Read your latest answer."""
    answered = member.assignments.filter(state=Assignment.State.SUBMITTED)
    assignment = answered.exclude(gold_use=Task.GoldUse.QUIZ).order_by("submitted_at").last()
    if assignment is None:
        raise Http404("You have not answered a task yet.")
    return _with_answers(call, assignment)


@routes.get("assignments/<int:pk>/", task_shapes.Answered)
def assignment_detail(call: Call, pk: int) -> Response:
    """Read an assignment of yours."""
    return _with_answers(call, access.own_assignment(call.person, pk))


@routes.post("assignments/<int:pk>/reveal/", task_shapes.Revealed)
def reveal(call: Call, pk: int) -> Response:
    """See a source that is hidden at first."""
    assignment = access.own_assignment(call.person, pk)
    campaign = assignment.member.campaign
    if not kinds.of(campaign).hides_source(campaign):
        raise Http404("This campaign does not hide its sources. They come with the assignment.")
    return Response(sources.reveal(assignment))


@routes.post("assignments/<int:pk>/submit/", task_shapes.Submitted, body=Submission)
def submit(call: Call, pk: int) -> Response:
    """Answer, or correct an answer."""
    assignment = access.own_assignment(call.person, pk)
    options = validated(SubmitSerializer, call.request.data)
    wants_next = options.pop("next")
    options["timing"] = options["timing"] and engine.Timing(**options["timing"])
    options["draft"] = options["draft"] and edits.Seen(**options["draft"])
    kind = kinds.of(assignment.member.campaign)
    assignment = engine.submit(assignment, kind, dict(call.request.data), by_alias=True, **options)
    # A hidden check must get the reply that a real task would.
    counted = assignment.would_count if assignment.gold_use else assignment.has_seat
    reply: dict[str, object] = {"revision": assignment.revision_number, "counted": counted}
    if wants_next:
        # The answer is stored by now, so a refusal of the next task must not read as its refusal.
        with suppress(Refusal):
            reply["next"] = _next(assignment.member)
    return Response(with_inbox(call, assignment.member, reply))


@routes.post("assignments/<int:pk>/renew/", task_shapes.Renewed)
def renew(call: Call, pk: int) -> Response:
    """Extend the lease."""
    assignment = access.own_assignment(call.person, pk)
    return Response(with_inbox(call, assignment.member, {"held": engine.renew(assignment)}))


@routes.post("assignments/<int:pk>/skip/", task_shapes.Skipped, body=SkipSerializer)
def skip(call: Call, pk: int) -> Response:
    """Give a task back."""
    assignment = access.own_assignment(call.person, pk)
    engine.skip(assignment, **call.body)
    return Response({"skipped": True})


@routes.post("assignments/<int:pk>/flag/", task_shapes.Flagged, body=FlagSerializer)
def flag(call: Call, pk: int) -> Response:
    """Tell the lead that something is wrong with a task."""
    assignment = access.own_assignment(call.person, pk)
    flags.raise_on(assignment, call.body["reason"])
    assignment.member.refresh_from_db(fields=["inbox_version"])
    return Response(with_inbox(call, assignment.member, {"flagged": True}))


def _presented(assignment: Assignment) -> dict[str, object]:
    kind = kinds.of(assignment.member.campaign)
    content = kind.present(assignment) | drafts.present(assignment, kind.fields)
    if assignment.gold_use == Task.GoldUse.QUIZ:
        content["quiz"] = quiz_place(assignment)
    if history.had_earlier_task(assignment):
        content["is_redone"] = True
    return {"id": assignment.pk, "revision": assignment.revision_number, **content}


def _with_answers(call: Call, assignment: Assignment) -> Response:
    reply = {
        "assignment": _presented(assignment),
        "answers": kinds.of(assignment.member.campaign).stored(assignment, by_alias=True),
        "unsubmitted_edits": drafts.never_submitted(assignment),
        "progress": _progress(assignment.member),
    }
    return Response(with_inbox(call, assignment.member, reply))


def _progress(member: Member) -> dict[str, int]:
    return {"answered": member.answered_count, "tasks": member.task_goal}
