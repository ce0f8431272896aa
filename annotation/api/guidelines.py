"""The guidelines, and their earlier versions."""

from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404

from annotation.accounts import access
from annotation.api.calls import Call, page_of
from annotation.api.routing import Routes
from annotation.api.shapes import about
from annotation.models import Campaign
from annotation.questions.definitions import written
from annotation.setup import guidelines, questions

routes = Routes("Settings", access.campaign_led_by)


class Guidelines:
    number: int
    text: str = about("Markdown.")


class GuidelinesVersion(Guidelines):
    author: str | None
    created_at: datetime
    answers: int = about("How many were given under it.")
    questions: list[dict[str, Any]] = about("As they were worded in it, in the form of a file's.")
    hide_source: bool


class NewGuidelines:
    text: str = about("Markdown.")
    based_on: int | None = about(
        "The version edited. If another text is in force: 409.", default=None
    )


@routes.get("guidelines/", Guidelines)
def read_guidelines(call: Call, campaign: Campaign) -> object:
    """Read the guidelines in force."""
    return guidelines.current(campaign)


@routes.put("guidelines/", Guidelines, body=NewGuidelines)
def revise_guidelines(call: Call, campaign: Campaign) -> object:
    """Put a text in force. If it differs, it is a new version."""
    guidelines.revise(campaign, by=call.person, **call.body)
    return guidelines.current(campaign)


@routes.get("guidelines/versions/", page_of(GuidelinesVersion))
def list_guidelines_versions(call: Call, campaign: Campaign) -> object:
    """List the versions, newest first."""
    return call.page(
        [
            vars(one) | {"author": one.author, "answers": n} | written(questions.of(one))
            for one, n in guidelines.history(campaign)
        ]
    )


@routes.get("guidelines/versions/<int:number>/", Guidelines)
def read_guidelines_version(call: Call, campaign: Campaign, number: int) -> object:
    """Read one version."""
    return get_object_or_404(campaign.guidelines, number=number)
