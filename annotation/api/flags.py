"""Annotators' flags, for the leads and reviewers who answer them."""

from datetime import datetime
from typing import Literal

from django.shortcuts import get_object_or_404

from annotation.accounts import access
from annotation.api.calls import Call, PageQuery, page_of
from annotation.api.common import Named
from annotation.api.routing import Routes
from annotation.api.shapes import about, at, optional
from annotation.messaging import flags
from annotation.models import Member

routes = Routes("Flags and notices", access.flag_handler_of)


class FlagsQuery(PageQuery):
    state: Literal["open", "resolved"] = optional()


class FlagShape:
    id: int
    task: int = at("assignment.task_id")
    document: str = at("assignment.task.document.external_id")
    member: Named = at("assignment.member", "Who raised it.")
    reason: str
    created_at: datetime
    answer: str
    answered_by: Named | None
    answered_at: datetime | None
    is_unread: bool = about("Whether it has an answer that the annotator has not confirmed.")
    is_resolved: bool
    resolved_by: Named | None
    resolved_at: datetime | None
    version: int


class FlagChange:
    answer: str = optional("Up to 2,000 characters. An empty one takes the answer back.")
    is_resolved: bool = optional()
    version: int = optional("As you read it. If the flag has changed since: 409.")


@routes.get("flags/", page_of(FlagShape), query=FlagsQuery)
def list_flags(call: Call, member: Member) -> object:
    """List the flags, the oldest first."""
    listed = flags.of(member.campaign)
    if state := call.query.get("state"):
        listed = listed.filter(flags.OPEN if state == "open" else ~flags.OPEN)
    return call.page(listed)


@routes.get("flags/<int:pk>/", FlagShape)
def read_flag(call: Call, member: Member, pk: int) -> object:
    """Read a flag."""
    return get_object_or_404(flags.of(member.campaign), pk=pk)


@routes.patch("flags/<int:pk>/", FlagShape, body=FlagChange)
def change_flag(call: Call, member: Member, pk: int) -> object:
    """Answer, resolve or reopen a flag.

    What is left out stays as it is. Only the annotator who raised the flag is shown the answer.
    """
    flags.handle(get_object_or_404(flags.of(member.campaign), pk=pk), by=member, **call.body)
    return read_flag(call, member, pk)
