"""How the annotator's page lays out a campaign's questions, and the keys that it prints on them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from annotation.questions.types import (
    MAX_COMMENT_LENGTH,
    MAX_SPANS,
    Choice,
    Comment,
    Preference,
    Question,
    Scale,
    Several,
    Spans,
    YesNo,
)

MAX_BUTTONS = 11  # a longer scale is a slider
GRID_COLUMNS, GRID_BUTTONS = 4, 22  # what fits in one row beside the source
GRID_WORDING = 160  # characters; the columns' headings stay in view, so they must be short


@dataclass(frozen=True)
class Option:
    value: Any
    key: str  # what to type for it
    text: str

    @property
    def json(self) -> str:
        return json.dumps(self.value)


SIDES = (
    Option("left", "1", "Summary 1"),
    Option("tie", "t", "Tie"),
    Option("right", "2", "Summary 2"),
)


@dataclass(frozen=True)
class Cell:
    question: Question
    control: str  # the name of its template in templates/questionnaire/controls/
    options: Sequence[Option] = ()
    legend: Sequence[tuple[int, str]] = ()  # the points' names, where its buttons have none
    limit: int = 0  # of spans, or of a comment's characters
    nothing: str = ""  # the name of the answer that is an empty list

    @property
    def is_terse(self) -> bool:
        """Whether it needs no more than a narrow row of buttons, each with one key."""
        has_single_keys = all(len(option.key) == 1 for option in self.options)
        heading = len(self.question.wording) + sum(len(name) for _, name in self.legend)
        is_brief = len(self.legend) <= 2 and heading <= GRID_WORDING
        return self.control == "buttons" and has_single_keys and is_brief

    @property
    def role(self) -> str:
        has_radios = self.control in ("buttons", "options") and not self.nothing
        return "radiogroup" if has_radios else "group"

    @property
    def hint(self) -> str:
        """The name of the line of keys that is shown while the cursor is here."""
        is_long = any(len(option.key) > 1 for option in self.options)
        return "number" if isinstance(self.question, Scale) and is_long else self.question.type_name


@dataclass(frozen=True)
class Layout:
    cells: Sequence[Cell]

    @property
    def is_grid(self) -> bool:
        """Whether a summary's answers fit in one row. Otherwise each question has its own."""
        buttons = sum(len(cell.options) for cell in self.cells)
        fits = len(self.cells) <= GRID_COLUMNS and buttons <= GRID_BUTTONS
        return fits and all(cell.is_terse for cell in self.cells)

    @property
    def shared_ends(self) -> Sequence[tuple[int, str]]:
        """The names of the two ends, if every question has the same ones."""
        first = self.cells[0]
        ends = [first.options[0].value, first.options[-1].value] if first.legend else None
        is_shared = all(cell.legend == first.legend for cell in self.cells)
        return first.legend if is_shared and [point for point, _ in first.legend] == ends else ()

    @property
    def hints(self) -> set[str]:
        return {cell.hint for cell in self.cells}

    @property
    def for_script(self) -> list[dict[str, Any]]:
        """See static/js/questionnaire/answers.js."""
        return [
            {
                "field": cell.question.field,
                "type": cell.question.type_name,
                "options": [vars(option) for option in cell.options],
                "isOptional": isinstance(cell.question, Comment) and not cell.question.required,
                "limit": cell.limit,
                "nothing": cell.nothing,
            }
            for cell in self.cells
        ]


def of(questions: Sequence[Question]) -> Layout:
    return Layout([_cell(one) for one in questions])


def _cell(question: Question) -> Cell:
    match question:
        case YesNo():
            return Cell(question, "buttons", [Option(True, "y", "Yes"), Option(False, "n", "No")])
        case Scale():
            return _scale(question)
        case Preference():
            return Cell(question, "options", SIDES)
        case Choice():
            return Cell(question, "options", _numbered(question.options))
        case Several():
            return Cell(question, "options", _numbered(question.options), nothing="None of these")
        case Spans():
            nothing = "No errors" if question.better == "lower" else "Nothing to mark"
            labels = _numbered(question.labels)
            return Cell(question, "spans", labels, limit=MAX_SPANS, nothing=nothing)
        case _:
            return Cell(question, "comment", limit=MAX_COMMENT_LENGTH)


def _scale(question: Scale) -> Cell:
    names, points = dict(question.names), question.scale
    if len(points) <= MAX_BUTTONS and names.keys() == set(points):
        return Cell(question, "options", [Option(one, str(one), names[one]) for one in points])
    options = [Option(one, str(one), str(one)) for one in points]
    control = "buttons" if len(points) <= MAX_BUTTONS else "slider"
    return Cell(question, control, options, legend=sorted(names.items()))


def _numbered(texts: Sequence[str]) -> list[Option]:
    """From ten options on, all keys have two digits, so that none is the start of another."""
    width = len(str(len(texts)))
    return [Option(text, f"{number:0{width}}", text) for number, text in enumerate(texts, 1)]
