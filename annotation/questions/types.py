"""What a task kind asks about each candidate."""

from dataclasses import dataclass

YES_OR_NO = ((1, "Yes"), (0, "No"))


@dataclass(frozen=True)
class Question:
    field: str
    label: str
    wording: str
    choices: tuple[tuple[int, str], ...] = YES_OR_NO
    # How far apart two answers may lie and still agree, for gold and for disputes.
    tolerance: int = 0

    @property
    def scale(self) -> list[int]:
        return sorted(value for value, _ in self.choices)

    @property
    def is_yes_or_no(self) -> bool:
        return self.choices == YES_OR_NO

    @property
    def level(self) -> str:
        return "nominal" if self.is_yes_or_no else "ordinal"

    def name_of(self, value: int) -> str:
        return dict(self.choices)[value]

    def agree(self, one: int, other: int) -> bool:
        return abs(one - other) <= self.tolerance
