"""The forms on which a lead answers a task's questions: as gold, or to adjudicate."""

from collections.abc import Mapping
from typing import Any

from django import forms

from annotation import kinds
from annotation.models import Task
from annotation.quality.gold import Answers
from annotation.questions import answer_tables, tallies
from annotation.setup.shared_forms import SharedForm

MAX_NOTE_LENGTH = 2000
Votes = Mapping[tuple[int, str], tallies.Tally]  # by candidate and question


class Sheet(SharedForm):
    """Any answer may be left blank."""

    blank_label = ""

    def __init__(self, data: Any, task: Task, answers: Answers, **initial: Any) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        self.candidates = task.distinct_candidates
        self.questions = kinds.of(task.campaign).questions
        for candidate in self.candidates:
            for question in self.questions:
                self.fields[f"{question.field}-{candidate.pk}"] = forms.TypedChoiceField(
                    label=question.label,
                    choices=[*question.choices, ("", self.blank_label)],
                    initial=answers.get((candidate.pk, question.field), ""),
                    coerce=int,
                    empty_value=None,
                    required=False,
                    widget=forms.RadioSelect,
                )

    def answers(self) -> Answers:
        return {
            (candidate.pk, question.field): value
            for candidate in self.candidates
            for question in self.questions
            if (value := self.cleaned_data[f"{question.field}-{candidate.pk}"]) is not None
        }

    def rows(self, votes: Votes) -> list[dict[str, Any]]:
        return [
            {
                "candidate": candidate,
                "cells": [
                    (self[f"{q.field}-{candidate.pk}"], votes.get((candidate.pk, q.field)))
                    for q in self.questions
                ],
            }
            for candidate in self.candidates
        ]


class GoldSheet(Sheet):
    blank_label = "Unscored"
    use = forms.ChoiceField(label="Use it as", choices=Task.GoldUse, widget=forms.RadioSelect)

    def __init__(self, data: Any, task: Task, answers: Answers) -> None:
        super().__init__(data, task, answers, use=task.gold_use)
        reasons = dict(task.gold_reasons.values_list("candidate", "text"))
        for candidate in self.candidates:
            self.fields[f"reason-{candidate.pk}"] = forms.CharField(
                initial=reasons.get(candidate.pk),
                max_length=MAX_NOTE_LENGTH,
                required=False,
                widget=forms.TextInput(
                    {"placeholder": "Reason", "aria-label": f"Reason for: {candidate.text}"}
                ),
            )

    def clean(self) -> None:
        # Until it is gold, the draft follows the votes, and the lead vouches for what they saw.
        if self.initial["use"]:
            super().clean()

    def reasons(self) -> dict[int, str]:
        return {c.pk: self.cleaned_data[f"reason-{c.pk}"] for c in self.candidates}

    def rows(self, votes: Votes) -> list[dict[str, Any]]:
        return [r | {"reason": self[f"reason-{r['candidate'].pk}"]} for r in super().rows(votes)]


class AdjudicationSheet(Sheet):
    blank_label = "Leave"
    note = forms.CharField(
        max_length=MAX_NOTE_LENGTH, required=False, widget=forms.Textarea({"rows": 2})
    )


def votes_on(task: Task) -> Votes:
    """Those that count, or for gold all that people gave who are not excluded."""
    campaign = task.campaign
    answers = answer_tables.answers(
        campaign, task=task, member__status__in=["active", "anonymised"]
    )
    counts = tallies.tally(campaign, answers if task.gold_use else answers[answers["counted"]])
    rows = counts.reset_index().itertuples(index=False)
    return {(pk, question): tallies.of(campaign, own) for _, pk, question, *own in rows}


def leading_answers(votes: Votes) -> dict[tuple[int, str], int]:
    """What most have said so far, as a draft of gold answers."""
    verdicts = {key: tally.verdict(needed=1) for key, tally in votes.items()}
    return {key: verdict for key, verdict in verdicts.items() if verdict is not None}
