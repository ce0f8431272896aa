"""A lead tries the task on the annotators' own page. Its answers never leave the browser."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from annotation.accounts import access
from annotation.views.work import render_workbench


@never_cache
@login_required
@require_safe
@ensure_csrf_cookie
def page(request: HttpRequest, slug: str) -> HttpResponse:
    access.campaign_led_by(request.user, slug)
    return render_workbench(request, access.member_of(request.user, slug), is_preview=True)


urlpatterns = [path("try/", page, name="try")]
