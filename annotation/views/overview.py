"""A campaign at a glance, for its leads."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation import kinds
from annotation.accounts import access
from annotation.models import Campaign, Member
from annotation.monitoring import activity, progress
from annotation.monitoring.attention import gathering
from annotation.monitoring.forecast import forecast
from annotation.setup import generation
from annotation.views import kind_pages
from annotation.views.generation import runs_context
from annotation.views.live import render_live
from annotation.views.routing import Routes

PEOPLE_IN_VIEW, PEOPLE_LISTED = 10, 100
routes = Routes(access.member_of)


@routes.get("", "overview")
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    if member.role == Member.Role.REVIEWER:
        return redirect("results", member.campaign.slug)
    campaign = access.campaign_led_by(request.user, member.campaign.slug)
    kind, so_far = kinds.of(campaign), progress.progress(campaign)
    is_preparing = kind.is_preparing(campaign)
    is_under_way = campaign.state == Campaign.State.OPEN and so_far.missing_answers > 0
    people = activity.presences(campaign)
    context = {
        "progress": so_far,
        "forecast": forecast(so_far, is_preparing=is_preparing),
        "chart": activity.over_time(campaign, until_now=is_under_way),
        "people": people,
        "first_people": people[:PEOPLE_IN_VIEW],
        "other_people": people[PEOPLE_IN_VIEW:PEOPLE_LISTED],
        "active": sum(person.is_active for person in people),
        "attention": gathering.below_notices(gathering.in_campaign(member, so_far)),
        "is_judged": bool(campaign.questions),
        "is_preparing": is_preparing and not generation.awaits_generator(campaign),
        **runs_context(campaign),
        **kind_pages.of(campaign).context(campaign),
    }
    return render_live(request, "monitoring/overview.html", "monitoring/campaign.html", context)
