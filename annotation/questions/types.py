"""The types of question that a campaign can ask about each candidate."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, ClassVar


@dataclass(frozen=True)
class Question(ABC):
    field: str  # its key in answers, exports and the API
    label: str
    wording: str
    # How far apart two answers may lie and still agree, for gold and for disputes.
    tolerance: int = 0

    type_name: ClassVar[str]  # stored with each campaign, so a rename needs a migration
    value_type: ClassVar[type[int]]
    level: ClassVar[str]  # of measurement, for Krippendorff's alpha
    is_yes_or_no: ClassVar[bool] = False

    @property
    @abstractmethod
    def choices(self) -> list[tuple[int, str]]:
        """Each answer and its name, in the order shown."""

    @cached_property
    def scale(self) -> list[int]:
        return sorted(value for value, _ in self.choices)

    def allows(self, value: object) -> bool:
        return type(value) is self.value_type and value in self.scale

    def name_of(self, value: int) -> str:
        return dict(self.choices)[value]

    def agree(self, one: int, other: int) -> bool:
        return abs(one - other) <= self.tolerance

    def to_json(self) -> dict[str, Any]:
        return {"type": self.type_name, **asdict(self)}


@dataclass(frozen=True)
class YesNo(Question):
    type_name = "yes-no"
    value_type = bool
    level = "nominal"
    is_yes_or_no = True

    @property
    def choices(self) -> list[tuple[int, str]]:
        return [(1, "Yes"), (0, "No")]


@dataclass(frozen=True)
class Scale(Question):
    lowest: int = 1
    highest: int = 5

    type_name = "scale"
    value_type = int
    level = "ordinal"

    def __post_init__(self) -> None:
        if not 0 <= self.lowest < self.highest <= 9:
            raise ValueError(f"{self.field}: one key gives an answer, so a scale lies in 0 to 9")

    @property
    def choices(self) -> list[tuple[int, str]]:
        return [(value, str(value)) for value in range(self.lowest, self.highest + 1)]


TYPES: dict[str, type[Question]] = {one.type_name: one for one in (YesNo, Scale)}


def from_json(stored: dict[str, Any]) -> Question:
    settings = dict(stored)
    return TYPES[settings.pop("type")](**settings)
