"""A lead's notices to everyone in a campaign."""

from datetime import datetime

from django.shortcuts import get_object_or_404

from annotation.accounts import access
from annotation.api.calls import Call, page_of
from annotation.api.common import Named
from annotation.api.routing import Routes
from annotation.api.shapes import about, at
from annotation.messaging import notices
from annotation.models import Member

routes = Routes("Flags and notices", access.leading_member_of)


class ReaderShape:
    member: Named
    seen_at: datetime


class NoticeShape:
    id: int = at("notice.pk")
    text: str = at("notice.text")
    author: Named = at("notice.author")
    created_at: datetime = at("notice.created_at")
    withdrawn_at: datetime | None = at("notice.withdrawn_at")
    seen_by: list[ReaderShape] = about("Of the present members, less the author.")
    not_seen_by: list[Named]


class NewNotice:
    text: str = about("Plain text, up to 2,000 characters.")


@routes.get("notices/", page_of(NoticeShape))
def list_notices(call: Call, lead: Member) -> object:
    """List the notices, the latest first, with who has seen each."""
    campaign = lead.campaign
    return call.page(notices.of(campaign), lambda some: notices.readerships(campaign, some))


@routes.post("notices/", NoticeShape, body=NewNotice, status=201)
def post_notice(call: Call, lead: Member) -> object:
    """Post a notice that everyone sees once.

    If one with this text stands already, that one is returned.
    """
    notice, _ = notices.post(call.body["text"], by=lead)
    return notices.readerships(lead.campaign, [notice])[0]


@routes.delete("notices/<int:pk>/")
def withdraw_notice(call: Call, lead: Member, pk: int) -> None:
    """Take a notice back. It stays in the leads' list."""
    notices.withdraw(get_object_or_404(lead.campaign.notices, pk=pk), by=lead)
