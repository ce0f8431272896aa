"""A campaign's settings. A PATCH changes only the fields that it names."""

from functools import partial

from annotation.accounts import access
from annotation.api.calls import Call, filled, values_of
from annotation.api.routing import Routes
from annotation.api.shapes import about, optional
from annotation.models import Campaign, Member
from annotation.setup import model_choices, settings

routes = Routes("Settings")
LEAD = access.campaign_led_by


class Settings:
    form = settings.SettingsForm
    overlap: int = optional("Annotators per task.")


class Choices:
    """Each maps what to send to its label."""

    generators: dict[str, str]
    selectors: dict[str, str]
    writers: dict[str, str] = about("For a system's `model`, and for `draft_model`.")
    metrics: dict[str, str]


@routes.get("choices/", Choices)
def list_choices(call: Call) -> object:
    """See the models and metrics that this site offers you."""
    if not access.memberships(call.person).filter(role=Member.Role.LEAD).exists():
        access.creator(call.person)
    return {
        "generators": {name: offer.label for name, offer in model_choices.offered().items()},
        "selectors": {
            name: one[0] for name, one in model_choices.selectors_for(call.person).items()
        },
        "writers": {name: offer.label for name, offer in model_choices.text_models().items()},
        "metrics": model_choices.metrics(),
    }


@routes.get("settings/", Settings, gate=LEAD)
def read_settings(call: Call, campaign: Campaign) -> object:
    """Read the settings that every campaign has."""
    return values_of(settings.SettingsForm(None, campaign=campaign))


@routes.patch("settings/", Settings, gate=LEAD, body=Settings)
def change_settings(call: Call, campaign: Campaign) -> object:
    """Change some of them."""
    form = filled(partial(settings.SettingsForm, campaign=campaign), call.body)
    settings.change(campaign, form.changes(), by=call.person)
    campaign.refresh_from_db()
    return read_settings(call, campaign)
