"""A lead tries the task on the annotators' own page. Its answers never leave the browser."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation.accounts import access
from annotation.models import Campaign
from annotation.views.routing import Routes
from annotation.views.work import render_workbench

routes = Routes(access.campaign_led_by)


@routes.get("try/", "try")
@never_cache
@ensure_csrf_cookie
def page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return render_workbench(request, access.member_of(request.user, campaign.slug), is_preview=True)
