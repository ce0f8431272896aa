"""The forms on which a lead answers a task's questions: as gold, or to adjudicate."""

from collections.abc import Mapping
from typing import Any

from django import forms

from annotation import frames, kinds
from annotation.models import Task
from annotation.quality.gold import Answers
from annotation.quality.tallies import tally
from annotation.shared_forms import SharedForm
from annotation.stats.votes import majority

MAX_NOTE_LENGTH = 2000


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

    def rows(self, votes: Mapping[tuple[int, str], tuple[int, int]]) -> list[dict[str, Any]]:
        return [
            {
                "candidate": candidate,
                "cells": [
                    _cell(self[f"{q.field}-{candidate.pk}"], votes.get((candidate.pk, q.field)))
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

    def rows(self, votes: Mapping[tuple[int, str], tuple[int, int]]) -> list[dict[str, Any]]:
        return [r | {"reason": self[f"reason-{r['candidate'].pk}"]} for r in super().rows(votes)]


class AdjudicationSheet(Sheet):
    blank_label = "Leave"
    note = forms.CharField(
        max_length=MAX_NOTE_LENGTH, required=False, widget=forms.Textarea({"rows": 2})
    )


def votes_on(task: Task) -> dict[tuple[int, str], tuple[int, int]]:
    """Yes and no votes: those that count, or for gold all that people gave who are not excluded."""
    answers = frames.answers(task.campaign, task=task, member__status__in=["active", "anonymised"])
    counts = tally(task.campaign, answers if task.gold_use else answers[answers["counted"]])
    rows = counts.reset_index().itertuples(index=False)
    return {(candidate, question): (yes, no) for _, candidate, question, yes, no in rows}


def leading_answers(votes: Mapping[tuple[int, str], tuple[int, int]]) -> dict[tuple[int, str], int]:
    """What most have said so far, as a draft of gold answers."""
    verdicts = {key: majority(*counts, needed=1) for key, counts in votes.items()}
    return {key: int(verdict) for key, verdict in verdicts.items() if verdict is not None}


def _cell(field: forms.BoundField, votes: tuple[int, int] | None) -> dict[str, Any]:
    yes, no = votes or (0, 0)
    return {"field": field, "yes": yes, "no": no, "is_close": yes and no and abs(yes - no) <= 1}
