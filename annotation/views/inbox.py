"""A member's notices, and their own flags with the answers."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotation.accounts import access
from annotation.messaging import inbox
from annotation.models import Member
from annotation.views.accounts import first_page
from annotation.views.acting import way_back
from annotation.views.routing import Routes

PER_PAGE = 25
routes = Routes(access.member_of)


@routes.form("inbox/", "inbox")
@never_cache
def messages(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        inbox.confirm(member, request.POST.getlist("key"))
        return redirect(way_back(request) or request.path)
    own = inbox.own_flags(member).select_related(
        "assignment__member__campaign", "assignment__task__document", "assignment__task__correction"
    )
    page = Paginator(own, PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "member": member,
        "unread": inbox.unread(member),
        "notices": inbox.read_notices(member).reverse(),
        "page": page,
        "flags": [(flag, inbox.quote_of(flag.assignment)) for flag in page],
        "first_page": first_page(member),
    }
    return render(request, "messaging/inbox.html", context)
