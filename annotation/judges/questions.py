"""Each type of question as a model is asked it: in words, as a schema, and read back."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from annotation.judges import quotes
from annotation.questions import cleaning
from annotation.questions.types import Choice, Comment, Preference, Question, Scale, Several, Spans
from generation.endpoints.items import Unusable, estimated_tokens

# A model is told the places of a pair's summaries, and never which is `a`.
PLACES = ("first", "tie", "second")
TOKENS_AROUND, TOKENS_PER_ANSWER, TOKENS_PER_TEXT = 100, 10, 500


def in_words(question: Question) -> str:
    asked = f'- "{question.field}" ({question.label}): {question.wording}'
    return f"{asked} {_how_to_answer(question)}"


def _how_to_answer(question: Question) -> str:
    match question:
        case Preference():
            return 'Give "first" or "second" for the summary that does better, or "tie".'
        case Scale():
            names = ", ".join(f"{point} is {_quoted([name])}" for point, name in question.names)
            return f"Give {question.allowed}{f', where {names}' if names else ''}."
        case Choice():
            return f"Give one of {_quoted(question.options)}."
        case Several():
            return f"Give a list of all that apply among {_quoted(question.options)}, or []."
        case Spans():
            return (
                'Give a list with {"quote": ..., "label": ...} for each stretch to mark, or []. '
                "The quote is copied word for word from the summary. Words that occur twice are "
                "found at their first place, so add a neighbouring word to mark a later one. "
                f"The label is one of {_quoted(question.labels)}."
            )
        case Comment():
            return f"""Write at most three sentences{"" if question.required else ', or ""'}."""
    return "Give true for yes, or false for no."


def schema(questions: Sequence[Question]) -> dict[str, Any]:
    return _object({one.field: _schema(one) for one in questions})


def _schema(question: Question) -> dict[str, Any]:
    match question:
        case Preference():
            return _one_of(PLACES)
        case Scale():
            return {"type": "integer", "enum": question.scale}
        case Choice():
            return _one_of(question.options)
        case Several():
            return {"type": "array", "items": _one_of(question.options)}
        case Spans():
            mark = {"quote": {"type": "string"}, "label": _one_of(question.labels)}
            return {"type": "array", "items": _object(mark)}
        case Comment():
            return {"type": "string"}
    return {"type": "boolean"}


def most_tokens(questions: Sequence[Question]) -> int:
    """Room for any reply. A model that reasons first needs the admin's own limit."""
    keys = [one.field for question in questions for one in (question, *question.criteria)]
    options = [one for question in questions for one in getattr(question, "options", ())]
    texts = sum(isinstance(one, Spans | Comment) for one in questions)
    named = estimated_tokens(_quoted([*keys, *options]))
    return TOKENS_AROUND + 2 * named + TOKENS_PER_ANSWER * len(questions) + TOKENS_PER_TEXT * texts


def read(
    questions: Sequence[Question], reply: Mapping[str, Any], *, summary: str, is_swapped: bool
) -> dict[str, Any]:
    """A reply that fits the schema, as a person's answers would be stored."""
    values = {}
    for question in questions:
        value = reply[question.field]
        match question:
            case Preference():
                value = question.options[:: -1 if is_swapped else 1][PLACES.index(value)]
            case Scale():
                value = int(value)  # JSON Schema takes 4.0 for an integer
            case Spans():
                value = quotes.located(value, summary, question.field)
            case Comment() if question.required and not value.strip():
                raise Unusable(f"the reply left the comment {question.field} empty")
        if cleaning.fault(question, value):
            raise Unusable(f"the reply’s answer to {question.field} was too long")
        values[question.field] = question.as_stored(value)
    return values


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    """OpenAI's strict mode wants every property required, and no others allowed."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def _one_of(options: Iterable[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(options)}


def _quoted(texts: Iterable[str]) -> str:
    return ", ".join(json.dumps(text, ensure_ascii=False) for text in texts)
