"""Check the answers that a client sends. A refusal names the question and the cause."""

import json
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any

from rest_framework import serializers

from annotation.questions.types import (
    Comment,
    Question,
    Scale,
    Several,
    Span,
    Spans,
    YesNo,
)
from annotation.validation import validated
from corpora.errors import Refusal
from corpora.formats.rows import UNSTORABLE


def answers(questions: tuple[Question, ...], payload: Mapping[str, object]) -> list[dict[str, Any]]:
    """Each has a `candidate` and a value for every question, as it would be stored."""
    return list(validated(_serializer(questions), payload)["answers"])


def check_ends(question: Spans, spans: Sequence[Span], text: str) -> None:
    if (end := max((span["end"] for span in spans), default=0)) > len(text):
        raise Refusal(
            f"A span of {question.field} ends at {end}, and its summary has {len(text)} "
            "characters. Offsets count Unicode code points."
        )


def fault(question: Question, value: Any) -> str:
    """Why that is no answer to the question, or nothing if it is one."""
    if not question.allows(value):
        return f"{_wrong_part(question, value)}It takes {question.allowed}."
    if isinstance(value, str) and UNSTORABLE.search(value):
        return "It holds a NUL character or half of an emoji (a lone surrogate)."
    return ""


def _wrong_part(question: Question, value: Any) -> str:
    if isinstance(question, Several | Spans) and isinstance(value, list):
        for one in value:
            if not question.allows([one]):
                return f"It has {json.dumps(one, ensure_ascii=False):.100}. "
    return ""


def _field_for(question: Question) -> Any:
    if isinstance(question, YesNo):
        return serializers.BooleanField()
    if isinstance(question, Scale):
        causes = dict.fromkeys(
            ("invalid", "min_value", "max_value"), f"It takes {question.allowed}."
        )
        return serializers.IntegerField(
            min_value=question.lowest, max_value=question.highest, error_messages={**causes}
        )
    return _Allowed(question)


class _Allowed(serializers.JSONField):
    def __init__(self, question: Question) -> None:
        super().__init__()
        self.question = question
        self.is_optional = isinstance(question, Comment) and not question.required

    def validate_empty_values(self, data: Any) -> tuple[bool, Any]:
        if self.is_optional and (data is None or data is serializers.empty):
            return True, ""
        return super().validate_empty_values(data)

    def to_internal_value(self, data: Any) -> Any:
        if cause := fault(self.question, data):
            raise serializers.ValidationError(cause)
        stored = self.question.as_stored(data)
        if stored == "" and not self.is_optional:
            raise serializers.ValidationError("This comment is required, and may not be blank.")
        return stored


class _Answer(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        """Other keys are ignored, unless one may be the misspelt key of a comment."""
        cleaned = super().to_internal_value(data)
        left_out = [str(key) for key in self.fields if key not in data]
        unknown = [key for key in data if key not in self.fields]
        if left_out and unknown:
            cause = f"It is missing, and no question has the key {unknown[0]!r:.60}."
            raise serializers.ValidationError({left_out[0]: [cause]})
        return cleaned


@lru_cache
def _serializer(questions: tuple[Question, ...]) -> type[serializers.Serializer[Any]]:
    fields = {question.field: _field_for(question) for question in questions}
    fields["candidate"] = serializers.IntegerField()
    # Not as attributes, since a key such as `errors` would then hide the serializer's own.
    answer = type("AnswerSerializer", (_Answer,), {"get_fields": lambda _: deepcopy(fields)})
    return type("AnswersSerializer", (serializers.Serializer,), {"answers": answer(many=True)})
