"""The forms on which a lead answers a task's questions: as gold, or to adjudicate."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django import forms

from annotation.models import Task
from annotation.quality.gold import Answers
from annotation.questions import answer_store, tallies
from annotation.questions.votes import by_task
from annotation.setup.shared_forms import SharedForm

MAX_NOTE_LENGTH = 2000
MAX_BUTTONS = 11
NOT_AN_ANSWER = re.compile(r"use|note|reason-[0-9]+")
Votes = Mapping[tuple[int, str], tallies.Tally]  # by candidate and criterion


class AnswerForm(SharedForm):
    """Any answer may be left blank."""

    blank_label = ""

    def __init__(self, data: Any, task: Task, answers: Answers, **initial: Any) -> None:
        # An option is sent as its place in the list, so on an older page it may mean another.
        asked = str(task.campaign.questions_version)
        self.is_stale = data is not None and data.get("questions_version", asked) != asked
        if self.is_stale:
            data = {name: data[name] for name in data if NOT_AN_ANSWER.fullmatch(name)}
        super().__init__(data, initial=initial, label_suffix="")
        self.task, self.candidates = task, task.distinct_candidates
        self.criteria = task.campaign.criteria
        for candidate in self.candidates:
            for criterion in self.criteria:
                self.fields[f"{criterion.field}-{candidate.pk}"] = forms.TypedChoiceField(
                    label=criterion.label,
                    choices=[*criterion.choices, ("", self.blank_label)],
                    initial=answers.get((candidate.pk, criterion.field), ""),
                    coerce=int,
                    empty_value=None,
                    required=False,
                    widget=forms.Select
                    if len(criterion.scale) > MAX_BUTTONS
                    else forms.RadioSelect,
                )

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_stale:
            self.add_error(None, "The questions changed while this page was open. Answer again.")

    @cached_property
    def names(self) -> dict[int, str]:
        """Of those who were given the task, by member."""
        given = self.task.assignments.select_related("member__person")
        return {assignment.member_id: assignment.member.name for assignment in given}

    def answers(self) -> Answers:
        return {
            (candidate.pk, criterion.field): value
            for candidate in self.candidates
            for criterion in self.criteria
            if (value := self.cleaned_data[f"{criterion.field}-{candidate.pk}"]) is not None
        }

    def rows(self, votes: Votes) -> list[dict[str, Any]]:
        [(_, judged)] = by_task(self.task.campaign, [self.task])
        by_id = {one.candidate.pk: one for one in judged}
        return [
            {
                "candidate": candidate,
                "judged": by_id[candidate.pk],
                "cells": [
                    (self[f"{q.field}-{candidate.pk}"], votes.get((candidate.pk, q.field)))
                    for q in self.criteria
                ],
            }
            for candidate in self.candidates
        ]


class GoldForm(AnswerForm):
    blank_label = "Unscored"
    use = forms.ChoiceField(label="Use it as", choices=Task.GoldUse, widget=forms.RadioSelect)

    def __init__(self, data: Any, task: Task, answers: Answers) -> None:
        super().__init__(data, task, answers, use=task.gold_use)
        reasons = dict(task.gold_reasons.values_list("candidate", "text"))
        for candidate in self.candidates:
            about = "this pair" if task.pair else candidate.text
            self.fields[f"reason-{candidate.pk}"] = forms.CharField(
                initial=reasons.get(candidate.pk),
                max_length=MAX_NOTE_LENGTH,
                required=False,
                widget=forms.TextInput(
                    {"placeholder": "Reason", "aria-label": f"Reason for: {about}"}
                ),
            )

    def clean(self) -> None:
        # Before it is gold its initial answers follow the votes, so a change is no conflict.
        if self.initial["use"]:
            super().clean()

    def reasons(self) -> dict[int, str]:
        return {c.pk: self.cleaned_data[f"reason-{c.pk}"] for c in self.candidates}

    def rows(self, votes: Votes) -> list[dict[str, Any]]:
        return [r | {"reason": self[f"reason-{r['candidate'].pk}"]} for r in super().rows(votes)]


class AdjudicationForm(AnswerForm):
    blank_label = "Leave"
    note = forms.CharField(
        max_length=MAX_NOTE_LENGTH, required=False, widget=forms.Textarea({"rows": 2})
    )


def votes_on(task: Task) -> Votes:
    """The counted votes. Gold has none, so there it is those of everyone who is not excluded."""
    answers = answer_store.table(
        task.campaign, task=task, member__status__in=["active", "anonymised"]
    )
    kept = answers if task.gold_use else answers[answers["counted"]]
    found = tallies.by_candidate(task.campaign.criteria, kept)
    return {(pk, tally.criterion.field): tally for pk, own in found.items() for tally in own}


def leading_answers(votes: Votes) -> dict[tuple[int, str], int]:
    """The verdicts so far, from which gold answers start."""
    verdicts = {key: tally.verdict(needed=1) for key, tally in votes.items()}
    return {key: verdict for key, verdict in verdicts.items() if verdict is not None}
