"""Where a lead changes a campaign's settings."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation import kinds
from annotation.accounts import access
from annotation.models import Campaign
from annotation.setup import settings
from annotation.views import kind_pages
from annotation.views.acting import actor, as_sentence, reporting
from annotation.views.routing import Routes
from corpora.errors import Refusal

routes = Routes(access.campaign_led_by)


@routes.form("settings/", "settings")
def edit(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = settings.SettingsForm(data, campaign=campaign)
    of_kind = kinds.of(campaign).settings_form(campaign, data, actor(request))
    if form.is_valid() and (of_kind is None or of_kind.is_valid()):
        try:
            settings.change(campaign, form.changes(), by=actor(request))
        except Refusal as refusal:
            form.add_error("overlap", as_sentence(refusal))
        else:
            with reporting(request):  # what the form allowed may have changed since
                if of_kind:
                    own = of_kind.cleaned_data
                    kinds.of(campaign).save_settings(campaign, own, by=actor(request))
                messages.success(request, "Saved.")
            return redirect("settings", campaign.slug)
    context = {"form": form, "kind_form": of_kind}
    context |= kind_pages.of(campaign).context(campaign)
    return render(request, "setup/settings.html", context, status=400 if form.is_bound else 200)
