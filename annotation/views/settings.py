"""Where a lead changes a campaign's settings."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotation import kinds
from annotation.accounts import access
from annotation.setup import settings
from annotation.views import kind_pages
from annotation.views.acting import actor, as_sentence
from corpora.errors import Refusal


@login_required
@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    data = request.POST if request.method == "POST" else None
    form = settings.SettingsForm(data, campaign=campaign)
    of_kind = kinds.of(campaign).settings_form(campaign, data)
    if form.is_valid() and (of_kind is None or of_kind.is_valid()):
        try:
            settings.change(campaign, form.changes(), by=actor(request))
        except Refusal as refusal:
            form.add_error("overlap", as_sentence(refusal))
        else:
            if of_kind:
                kinds.of(campaign).save_settings(campaign, of_kind.cleaned_data, by=actor(request))
            messages.success(request, "Saved.")
            return redirect("settings", slug)
    context = {"campaign": campaign, "form": form, "kind_form": of_kind}
    context |= kind_pages.of(campaign).context(campaign)
    return render(request, "setup/settings.html", context, status=400 if form.is_bound else 200)


urlpatterns = [path("settings/", edit, name="settings")]
