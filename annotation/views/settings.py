"""Where a lead changes a campaign's settings."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotation.accounts import access
from annotation.kinds.translation import setup as translation
from annotation.kinds.translation.machine_translation.backlog import backlog_of
from annotation.setup import settings
from annotation.views.acting import actor, as_sentence
from corpora.errors import Refusal


@login_required
@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    data = request.POST if request.method == "POST" else None
    form, of_kind = settings.SettingsForm(data, campaign=campaign), None
    if campaign.kind == "translation":
        of_kind = translation.SetupForm(data, initial=translation.current(campaign))
    if form.is_valid() and (of_kind is None or of_kind.is_valid()):
        try:
            settings.change(campaign, form.changes(), by=actor(request))
        except Refusal as refusal:
            form.add_error("overlap", as_sentence(refusal))
        else:
            if of_kind:
                translation.save(campaign, of_kind.cleaned_data, by=actor(request))
            messages.success(request, "Saved.")
            return redirect("settings", slug)
    context = {
        "campaign": campaign,
        "form": form,
        "translation_form": of_kind,
        "backlog": backlog_of(campaign),
    }
    return render(request, "setup/settings.html", context, status=400 if form.is_bound else 200)


urlpatterns = [path("settings/", edit, name="settings")]
