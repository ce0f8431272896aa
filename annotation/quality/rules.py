"""The lead's rules for the quiz and the hidden checks, and what would keep them from working."""

from collections import Counter, defaultdict
from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Count, QuerySet

from annotation import audit
from annotation.models import Campaign, GoldAnswer, Person, Task
from annotation.quality import holds
from annotation.setup.shared_forms import SharedForm

Use = Task.GoldUse
CHANGED = "Changed the gold rules"


class PercentField(forms.IntegerField):
    """Typed as 80, stored as 0.8."""

    def prepare_value(self, value: Any) -> Any:
        return round(100 * value) if isinstance(value, float) else value

    def clean(self, value: Any) -> float | None:
        percent = super().clean(value)
        return None if percent is None else percent / 100


class RulesForm(SharedForm):
    quiz_pass_share = PercentField(
        label="Pass mark of the quiz, in %",
        min_value=0,
        max_value=100,
        help_text="The share of the quiz’s gold answers that a newcomer must match.",
    )
    check_rate = PercentField(
        label="Hidden checks, in % of tasks",
        min_value=0,
        max_value=50,
        help_text="At 10, one of every ten tasks is a check, until the person has met them all.",
    )
    pause_below = PercentField(
        label="Pause anyone below, in %",
        required=False,
        min_value=1,
        max_value=100,
        help_text="Their accuracy on hidden checks. Leave it empty to pause nobody.",
    )
    pause_after = forms.IntegerField(
        label="But only after this many checks",
        min_value=1,
        max_value=100,
        help_text="So that one slip pauses nobody.",
    )


def current(campaign: Campaign) -> dict[str, Any]:
    return {name: getattr(campaign, name) for name in RulesForm.base_fields}


def save(campaign: Campaign, values: dict[str, Any], *, by: Person | None) -> None:
    if values == current(campaign):
        return
    with transaction.atomic():
        Campaign.objects.filter(pk=campaign.pk).update(**values)
        campaign.refresh_from_db()
        audit.record(CHANGED, by=by, campaign=campaign, detail=_in_words(campaign))
    holds.apply_gold_rule(campaign)


def warnings(campaign: Campaign) -> list[str]:
    found = []
    for use, name, mark in (
        (Use.QUIZ, "quiz", campaign.quiz_pass_share),
        (Use.CHECK, "hidden checks", campaign.pause_below),
    ):
        answers = GoldAnswer.objects.filter(task__campaign=campaign, task__gold_use=use)
        if mark and (share := _best_constant_score(campaign, answers)) >= mark:
            found.append(
                f"Giving the same answer throughout would score {share:.0%} on "
                f"the {name}, and pass. Add sets with more faults, or raise the mark."
            )
    checks = campaign.tasks.filter(gold_use=Use.CHECK).count()
    if campaign.pause_below is not None and checks < campaign.pause_after:
        found.append(
            f"Nobody can be paused yet: the rule waits for {campaign.pause_after} hidden checks, "
            f"and the campaign has {checks}."
        )
    return found


def _best_constant_score(campaign: Campaign, gold: QuerySet[GoldAnswer]) -> float:
    """The most that someone scores who gives one answer to all questions with the same scale."""
    questions = {question.field: question for question in campaign.criteria}
    counts = gold.values_list("question", "value").annotate(Count("pk"))
    right: defaultdict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
    for field, value, count in counts:
        question = questions[field]
        for given in question.scale:
            right[tuple(question.scale)][given] += count * question.agree(given, value)
    total = sum(count for _, _, count in counts)
    return sum(max(own.values()) for own in right.values()) / max(total, 1)


def _in_words(campaign: Campaign) -> str:
    pause = "no pausing"
    if campaign.pause_below is not None:
        pause = f"pause below {campaign.pause_below:.0%} after {campaign.pause_after} checks"
    return f"Pass mark {campaign.quiz_pass_share:.0%}; checks {campaign.check_rate:.0%}; {pause}."
