"""Questions as a lead defines them, in a file, in the editor or through the API.

docs/reference/questions.md describes the format.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from annotation.questions import reserved_keys
from annotation.questions.setting_values import (
    BadDefinition,
    as_switch,
    as_text,
    as_whole,
    by_name,
    check_known,
    check_no_repeats,
    suggestion,
)
from annotation.questions.types import (
    Better,
    Choice,
    Comment,
    Preference,
    Question,
    Scale,
    Several,
    Spans,
    YesNo,
)
from corpora.formats import labels
from corpora.formats.rows import plain_heading

MAX_QUESTIONS = 40
MAX_POINTS = 101
MAX_OPTIONS = 30
MAX_SPAN_LABELS = 20
MAX_KEY_LENGTH = 40
MAX_LABEL_LENGTH = 60
MAX_NAME_LENGTH = 200  # of an option, a span label or a point
MAX_TEXT_LENGTH = 1000

KEY = re.compile(rf"[a-z][a-z0-9_]{{0,{MAX_KEY_LENGTH - 1}}}")
SHARED_SETTINGS = ("key", "type", "text", "label", "required")
OWN_SETTINGS = {
    YesNo.type_name: ("better",),
    Scale.type_name: ("from", "to", "labels", "tolerance", "better"),
    Choice.type_name: ("options", "multiple", "better"),
    Spans.type_name: ("labels", "better"),
    Comment.type_name: (),
    Preference.type_name: (),
}


@dataclass(frozen=True)
class Definitions:
    questions: tuple[Question, ...]
    hides_source: bool = False


def read(data: object) -> Definitions:
    """From a list of questions, or a mapping that has one under `questions`."""
    top = {"questions": data} if isinstance(data, list) else data
    if not isinstance(top, Mapping) or "key" in top:
        raise BadDefinition("expected 'questions:' and a list, with a dash before each question")
    top = by_name(top)
    check_known(top, ("questions", "hide_source"), "the settings beside the questions")
    listed = top.get("questions") or []
    if not isinstance(listed, list):
        raise BadDefinition("'questions' must be a list, with a dash before each question")
    if not 1 <= len(listed) <= MAX_QUESTIONS:
        raise BadDefinition(f"there must be 1 to {MAX_QUESTIONS} questions, not {len(listed):,}")
    questions: list[Question] = []
    for number, given in enumerate(listed, start=1):
        try:
            questions.append(_question(given, questions))
        except BadDefinition as bad:
            key = given.get("key") if isinstance(given, Mapping) else ""
            named = key if isinstance(key, str) and KEY.fullmatch(key) else ""
            raise BadDefinition(bad.cause, bad.setting, number, named) from bad
    _check_keys_are_free(questions)
    if all(isinstance(question, Comment) for question in questions):
        raise BadDefinition("comments are never counted, so add a question of another type")
    return Definitions(tuple(questions), as_switch(top, "hide_source", False))


def written(definitions: Definitions) -> dict[str, Any]:
    """The inverse of `read`."""
    questions = list(map(definition_of, definitions.questions))
    return {"questions": questions, "hide_source": definitions.hides_source}


def definition_of(question: Question) -> dict[str, Any]:
    own: dict[str, Any] = {}
    match question:
        case Scale():
            own = {"from": question.lowest, "to": question.highest}
            own["labels"] = {str(point): name for point, name in question.names}
            own |= {"tolerance": question.tolerance, "better": question.better}
        case Preference():
            pass
        case Choice() | Several():
            own = {"options": list(question.options), "multiple": isinstance(question, Several)}
            own["better"] = question.better
        case Spans():
            own = {"labels": list(question.labels), "better": question.better}
        case YesNo():
            own = {"better": question.better}
        case Comment():
            own = {"required": question.required}
    shared = {"key": question.field, "type": type_name(type(question))}
    return shared | {"label": question.label, "text": question.wording} | own


def type_name(of: type[Question]) -> str:
    """Its `type` in a definition, where several options are a setting of a choice."""
    return Choice.type_name if of is Several else of.type_name


def default_label(key: str) -> str:
    return " ".join(key.replace("_", " ").split()).capitalize()


def default_tolerance(points: int) -> int:
    """A fifth of the scale, so 1 on five or seven points, and 0 on fewer than five."""
    return points // 5


def _question(given: object, earlier: list[Question]) -> Question:
    if not isinstance(given, Mapping):
        raise BadDefinition("it must have the settings 'key', 'type' and 'text'")
    given = by_name(given)
    name = _type(given)
    check_known(given, (*SHARED_SETTINGS, *OWN_SETTINGS[name]), f"the settings of type {name}")
    text = as_text(given.get("text"), "text", "the text", MAX_TEXT_LENGTH)
    key = _key(given)
    label = as_text(
        given.get("label") or default_label(key), "label", "the label", MAX_LABEL_LENGTH
    )
    _check_distinct(key, label, earlier)
    is_required = as_switch(given, "required", True)
    if name == Comment.type_name:
        return Comment(key, label, text, required=is_required)
    if not is_required:
        raise BadDefinition("only a comment can be optional", "required")
    own = _better(given, is_yes_or_no=name == YesNo.type_name)
    if name == Scale.type_name:
        return Scale(key, label, text, **_scale(given), **own)
    if name == Choice.type_name:
        made = Several if as_switch(given, "multiple", False) else Choice
        return made(key, label, text, options=_names(given, "options", 2, MAX_OPTIONS), **own)
    if name == Spans.type_name:
        return Spans(key, label, text, labels=_names(given, "labels", 1, MAX_SPAN_LABELS), **own)
    return (YesNo if name == YesNo.type_name else Preference)(key, label, text, **own)


def _type(given: Mapping[str, Any]) -> str:
    every = ", ".join(OWN_SETTINGS)
    if not isinstance(typed := given.get("type"), str) or not typed.strip():
        every_setting = dict.fromkeys(sum(OWN_SETTINGS.values(), SHARED_SETTINGS))
        check_known(given, tuple(every_setting), "the settings")
        raise BadDefinition(f"it needs a 'type', which is one of {every}", "type")
    name = re.sub(r"^yes[-_ /]?no$", YesNo.type_name, typed.strip().casefold())
    if name not in OWN_SETTINGS:
        hint = suggestion(name, OWN_SETTINGS)
        raise BadDefinition(f"{typed!r:.60} is not among the types ({every}).{hint}", "type")
    return name


def _key(given: Mapping[str, Any]) -> str:
    key = as_text(given.get("key"), "key", "the key", MAX_KEY_LENGTH)
    if not KEY.fullmatch(key):
        rule = "must begin with a letter, and have only a to z, digits and underscores"
        hint = f", as in '{tidy}'" if KEY.fullmatch(tidy := plain_heading(key)) else ""
        raise BadDefinition(f"the key {key!r} {rule}{hint}", "key")
    return key


def _check_keys_are_free(questions: list[Question]) -> None:
    is_about_pairs = any(isinstance(one, Preference) for one in questions)
    for number, one in enumerate(questions, start=1):
        key, is_comment = one.field, isinstance(one, Comment)
        if use := reserved_keys.use_of(key, is_comment=is_comment, is_about_pairs=is_about_pairs):
            cause = f"the key '{key}' is taken, since it {use}. Choose another."
            raise BadDefinition(cause, "key", number, key)


def _check_distinct(key: str, label: str, earlier: list[Question]) -> None:
    """A votes file may name a question by its key or its label, so neither may be another's."""
    for number, other in enumerate(earlier, start=1):
        theirs = {_folded(other.field): "key", _folded(other.label): "label"}
        for setting, own in (("key", key), ("label", label)):
            if same := "key" if own == other.field else theirs.get(_folded(own)):
                cause = f"its {setting} {own!r} is also the {same} of question {number}"
                raise BadDefinition(cause, setting)


