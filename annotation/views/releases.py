"""Make, download and delete a campaign's releases."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.accounts import access
from annotation.accounts.erasure.fingerprints import Fingerprints
from annotation.models import Campaign
from annotation.releases import making
from annotation.releases.choices import ReleaseForm
from annotation.releases.publication import by_kind
from annotation.stats import splits
from annotation.training import splitting
from annotation.views.acting import actor, as_sentence
from annotation.views.live import render_live
from annotation.views.routing import Routes
from corpora.errors import Refusal

routes = Routes(access.campaign_led_by)


@routes.form("releases/", "releases")
def listing(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    releases = list(making.of(campaign))
    form = ReleaseForm(request.POST if request.method == "POST" else None)
    split = splitting.of(campaign)
    form.initial = {"split": splits.format_shares(split.shares), "seed": split.seed}
    if releases:
        last = releases[0].choices
        form.initial = last | {"split": splits.format_shares(last["shares"])}
        # These fields are not redacted, and may credit someone who has since been erased.
        erased = Fingerprints(campaign)
        for name in ("title", "description"):
            form.initial[name] = erased.withheld_from(last.get(name, ""))
    if form.is_valid():
        try:
            making.ask(campaign, form.cleaned_data["name"], form.choices(), by=actor(request))
            return redirect("releases", campaign.slug)
        except Refusal as refusal:
            form.add_error("name", as_sentence(refusal))
    context = {"releases": releases, "form": form}
    context["obstacle"] = making.obstacle(campaign)
    if publication := by_kind().get(campaign.kind):
        context["notes"] = publication.notes(campaign)
    page = render_live(request, "releases/releases.html", "releases/list.html", context)
    page.status_code = 400 if form.errors else 200
    return page


@routes.get("releases/<int:pk>.zip", "download-release")
def download(request: HttpRequest, campaign: Campaign, pk: int) -> StreamingHttpResponse:
    made = campaign.releases.exclude(made_at=None)
    return making.download(get_object_or_404(made, pk=pk))


@routes.post("releases/<int:pk>/delete/", "delete-release")
def delete(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    release = get_object_or_404(campaign.releases, pk=pk)
    making.delete(release, by=actor(request))
    messages.success(request, f"The release {release.name} is deleted.")
    return redirect("releases", campaign.slug)
