"""The annotator routes. The annotation page uses these same ones."""

from dataclasses import asdict
from typing import Any

from django.http import Http404
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access, engine, kinds
from annotation.engine.checks import quiz_place
from annotation.kinds.admissibility.kind import reveal as reveal_source
from annotation.kinds.translation import drafts
from annotation.kinds.translation.kind import box_field
from annotation.models import Assignment, Member, Seat, Task
from annotation.prolific.turns import next_turn

MAX_REASON_LENGTH = 2000
MAX_SECONDS = 10**7


class TimingSerializer(serializers.Serializer[Any]):
    reading_seconds = serializers.FloatField(min_value=0, max_value=MAX_SECONDS)
    answering_seconds = serializers.FloatField(min_value=0, max_value=MAX_SECONDS)


class SubmitSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(default=None, allow_null=True)
    timing = TimingSerializer(default=None, allow_null=True)
    guideline_version = serializers.IntegerField(min_value=0, default=None, allow_null=True)


class SkipSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH, allow_blank=True, default="")


class FlagSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH)


class EditSerializer(serializers.Serializer[Any]):
    position = serializers.IntegerField(min_value=0)
    text = box_field(trim_whitespace=False)
    stamp = serializers.IntegerField(default=0)
    suggestion = box_field(default="")
    settled = serializers.ListField(child=box_field(trim_whitespace=False), default=list)


class DraftSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(default=0)
    writer = serializers.CharField(max_length=40)
    sequence = serializers.IntegerField(min_value=0, max_value=2**53)
    edits = EditSerializer(many=True)


@api_view(["POST"])
def next_assignment(request: Request, slug: str) -> Response:
    member = access.member_of(request.user, slug)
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
    version = member.campaign.guideline_version
    return Response({**reply, "progress": _progress(member), "guideline_version": version})


@api_view(["GET"])
def last_answer(request: Request, slug: str) -> Response:
    member = access.member_of(request.user, slug)
    answered = member.assignments.filter(state=Assignment.State.SUBMITTED)
    assignment = answered.exclude(gold_use=Task.GoldUse.QUIZ).order_by("submitted_at").last()
    if assignment is None:
        raise Http404("You have not answered a task yet.")
    return _with_answers(assignment)


@api_view(["GET"])
def assignment_detail(request: Request, pk: int) -> Response:
    return _with_answers(access.own_assignment(request.user, pk))


@api_view(["POST"])
def reveal(request: Request, pk: int) -> Response:
    assignment = access.own_assignment(request.user, pk)
    _only_for("admissibility", assignment)
    engine.renew(assignment)
    return Response({"source": reveal_source(assignment)})


@api_view(["POST"])
def submit(request: Request, pk: int) -> Response:
    assignment = access.own_assignment(request.user, pk)
    options = _validated(SubmitSerializer, request)
    options["timing"] = options["timing"] and engine.Timing(**options["timing"])
    engine.submit(assignment, dict(request.data), **options)
    # A hidden check must get the reply that a real task would.
    is_gold = bool(assignment.gold_use) and not assignment.member.campaign.is_over
    counted = Seat.objects.filter(assignment=assignment).exists() or is_gold
    return Response({"revision": assignment.revision_number, "counted": counted})


@api_view(["POST"])
def draft(request: Request, pk: int) -> Response:
    assignment = access.own_assignment(request.user, pk)
    _only_for("translation", assignment)
    sent = _validated(DraftSerializer, request)
    drafts.save(assignment, [drafts.Edit(**edit) for edit in sent.pop("edits")], **sent)
    engine.renew(assignment)
    return Response(drafts.state(assignment))


@api_view(["POST"])
def discard_draft(request: Request, pk: int) -> Response:
    drafts.discard(access.own_assignment(request.user, pk))
    return Response({"discarded": True})


@api_view(["POST"])
def renew(request: Request, pk: int) -> Response:
    return Response({"held": engine.renew(access.own_assignment(request.user, pk))})


@api_view(["POST"])
def skip(request: Request, pk: int) -> Response:
    assignment = access.own_assignment(request.user, pk)
    engine.skip(assignment, **_validated(SkipSerializer, request))
    return Response({"skipped": True})


@api_view(["POST"])
def flag(request: Request, pk: int) -> Response:
    assignment = access.own_assignment(request.user, pk)
    note = _validated(FlagSerializer, request)
    if not assignment.flags.filter(**note).exists():  # a retry adds nothing
        assignment.flags.create(**note)
    return Response({"flagged": True})


def _only_for(kind: str, assignment: Assignment) -> None:
    if assignment.member.campaign.kind != kind:
        raise Http404(f"Only {kind} tasks have this route.")


def _presented(assignment: Assignment) -> dict[str, object]:
    content = kinds.of(assignment.member.campaign).present(assignment)
    if assignment.gold_use == Task.GoldUse.QUIZ:
        content["quiz"] = quiz_place(assignment)
    return {"id": assignment.pk, "revision": assignment.revision_number, **content}


def _with_answers(assignment: Assignment) -> Response:
    answers = kinds.of(assignment.member.campaign).stored(assignment)
    progress = _progress(assignment.member)
    return Response(
        {"assignment": _presented(assignment), "answers": answers, "progress": progress}
    )


def _progress(member: Member) -> dict[str, int]:
    return {"answered": member.answered_count, "tasks": member.task_goal}


def _validated(serializer: type[serializers.Serializer[Any]], request: Request) -> dict[str, Any]:
    form = serializer(data=request.data)
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)