def _scale(given: Mapping[str, Any]) -> dict[str, Any]:
    named = given.get("labels") or {}
    lowest = as_whole(given.get("from"), "from", "'from'", default=1)
    # A list that names more than the two ends also tells how many points there are.
    points = len(named) if isinstance(named, list) and len(named) > 2 else 5
    highest = as_whole(given.get("to"), "to", "'to'", default=lowest + points - 1)
    if not 2 <= (points := highest - lowest + 1) <= MAX_POINTS:
        cause = f"a scale runs upwards over 2 to {MAX_POINTS} whole points"
        raise BadDefinition(f"{cause}, and this one runs from {lowest} to {highest}", "to")
    usual = default_tolerance(points)
    tolerance = as_whole(given.get("tolerance"), "tolerance", "the tolerance", default=usual)
    if not 0 <= tolerance <= points - 2:
        cause = f"the tolerance must be from 0 to {points - 2}, so that answers can disagree"
        raise BadDefinition(cause, "tolerance")
    names = _point_names(named, range(lowest, highest + 1))
    return {"lowest": lowest, "highest": highest, "tolerance": tolerance, "names": names}


def _point_names(given: object, points: range) -> tuple[tuple[int, str], ...]:
    pairs: Iterable[tuple[int, object]]
    if isinstance(given, list) and all(isinstance(one, Mapping) for one in given):
        pairs = ((_point(at), name) for one in given for at, name in one.items())  # - 1: Poor
    elif isinstance(given, list) and len(given) in (2, len(points)):
        pairs = zip(points if len(given) > 2 else (points[0], points[-1]), given, strict=True)
    elif isinstance(given, Mapping):
        pairs = ((_point(at), name) for at, name in given.items())
    else:
        raise BadDefinition(
            f"'labels' must list the names of all {len(points)} points or of the two ends, or "
            f"give them by point, as in {{{points[0]}: Poor, {points[-1]}: Good}}",
            "labels",
        )
    names: dict[int, str] = {}
    for point, name in pairs:
        if point not in points:
            cause = f"the point {point} has a name, and the scale runs from {points[0]} to"
            raise BadDefinition(f"{cause} {points[-1]}", "labels")
        if point in names:
            raise BadDefinition(f"the point {point} is named twice", "labels")
        if name not in (None, ""):
            names[point] = as_text(name, "labels", f"the name of point {point}", MAX_NAME_LENGTH)
    check_no_repeats(names.values(), "labels")
    return tuple(sorted(names.items()))


