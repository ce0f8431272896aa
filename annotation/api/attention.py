"""What waits for the caller, as the home page and the overview list it."""

from annotation.accounts import access
from annotation.api.calls import Call, page_of
from annotation.api.routing import Routes
from annotation.api.shapes import about, at
from annotation.models import Member
from annotation.monitoring import progress
from annotation.monitoring.attention import gathering
from annotation.monitoring.attention.lines import Topic

routes = Routes("Campaigns")


class WaitingShape:
    topic: Topic
    campaign: str | None = at("campaign.slug", "Null if it is about the whole site.")
    text: str
    count: int
    path: str = about("Of the page where it is done.")


@routes.get("waiting/", page_of(WaitingShape))
def list_waiting(call: Call) -> object:
    """List what waits for you in all your campaigns, the most urgent first."""
    return call.page(gathering.for_person(call.person, list(access.memberships(call.person))))


@routes.get("waiting/", page_of(WaitingShape), gate=access.member_of)
def list_waiting_in_campaign(call: Call, member: Member) -> object:
    """List what waits for you in one campaign. A lead is also told of a shortage of people."""
    so_far = progress.progress(member.campaign) if member.is_lead else None
    return call.page(gathering.in_campaign(member, so_far))
