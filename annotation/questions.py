"""What a task kind asks about each candidate."""

from dataclasses import dataclass

YES_OR_NO = ((1, "Yes"), (0, "No"))


@dataclass(frozen=True)
class Question:
    field: str
    label: str
    wording: str
    choices: tuple[tuple[int, str], ...] = YES_OR_NO

    @property
    def scale(self) -> list[int]:
        return sorted(value for value, _ in self.choices)

    def name_of(self, value: int) -> str:
        return dict(self.choices)[value]
