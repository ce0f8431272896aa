"""The buttons that launch, pause, close and archive a campaign."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.accounts import access
from annotation.setup import lifecycle
from annotation.views.acting import actor, reporting


@login_required
@require_POST
def change_state(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    name = request.POST.get("move", "")
    if not (move := lifecycle.MOVES.get(name)):
        return HttpResponseBadRequest(f"The move must be one of: {', '.join(lifecycle.MOVES)}.")
    with reporting(request, f"{move.done}. {move.effect}"):
        lifecycle.move(campaign, name, by=actor(request))
    return redirect("overview", slug)


@login_required
def ask_before_closing(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    if "close" not in lifecycle.possible_moves(campaign):
        return redirect("overview", slug)
    context = {"campaign": campaign, **lifecycle.unfinished(campaign)}
    return render(request, "setup/close.html", context)


urlpatterns = [
    path("state/", change_state, name="change-state"),
    path("close/", ask_before_closing, name="close"),
]