def _point(given: object) -> int:
    return as_whole(given, "labels", "a named point", default=None)


def _names(given: Mapping[str, Any], setting: str, least: int, most: int) -> tuple[str, ...]:
    listed, one = given.get(setting) or [], setting.removesuffix("s")
    if not isinstance(listed, list):
        raise BadDefinition(f"'{setting}' must be a list, as in [first, second]", setting)
    if not least <= len(listed) <= most:
        raise BadDefinition(f"it needs {least} to {most} {setting}, not {len(listed):,}", setting)
    names = tuple(
        as_text(name, setting, f"{one} {place}", MAX_NAME_LENGTH)
        for place, name in enumerate(listed, start=1)
    )
    check_no_repeats(names, setting)
    return names


def _better(given: Mapping[str, Any], *, is_yes_or_no: bool) -> dict[str, Any]:
    if (typed := given.get("better")) in (None, ""):
        return {}
    words = {one: one for one in get_args(Better)}
    if is_yes_or_no:
        words |= {"yes": "higher", "no": "lower"}
    if not (better := words.get(str(typed).strip().casefold())):
        raise BadDefinition(f"'better' is one of {', '.join(words)}, not {typed!r:.60}", "better")
    return {"better": better}


def _folded(name: str) -> str:
    return plain_heading(str(labels.plain(name)))
