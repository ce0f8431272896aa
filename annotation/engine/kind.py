"""What the engine asks of a task kind. Callers pass the kind in, so the engine knows none."""

from collections.abc import Mapping
from typing import Any, Protocol

from annotation.engine.drafts import Fields
from annotation.engine.gold_scheduling import GoldScorer
from annotation.engine.outcomes import Wait
from annotation.models import Assignment, Campaign, Member, Revision, Task


class Kind(GoldScorer, Protocol):
    """`annotation/kinds/base.py` explains each of these."""

    @property
    def fields(self) -> Fields: ...

    def is_preparing(self, campaign: Campaign) -> bool: ...

    def before_claim(self, member: Member) -> Assignment | Wait | None: ...

    def after_claim(self, assignment: Assignment) -> Assignment | Wait: ...

    def parts(self, task: Task) -> list[int]: ...

    def shown_order(self, task: Task, parts: list[int]) -> list[int]: ...

    def clean(
        self, assignment: Assignment, payload: Mapping[str, object], *, by_alias: bool
    ) -> Any: ...

    def is_repeat(self, assignment: Assignment, answers: Any, *, as_correction: bool) -> bool: ...

    def store(self, revision: Revision, answers: Any) -> None: ...
