"""Check the answers that a client sends. A refusal names the question and the cause."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any

from rest_framework import serializers

from annotation.questions.types import (
    MAX_COMMENT_LENGTH,
    Comment,
    Question,
    Scale,
    Span,
    Spans,
    YesNo,
)
from corpora.errors import Refusal


def answers(questions: tuple[Question, ...], payload: Mapping[str, object]) -> list[dict[str, Any]]:
    """Each has a `candidate` and a value for every question, as it would be stored."""
    form = _serializer(questions)(data=payload)
    form.is_valid(raise_exception=True)
    return list(form.validated_data["answers"])


def check_ends(question: Spans, spans: Sequence[Span], text: str) -> None:
    if (end := max((span["end"] for span in spans), default=0)) > len(text):
        raise Refusal(
            f"A span of {question.field} ends at {end}, and its summary has {len(text)} "
            "characters. Offsets count Unicode code points."
        )


def field_for(question: Question) -> Any:
    if isinstance(question, YesNo):
        return serializers.BooleanField()
    if isinstance(question, Scale):
        return serializers.IntegerField(min_value=question.lowest, max_value=question.highest)
    if isinstance(question, Comment):
        optional: dict[str, Any] = {} if question.required else {"allow_blank": True, "default": ""}
        return serializers.CharField(max_length=MAX_COMMENT_LENGTH, **optional)
    return _Allowed(question)


class _Allowed(serializers.JSONField):
    def __init__(self, question: Question) -> None:
        super().__init__()
        self.question = question

    def to_internal_value(self, data: Any) -> Any:
        if not self.question.allows(data):
            raise serializers.ValidationError(f"It takes {self.question.allowed}.")
        return self.question.as_stored(data)


@lru_cache
def _serializer(questions: tuple[Question, ...]) -> type[serializers.Serializer[Any]]:
    fields = {question.field: field_for(question) for question in questions}
    fields["candidate"] = serializers.IntegerField()
    # Not as attributes, since a key such as `errors` would then hide the serializer's own.
    answer = type(
        "AnswerSerializer", (serializers.Serializer,), {"get_fields": lambda _: deepcopy(fields)}
    )
    return type("AnswersSerializer", (serializers.Serializer,), {"answers": answer(many=True)})
