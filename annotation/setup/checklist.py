"""What a lead does between creating a draft and launching it."""

from dataclasses import dataclass

from django.template.defaultfilters import capfirst, pluralize

from annotation import kinds
from annotation.kinds.rating import setup
from annotation.models import Campaign, Member, Task
from annotation.setup import guidelines


@dataclass(frozen=True)
class Step:
    label: str
    route: str
    state: str
    is_done: bool | None  # None for an optional step that has not been taken


def steps(campaign: Campaign) -> list[Step]:
    gold = [_gold(campaign)] if kinds.of(campaign).questions else []
    return [
        _systems(campaign) if campaign.kind == "rating" else _documents(campaign),
        _guidelines(campaign),
        *gold,
        _people(campaign),
        Step("Try the task", "try", "See what annotators will see. Nothing is stored.", None),
    ]


def _documents(campaign: Campaign) -> Step:
    ready = campaign.study_tasks.count()
    state = (
        f"{ready:,} task{pluralize(ready, ' is,s are')} ready." if ready else "No task is ready."
    )
    if kinds.of(campaign).is_preparing(campaign):
        state += " Each document becomes one as a worker gets to it, also after the launch."
    return Step("Documents", "documents", state, ready > 0)


def _systems(campaign: Campaign) -> Step:
    obstacle = setup.obstacle(campaign)
    state = capfirst(obstacle or setup.describe(campaign))
    return Step("Systems", "systems", f"{state}.", not obstacle)


def _guidelines(campaign: Campaign) -> Step:
    if guidelines.current(campaign).text == guidelines.default(campaign.kind):
        return Step("Guidelines", "guidelines", "The default ones. Fit them to your texts.", None)
    return Step("Guidelines", "guidelines", f"Version {campaign.guideline_version}.", True)


def _gold(campaign: Campaign) -> Step:
    if count := campaign.tasks.filter(gold_use__in=Task.GoldUse).count():
        return Step("Gold", "gold", f"{count:,} gold task{pluralize(count)}.", True)
    state = "Tasks with known answers make worked examples, an entry quiz and hidden checks."
    return Step("Gold", "gold", state, None)


def _people(campaign: Campaign) -> Step:
    active = campaign.members.filter(role=Member.Role.ANNOTATOR, status=Member.Status.ACTIVE)
    count = active.exclude(origin=Member.Origin.IMPORTED).count()
    state = (
        f"{count:,} annotator{pluralize(count, ' has,s have')} joined, "
        f"and each task needs {campaign.overlap}. More can join after the launch."
    )
    return Step("People", "people", state, count >= campaign.overlap)
