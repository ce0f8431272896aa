import random
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from annotation.kinds.base import Kind
from annotation.kinds.questionnaire import candidate_tasks
from annotation.kinds.questionnaire.grid import Answers, Grid
from annotation.models import Assignment, Campaign, Member, Revision, Task
from annotation.quality import scores
from annotation.questions.types import Question
from annotation.questions.votes import Questionnaire, first_with_each_text
from corpora.errors import Refusal
from generation.signals import sets_ready


class QuestionnaireKind(Kind):
    """Shows a task's distinct candidates, shuffled, and takes every question's answer on each."""

    questionnaire: Questionnaire

    @property
    def questions(self) -> Sequence[Question]:
        return self.questionnaire.questions

    @property
    def answer_rows(self) -> QuerySet[Any]:
        return self.questionnaire.rows

    @property
    def fields(self) -> Grid:
        return Grid(self.questionnaire)

    def connect_signals(self) -> None:
        sets_ready.connect(candidate_tasks.add_ready)

    def add_tasks(self, campaign: Campaign) -> None:
        candidate_tasks.add_missing(campaign)

    def is_preparing(self, campaign: Campaign) -> bool:
        return candidate_tasks.are_coming(campaign)

    def present(self, assignment: Assignment) -> dict[str, object]:
        task = assignment.task
        return {**_source(task), "candidates": in_order(task, assignment.shown_ids)}

    def preview(self, task: Task, texts: Sequence[str]) -> dict[str, object]:
        return {**_source(task), "candidates": self.shuffled(task)}

    def parts(self, task: Task) -> list[int]:
        return list(first_with_each_text(task.candidate_texts.items()).values())

    def shuffled(self, task: Task) -> list[dict[str, object]]:
        parts = self.parts(task)
        return in_order(task, {pk: pk for pk in random.sample(parts, len(parts))})

    def clean(
        self, assignment: Assignment, payload: Mapping[str, object], *, by_alias: bool
    ) -> Answers:
        form = self._serializer(data=payload)
        form.is_valid(raise_exception=True)
        answers: Answers = form.validated_data["answers"]
        given = Counter(answer["candidate"] for answer in answers)
        own_ids = {alias if by_alias else pk: pk for pk, alias in assignment.shown_ids.items()}
        shown = Counter(own_ids.keys())
        if missing := shown - given:
            raise Refusal(f"These candidates have no answers: {sorted(missing)}.")
        if surplus := given - shown:
            raise Refusal(f"These candidates are repeated or not in this task: {sorted(surplus)}.")
        return _renamed(answers, own_ids)

    def store(self, revision: Revision, answers: Answers) -> None:
        self.answer_rows.bulk_create(
            self.questionnaire.model(
                revision=revision,
                candidate_id=answer["candidate"],
                **{field: answer[field] for field in self.questionnaire.fields},
            )
            for answer in answers
        )

    def stored(self, assignment: Assignment, *, by_alias: bool = False) -> Answers:
        answers = self.fields.answers(assignment)
        return _renamed(answers, assignment.shown_ids) if by_alias else answers

    def gold_score(self, member: Member, use: str) -> scores.Score:
        is_quiz = use == Task.GoldUse.QUIZ
        return scores.quiz_score(member) if is_quiz else scores.recent_check_score(member)

    @cached_property
    def _serializer(self) -> type[serializers.Serializer[Any]]:
        fields = {question.field: _field(question) for question in self.questions}
        fields["candidate"] = serializers.IntegerField()
        answer = type("AnswerSerializer", (serializers.Serializer,), fields)
        return type("AnswersSerializer", (serializers.Serializer,), {"answers": answer(many=True)})


def in_order(task: Task, shown_ids: Mapping[int, int]) -> list[dict[str, object]]:
    return [{"id": shown, "text": task.candidate_texts[pk]} for pk, shown in shown_ids.items()]


def _source(task: Task) -> dict[str, object]:
    if not task.document.is_chat:
        return {"source": task.source}
    return {"turns": [{"speaker": speaker, "text": text} for speaker, text in task.turns]}


def _renamed(answers: Answers, ids: Mapping[int, int]) -> Answers:
    """Sorted by the new ids, since the old order would tell which system wrote which."""
    renamed = [answer | {"candidate": ids[answer["candidate"]]} for answer in answers]
    return sorted(renamed, key=lambda answer: answer["candidate"])


def _field(question: Question) -> Any:
    if question.is_yes_or_no:
        return serializers.BooleanField()
    return serializers.IntegerField(min_value=question.scale[0], max_value=question.scale[-1])
