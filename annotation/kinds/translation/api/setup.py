"""A translation campaign's own settings, and the preparing of its tasks."""

from functools import partial
from typing import Any

from annotation.accounts import access
from annotation.api.calls import Call, filled, values_of
from annotation.api.common import Done, EndpointQuery, JobShape, estimate_reply
from annotation.api.routing import Routes
from annotation.api.shapes import about
from annotation.kinds.translation import preparation, setup
from annotation.kinds.translation.machine_translation import endpoint
from annotation.kinds.translation.machine_translation.backlog import backlog_of
from annotation.models import Campaign

routes = Routes("Settings", access.lead_of("translation"))
document_routes = Routes("Documents", access.lead_of("translation"))


class MachineDrafts:
    wanted: int
    ready: int
    without_draft: int = about("Open chats for which the model gave nothing usable.")
    failure: str
    is_mostly_english: bool
    sample: list[list[str]] = about("Pairs of a box's English and its draft.")


class Progress:
    preparation: JobShape | None = about("The unfinished job that makes translation tasks.")
    machine_drafts: MachineDrafts | None


class TranslationSettings:
    form = setup.SetupForm


@routes.get("settings/translation/", TranslationSettings)
def read_translation_settings(call: Call, campaign: Campaign) -> object:
    """Read a translation campaign's own settings."""
    return values_of(setup.SetupForm(None, campaign=campaign, person=call.person))


@routes.patch("settings/translation/", TranslationSettings, body=TranslationSettings)
def change_translation_settings(call: Call, campaign: Campaign) -> object:
    """Change some of them."""
    make = partial(setup.SetupForm, campaign=campaign, person=call.person)
    form = filled(make, call.body)
    setup.save(campaign, form.cleaned_data, by=call.person)
    return read_translation_settings(call, campaign)


@routes.get("settings/translation/estimate/", Done, query=EndpointQuery)
def estimate_drafts(call: Call, campaign: Campaign) -> object:
    """See what an endpoint would take to draft every untranslated chat. Nothing is sent."""
    return estimate_reply(endpoint.estimate(campaign, call.query["model"]))


@document_routes.post("preparation/cancel/")
def cancel_preparation(call: Call, campaign: Campaign) -> None:
    """Stop making translation tasks."""
    preparation.cancel(campaign)


@document_routes.post("preparation/retry/")
def retry_preparation(call: Call, campaign: Campaign) -> None:
    """Carry on making translation tasks."""
    preparation.retry(campaign)


def progress(campaign: Campaign) -> dict[str, Any]:
    backlog = backlog_of(campaign)
    return {
        "preparation": preparation.unfinished_job(campaign),
        "machine_drafts": backlog
        and {
            "wanted": len(backlog.wanted),
            "ready": backlog.ready,
            "without_draft": backlog.without_draft,
            "failure": backlog.failure,
            "is_mostly_english": backlog.is_mostly_english,
            "sample": backlog.sample,
        },
    }
