"""A preference as an annotator gives it, by id or by side, and as it is stored, by candidate."""

from collections.abc import Mapping
from typing import Any

from rest_framework.exceptions import ValidationError

from annotation.kinds.questionnaire.grid import Answers, Grid
from annotation.models import Assignment
from annotation.questions import answer_store, cleaning
from annotation.questions.types import Comment, Preference
from corpora.errors import Refusal
from corpora.formats.preference_columns import SIDES, TIE

PLACES = ("left", "right")


def clean(assignment: Assignment, payload: Mapping[str, object], *, by_alias: bool) -> Answers:
    questions = assignment.member.campaign.questions
    choices = _section(
        payload, "choices", [q.field for q in questions if isinstance(q, Preference)]
    )
    comments = _section(payload, "comments", [q.field for q in questions if isinstance(q, Comment)])
    ids = _ids(assignment, by_alias=by_alias)
    sides = {pk: side for side, pk in ids.items()}
    first, answer = next(iter(assignment.task.candidate_texts)), dict(comments)
    for question in (one for one in questions if isinstance(one, Preference)):
        chosen = choices.get(question.field, "")
        if chosen is not None and (type(chosen) is not int or chosen not in sides):
            listed = " or ".join(map(str, sorted(filter(None, sides))))
            cause = f"It takes the id of the better summary, {listed}, or null for a tie."
            raise ValidationError({"choices": {question.field: [cause]}})
        answer[question.field] = sides[chosen]
    try:
        [cleaned] = cleaning.answers(questions, {"answers": [{**answer, "candidate": first}]})
    except ValidationError as error:
        detail: Any = error.detail
        raise ValidationError({"comments": detail["answers"][0]}) from error
    return {cleaned.pop("candidate"): cleaned}


def as_sent(assignment: Assignment, *, by_alias: bool) -> dict[str, dict[str, Any]] | None:
    """The stored answer, in the form that `clean` takes."""
    ids, questions = _ids(assignment, by_alias=by_alias), assignment.member.campaign.questions
    for values in answer_store.latest(assignment).values():
        chosen = [one.field for one in questions if isinstance(one, Preference)]
        return {
            "choices": {key: ids[values[key]] for key in chosen},
            "comments": {key: value for key, value in values.items() if key not in chosen},
        }
    return None


def _ids(assignment: Assignment, *, by_alias: bool) -> dict[str, int | None]:
    """What a client sends for each stored answer."""
    own = [assignment.shown_ids[pk] if by_alias else pk for pk in assignment.task.candidate_texts]
    return {**dict(zip(SIDES, own, strict=True)), TIE: None}


def _section(payload: Mapping[str, object], name: str, keys: list[str]) -> Mapping[str, Any]:
    given = {} if payload.get(name) is None else payload[name]
    if not isinstance(given, Mapping):
        raise ValidationError({name: ["It takes an object, with a question's key for each."]})
    if unknown := sorted(given.keys() - set(keys)):
        known = ", ".join(keys) or "none"
        raise ValidationError({name: [f"There is no {unknown[0]!r:.60}. The keys are: {known}."]})
    return given


class Sides(Grid):
    """A draft has a field for each question. It says `left` or `right`, since `a` is a secret."""

    def of_answers(self, assignment: Assignment, answers: Answers) -> list[Any]:
        questions = assignment.member.campaign.questions
        for first, values in answers.items():
            places = PLACES if assignment.shown_order[0] == first else PLACES[::-1]
            place_of = {**dict(zip(SIDES, places, strict=True)), TIE: TIE}
            return [
                place_of[values[one.field]] if isinstance(one, Preference) else values[one.field]
                for one in questions
            ]
        return [None if isinstance(one, Preference) else "" for one in questions]

    def check(self, assignment: Assignment, position: int, value: Any) -> None:
        question = assignment.member.campaign.questions[position]
        if not isinstance(question, Preference):
            super().check(assignment, position, value)
        elif value not in (*PLACES, TIE, None):
            raise Refusal(f"Field {position}, {question.field}: It takes left, right, tie or null.")
