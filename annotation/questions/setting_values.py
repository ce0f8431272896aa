"""Read the names and values of a question's settings, and say what is wrong with a bad one.

A YAML file gives every value as text, so a number or a switch is taken in either form.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from corpora.errors import Refusal
from corpora.formats import labels
from corpora.formats.rows import UNSTORABLE, plain_heading

MAX_NUMBER = 10_000

WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,9}(\.0*)?")
# What other tools call these. They only feed the suggestion in a refusal.
OTHER_WORDS = {
    **{"id": "key", "name": "key", "field": "key", "question": "text", "prompt": "text"},
    **{"wording": "text", "min": "from", "max": "to", "choices": "options", "optional": "required"},
    **{"bool": "yes-no", "boolean": "yes-no", "binary": "yes-no", "likert": "scale"},
    **{"rating": "scale", "radio": "choice", "select": "choice", "several": "choice"},
    **{"text": "comment", "highlight": "spans", "pairwise": "preference"},
    **{"options": "labels", "labels": "options"},
}


class BadDefinition(Refusal):
    """`number` counts the questions from 1. With `setting`, it lets the editor mark the field."""

    def __init__(self, cause: str, setting: str = "", number: int = 0, key: str = "") -> None:
        named = f" ({key})" if key else ""
        super().__init__(f"question {number}{named}: {cause}" if number else cause)
        self.cause, self.setting, self.number = cause, setting, number


def by_name(given: Mapping[Any, Any]) -> dict[str, Any]:
    """By their names in lower case, so that `Text` and `hide-source` are understood."""
    found: dict[str, Any] = {}
    for name, value in given.items():
        if (plain := plain_heading(str(name))) in found:
            raise BadDefinition(f"{plain!r:.60} is given twice")
        found[plain] = value
    return found


def check_known(given: Mapping[str, Any], known: tuple[str, ...], whose: str) -> None:
    for name in (name for name in given if name not in known):
        hint = suggestion(name, known)
        if not hint and given[name] is None:  # as YAML reads {text: Is it short, and true?}
            hint = " If it is part of a text, put that text in quotes."
        raise BadDefinition(f"{name!r:.60} is not among {whose} ({', '.join(known)}).{hint}")


def suggestion(word: str, known: Collection[str]) -> str:
    near = [OTHER_WORDS.get(word), *get_close_matches(word[:40], known, n=1)]
    return next((f" Did you mean '{one}'?" for one in near if one in known), "")


def as_text(value: object, setting: str, name: str, longest: int) -> str:
    if isinstance(value, list | Mapping):
        raise BadDefinition(f"{name} must be text; put it in quotes", setting)
    typed = str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
    if not (text := " ".join(typed.split())):
        raise BadDefinition(f"{name} is missing", setting)
    if len(text) > longest:
        cause = f"{name} has {len(text):,} characters, and the limit is {longest:,}"
        raise BadDefinition(cause, setting)
    if UNSTORABLE.search(text) or re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        raise BadDefinition(f"{name} has a control character or half of an emoji", setting)
    return text


def as_whole(value: object, setting: str, name: str, *, default: int | None) -> int:
    if value in (None, "") and default is not None:
        return default
    typed = str(value).strip().replace("−", "-")
    if not WHOLE_NUMBER.fullmatch(typed):
        raise BadDefinition(f"{name} must be a whole number, not {value!r:.60}", setting)
    if abs(number := int(float(typed))) > MAX_NUMBER:
        raise BadDefinition(f"{name} must be from -{MAX_NUMBER:,} to {MAX_NUMBER:,}", setting)
    return number


def as_switch(given: Mapping[str, Any], setting: str, default: bool) -> bool:
    if (typed := given.get(setting)) in (None, ""):
        return default
    if (value := labels.yes_or_no(str(typed))) is None:
        raise BadDefinition(f"'{setting}' is true or false, not {typed!r:.60}", setting)
    return value


def check_no_repeats(names: Iterable[str], setting: str) -> None:
    """As a votes file's labels are compared, so 1 and 1.0 are the same option too."""
    first: dict[object, str] = {}
    for name in names:
        if (folded := labels.plain(name.replace(" ", ""))) in first:
            cause = f"the {setting} {first[folded]!r} and {name!r} cannot be told apart"
            raise BadDefinition(cause, setting)
        first[folded] = name
