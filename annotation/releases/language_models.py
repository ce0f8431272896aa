"""What a release says of the language models behind endpoints that its campaign used."""

from collections.abc import Iterator, Mapping
from typing import Any

from annotation.models import Campaign
from annotation.releases.folder import FACTS, Facts
from annotation.releases.privacy import Redactor
from annotation.releases.publication import publication_of
from annotation.reports.escaping import markdown
from annotation.reports.prose import counted
from generation.endpoints import uses
from generation.models import EndpointUse

Purpose = EndpointUse.Purpose
# `panch verify` looks for these lines on the card, so a rewording must keep older releases whole.
DID: Mapping[str, str] = {
    Purpose.SYSTEM: "wrote the summaries of the system {name}",
    Purpose.GENERATOR: "wrote the candidates of run {name}",
    Purpose.DRAFTER: "drafted translations for people to edit",
    Purpose.JUDGE: "answered the questions as the judge {name}, apart from people",
}


def records(campaign: Campaign, redactor: Redactor) -> list[dict[str, Any]]:
    """For release.json. Trials, and judges whose answers are gone or out of date, are left out."""
    judges = [one for one in campaign.judges.all() if one.is_current and one.answers.exists()]
    named = publication_of(campaign.kind).endpoint_uses(campaign)
    named |= {one.use: one.name for one in judges}
    return [
        {"used_as": use.purpose, "name": named[use]}
        | redactor.setting(uses.record(use), "a language model’s prompt or settings")
        for use in sorted(named, key=lambda use: use.pk)
        if use.requests
    ]


def on_card(facts: Facts) -> Iterator[str]:
    if not (used := facts.get("language_models")):
        return
    yield "### Where a language model was used"
    yield "\n".join(map(_line, used))
    has_judges = any(one["used_as"] == Purpose.JUDGE for one in used)
    apart = "No table or figure here holds a judge’s answers. " * has_judges
    yield f"{apart}`{FACTS}` has each prompt, with its settings and usage."


def _line(record: Facts) -> str:
    model, served = record["model"], record["served_model"]
    called = model if served in ("", model) else f"{model} (served as {served})"
    did = DID[record["used_as"]].format(name=record["name"])
    return (
        f"- The model {markdown(f'{called} {did}')}, in {counted(record['requests'], 'request')}."
    )
