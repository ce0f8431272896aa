"""A campaign's settings. A PATCH changes only the fields that it names."""

from functools import partial
from typing import Any

from annotation.accounts import access
from annotation.api.calls import Call, filled, values_of
from annotation.api.routing import Routes, lead_of
from annotation.api.shapes import about, optional
from annotation.kinds.rating.forms import MetricForm
from annotation.kinds.translation import setup
from annotation.models import Campaign, Member
from annotation.setup import model_choices as generators
from annotation.setup import settings

routes = Routes("Settings")
LEAD, TRANSLATION = access.campaign_led_by, lead_of("translation")


class Settings:
    form = settings.SettingsForm
    overlap: int = optional("Annotators per task.")


class TranslationSettings:
    form = setup.SetupForm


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
    metric: Any = MetricForm().fields["metric"]
    return {
        "generators": {name: offer.label for name, offer in generators.offered().items()},
        "selectors": {name: one[0] for name, one in generators.selectors_for(call.person).items()},
        "writers": {name: offer.label for name, offer in generators.writers().items()},
        "metrics": dict(metric.choices),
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


@routes.get("settings/translation/", TranslationSettings, gate=TRANSLATION)
def read_translation_settings(call: Call, campaign: Campaign) -> object:
    """Read a translation campaign's own settings."""
    return values_of(setup.SetupForm(None, initial=setup.current(campaign)))


@routes.patch(
    "settings/translation/", TranslationSettings, gate=TRANSLATION, body=TranslationSettings
)
def change_translation_settings(call: Call, campaign: Campaign) -> object:
    """Change some of them."""
    form = filled(partial(setup.SetupForm, initial=setup.current(campaign)), call.body)
    setup.save(campaign, form.cleaned_data, by=call.person)
    return read_translation_settings(call, campaign)
