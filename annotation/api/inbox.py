"""A member's notices and the answers to their flags, and how those ride on other replies."""

from datetime import datetime
from typing import Any, Literal

from annotation.accounts import access
from annotation.api.calls import Call
from annotation.api.routing import Routes
from annotation.api.shapes import about, optional, serializer_of
from annotation.messaging import inbox
from annotation.models import Member

HEADER = "Panch-Inbox"
routes = Routes("Annotating", access.member_of)


class MessageShape:
    key: str = about("For `inbox/read/`.")
    type: Literal["notice", "answer"]
    text: str
    sent_at: datetime
    reason: str = about("That of the flag which it answers. Empty for a notice.")


class OwnFlagShape:
    assignment: int
    reason: str
    answer: str
    is_resolved: bool


class InboxShape:
    version: int = about(f"Rises with each change. Send it in the header `{HEADER}`.")
    unread: list[MessageShape] = about("The oldest first.")
    flags: list[OwnFlagShape] = about(f"Your latest {inbox.LATEST_FLAGS}, the latest first.")
    has_notices: bool = about("Whether any notice stands, read or not.")


class WithInbox:
    inbox: InboxShape = optional(f"If the header `{HEADER}` names another version than its own.")


class MessageKeys:
    keys: list[str]


def with_inbox(call: Call, member: Member, reply: dict[str, Any]) -> dict[str, Any]:
    """This costs a query only when the caller's copy is behind."""
    if call.request.headers.get(HEADER) in (None, str(inbox.version_of(member))):
        return reply
    return reply | {"inbox": serializer_of(InboxShape)(inbox.of(member)).data}


@routes.get("inbox/", InboxShape)
def read_inbox(call: Call, member: Member) -> object:
    """Read your unread notices, and your flags with their answers."""
    return inbox.of(member)


@routes.post("inbox/read/", body=MessageKeys)
def confirm_messages(call: Call, member: Member) -> None:
    """Confirm that you have read messages, so that they are not shown again."""
    inbox.confirm(member, set(call.body["keys"]))
