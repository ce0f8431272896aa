from collections.abc import Mapping
from typing import Any, Protocol

from annotation.models import Assignment, Campaign, Revision, Task
from annotation.tables import Table


class Kind(Protocol):
    """What the engine, the API and the exports need from a task kind."""

    @property
    def tables(self) -> Mapping[str, Table]:
        """What can be exported, by name."""

    def first_tasks(self, campaign: Campaign) -> list[Task]:
        """Unsaved tasks for the material that is ready when the campaign is created."""

    def is_preparing(self, campaign: Campaign) -> bool:
        """Whether more tasks are on their way."""

    def parts(self, task: Task) -> list[int]:
        """The ids of what is shown in an order shuffled for each person."""

    def present(self, assignment: Assignment) -> dict[str, object]:
        """What the annotator is sent."""

    def clean(self, assignment: Assignment, payload: Mapping[str, object]) -> Any:
        """Check submitted answers, and return them in a form that compares equal when they are."""

    def store(self, revision: Revision, answers: Any) -> None: ...

    def stored(self, assignment: Assignment) -> Any:
        """The answers that stand, in the form that `clean` returns."""
