"""The types of question that a campaign can ask about each candidate.

An answer is stored as it was given. All counting works on a question's *criteria*, each of which
turns that answer into one whole number: verdicts, gold, disputes, agreement and comparisons.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, asdict, dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, TypedDict

MAX_COMMENT_LENGTH = 10_000
MAX_SPANS = 500

# Which values of a criterion make a system better. Yes is higher than no.
Better = Literal["higher", "lower", "neither"]


class Span(TypedDict):
    """Offsets count code points of the stored text from 0, and the end is not included."""

    start: int
    end: int
    label: str


@dataclass(frozen=True)
class Question(ABC):
    field: str  # its key in answers, exports and the API
    label: str
    wording: str

    type_name: ClassVar[str]  # stored with each campaign, so a rename needs a migration
    value_type: ClassVar[Any]  # of an answer, as an export's column type

    @abstractmethod
    def allows(self, value: Any) -> bool:
        """Whether that is an answer, as JSON gives it."""

    @property
    @abstractmethod
    def allowed(self) -> str:
        """What `allows` accepts, in words that follow "takes"."""

    @property
    @abstractmethod
    def criteria(self) -> tuple["Criterion", ...]: ...

    @abstractmethod
    def numbers(self, value: Any) -> tuple[int, ...]:
        """What an answer counts as, for each of the `criteria`."""

    def as_stored(self, value: Any) -> Any:
        """An allowed answer in the one form that is stored, so that equal answers compare equal."""
        return value

    def to_json(self) -> dict[str, Any]:
        return {"type": self.type_name, **asdict(self)}


@dataclass(frozen=True)
class Criterion(Question):
    """A question with one answer from a fixed list, and so its own criterion."""

    # How far apart two answers may lie and still agree, for gold and for disputes.
    tolerance: int = 0
    _: KW_ONLY
    better: Better = "higher"

    level: ClassVar[str]  # of measurement, for Krippendorff's alpha
    is_yes_or_no: ClassVar[bool] = False

    @property
    @abstractmethod
    def choices(self) -> list[tuple[int, str]]:
        """Each answer's number and name, in the order shown."""

    @cached_property
    def scale(self) -> list[int]:
        return sorted(number for number, _ in self.choices)

    @property
    def is_ordered(self) -> bool:
        """Whether its answers have a median and a mean, as a scale's do."""
        return self.level != "nominal"

    @property
    def criteria(self) -> tuple["Criterion", ...]:
        return (self,)

    def allows(self, value: Any) -> bool:
        return type(value) is self.value_type and value in self.scale

    def numbers(self, value: Any) -> tuple[int, ...]:
        return (int(value),)

    def answer_for(self, number: int) -> Any:
        """The inverse of `numbers`."""
        return self.value_type(number)

    def name_of(self, number: int) -> str:
        return dict(self.choices)[number]

    def in_words(self, number: int) -> str:
        """The answer's name, inside a sentence."""
        return self.name_of(number).lower() if self.is_yes_or_no else self.name_of(number)

    def agree(self, one: int, other: int) -> bool:
        return abs(one - other) <= self.tolerance


@dataclass(frozen=True)
class YesNo(Criterion):
    type_name = "yes-no"
    value_type = bool
    level = "nominal"
    is_yes_or_no = True
    allowed = "true or false"

    @property
    def choices(self) -> list[tuple[int, str]]:
        return [(1, "Yes"), (0, "No")]


@dataclass(frozen=True)
class Scale(Criterion):
    lowest: int = 1
    highest: int = 5
    names: tuple[tuple[int, str], ...] = ()  # of some or all of its points

    type_name = "scale"
    value_type = int
    level = "ordinal"

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.lowest} to {self.highest}"

    @property
    def choices(self) -> list[tuple[int, str]]:
        return [(value, str(value)) for value in range(self.lowest, self.highest + 1)]


@dataclass(frozen=True, kw_only=True)
class Choice(Criterion):
    """One of the options. It counts as its place among them, from 0."""

    options: tuple[str, ...]
    better: Better = "neither"

    type_name = "choice"
    value_type = str
    level = "nominal"

    @property
    def allowed(self) -> str:
        return f"one of {_listed(self.options)}"

    @property
    def choices(self) -> list[tuple[int, str]]:
        return list(enumerate(self.options))

    def allows(self, value: Any) -> bool:
        return value in self.options

    def numbers(self, value: Any) -> tuple[int, ...]:
        return (self.options.index(value),)

    def answer_for(self, number: int) -> Any:
        return self.options[number]


