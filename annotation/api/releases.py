"""Make, download and delete a campaign's releases."""

from datetime import datetime
from typing import Literal

from django.shortcuts import get_object_or_404

from annotation.accounts import access
from annotation.api.calls import Call, filled, page_of
from annotation.api.routing import Download, Routes
from annotation.api.shapes import about
from annotation.models import Campaign
from annotation.releases import making
from annotation.releases.choices import ReleaseForm

routes = Routes("Releases", access.campaign_led_by)


class NewRelease:
    form = ReleaseForm
    name: str


class ReleaseChoices:
    title: str
    ids_only: bool
    license: str
    description: str
    seed: int
    shares: list[float] = about("Of train, validation and test.")


class ReleaseShape:
    id: int
    name: str
    choices: ReleaseChoices
    state: Literal["queued", "running", "ready", "failed"]
    failure: str
    asked_at: datetime
    made_at: datetime | None
    size: int = about("Of the zip, in bytes.")
    sha256: str = about("Of the zip.")
    notes: list[str] = about("What to look at before publishing it.")


@routes.get("releases/", page_of(ReleaseShape))
def list_releases(call: Call, campaign: Campaign) -> object:
    """List the releases, newest first."""
    return call.page(making.of(campaign))


@routes.post("releases/", ReleaseShape, body=NewRelease, status=201)
def ask_for_release(call: Call, campaign: Campaign) -> object:
    """Have a worker freeze the campaign as it stands."""
    form = filled(ReleaseForm, call.body)
    return making.ask(campaign, form.cleaned_data["name"], form.choices(), by=call.person)


@routes.get("releases/<int:pk>/", ReleaseShape)
def read_release(call: Call, campaign: Campaign, pk: int) -> object:
    """See whether it is ready."""
    return get_object_or_404(making.of(campaign), pk=pk)


@routes.delete("releases/<int:pk>/")
def delete_release(call: Call, campaign: Campaign, pk: int) -> None:
    """Delete it from this site. If it was made, its name cannot be used again."""
    making.delete(get_object_or_404(campaign.releases, pk=pk), by=call.person)


@routes.get("releases/<int:pk>.zip", Download)
def download_release(call: Call, campaign: Campaign, pk: int) -> object:
    """Download a release that is ready."""
    return making.download(get_object_or_404(campaign.releases, pk=pk))
