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
    writers: dict[str, str] = about("For a system's `model`.")
    translators: dict[str, str] = about("For `draft_model`.")
    text_bases: dict[str, str] = about("To train a summariser or a translator from.")
    encoder_bases: dict[str, str] = about("To train a generator or a selector from.")
    metrics: dict[str, str]


@routes.get("choices/", Choices)
def list_choices(call: Call) -> object:
    """See the models and metrics that this site offers you."""
    if not access.memberships(call.person).filter(role=Member.Role.LEAD).exists():
        access.creator(call.person)
    offers = {
        "generators": model_choices.offered(call.person) | model_choices.endpoints(),
        "writers": model_choices.summarisers(call.person) | model_choices.endpoints(),
        "translators": model_choices.translators(call.person) | model_choices.endpoints(),
        "text_bases": model_choices.text_bases(),
        "encoder_bases": model_choices.encoder_bases(),
    }
    return {
        **{use: {name: one.label for name, one in own.items()} for use, own in offers.items()},
        "selectors": {
            name: one[0] for name, one in model_choices.selectors_for(call.person).items()
        },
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