@dataclass(frozen=True, kw_only=True)
class Preference(Choice):
    """Which of a pair's two summaries is better. One answer is stored, on the first candidate.

    `a` is that candidate and `b` the other, whichever side each was shown on.
    """

    options: tuple[str, ...] = ("a", "tie", "b")

    type_name = "preference"

    @property
    def choices(self) -> list[tuple[int, str]]:
        return [(0, "A"), (1, "Tie"), (2, "B")]


@dataclass(frozen=True, kw_only=True)
class Several(Question):
    """Any number of the options. An empty list is the answer "none of these"."""

    options: tuple[str, ...]
    better: Better = "neither"

    type_name = "several"
    value_type = [str]

    @property
    def allowed(self) -> str:
        return f"a list of any of {_listed(self.options)}"

    @cached_property
    def criteria(self) -> tuple[Criterion, ...]:
        return _yes_or_no_for_each(self, self.options, self.better)

    def allows(self, value: Any) -> bool:
        return isinstance(value, list) and all(one in self.options for one in value)

    def numbers(self, value: Any) -> tuple[int, ...]:
        return tuple(int(option in value) for option in self.options)

    def as_stored(self, value: Any) -> Any:
        return [option for option in self.options if option in value]


@dataclass(frozen=True, kw_only=True)
class Spans(Question):
    """Labelled stretches of the summary, which may overlap. An empty list is "no errors"."""

    labels: tuple[str, ...]
    better: Better = "lower"

    type_name = "spans"
    value_type = [{"start": int, "end": int, "label": str}]

    @property
    def allowed(self) -> str:
        return (
            f"a list of up to {MAX_SPANS} spans, each with a start, a later end, and a label "
            f"among {_listed(self.labels)}"
        )

    @cached_property
    def criteria(self) -> tuple[Criterion, ...]:
        return _yes_or_no_for_each(self, self.labels, self.better)

    def allows(self, value: Any) -> bool:
        """Whoever has the text must also check that the spans end within it."""
        return (
            isinstance(value, list) and len(value) <= MAX_SPANS and all(map(self._is_span, value))
        )

    def numbers(self, value: Any) -> tuple[int, ...]:
        marked = {span["label"] for span in value}
        return tuple(int(label in marked) for label in self.labels)

    def as_stored(self, value: Any) -> list[Span]:
        distinct = {(span["start"], span["end"], span["label"]) for span in value}
        return [Span(start=start, end=end, label=label) for start, end, label in sorted(distinct)]

    def _is_span(self, span: Any) -> bool:
        return (
            isinstance(span, dict)
            and span.keys() == Span.__required_keys__
            and type(span["start"]) is type(span["end"]) is int
            and 0 <= span["start"] < span["end"]
            and span["label"] in self.labels
        )


@dataclass(frozen=True, kw_only=True)
class Comment(Question):
    """Free text. It is read and exported, and never counted."""

    required: bool = True

    type_name = "comment"
    value_type = str
    criteria = ()

    @property
    def allowed(self) -> str:
        return f"a text of up to {MAX_COMMENT_LENGTH:,} characters"

    def allows(self, value: Any) -> bool:
        """An empty one is allowed here, since a draft may hold it."""
        return isinstance(value, str) and len(value) <= MAX_COMMENT_LENGTH

    def numbers(self, value: Any) -> tuple[int, ...]:
        return ()

    def as_stored(self, value: Any) -> Any:
        return value.replace("\r\n", "\n").strip()  # as a file of votes is read


TYPES: dict[str, type[Question]] = {
    one.type_name: one for one in (YesNo, Scale, Choice, Preference, Several, Spans, Comment)
}


def from_json(stored: dict[str, Any]) -> Question:
    settings = {name: _frozen(value) for name, value in stored.items()}
    return TYPES[settings.pop("type")](**settings)


def criteria_of(questions: Iterable[Question]) -> tuple[Criterion, ...]:
    return tuple(criterion for question in questions for criterion in question.criteria)


def numbers_of(questions: Iterable[Question], answers: Mapping[str, Any]) -> list[int]:
    """One candidate's answers, as a number for each of `criteria_of(questions)`."""
    return [number for one in questions for number in one.numbers(answers[one.field])]


def _yes_or_no_for_each(
    question: Question, options: Iterable[str], better: Better
) -> tuple[Criterion, ...]:
    return tuple(
        YesNo(
            f"{question.field}:{one}", f"{question.label} ({one})", question.wording, better=better
        )
        for one in options
    )


def _listed(options: Iterable[str]) -> str:
    return ", ".join(map(repr, options))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
