"""The audit log: a campaign's for its leads, and the site's for admins."""

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.accounts import access
from annotation.models import AuditEntry, Campaign
from annotation.views.routing import Routes

PER_PAGE = 50
routes = Routes()


@routes.get("log/", "log", gate=access.campaign_led_by)
def campaign_log(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    context = {"page": _page(request, campaign.audit_entries.all()), "frame": "lead.html"}
    return render(request, "quality/log.html", context)


@routes.get("site/log/", "site-log")
def site_log(request: HttpRequest) -> HttpResponse:
    access.admin(request.user)
    page = _page(request, AuditEntry.objects.filter(campaign=None))
    return render(request, "quality/log.html", {"page": page, "frame": "site.html"})


def _page(request: HttpRequest, entries: QuerySet[AuditEntry]) -> Page[AuditEntry]:
    newest_first = entries.select_related("actor", "member__person").order_by("-pk")
    return Paginator(newest_first, PER_PAGE).get_page(request.GET.get("page"))
