from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from django.db.models import QuerySet

from annotation.engine.drafts import Fields
from annotation.engine.outcomes import Wait
from annotation.models import Assignment, Campaign, Member, Revision, Task
from annotation.questions.types import Question


class Kind(Protocol):
    """What the engine, the API and the exports need from a task kind."""

    default_overlap: int
    max_overlap: int
    default_lease_minutes: int
    has_review: bool

    @property
    def questions(self) -> Sequence[Question]:
        """What is asked about each candidate. A kind with none has no gold and no disputes."""

    @property
    def answer_rows(self) -> QuerySet[Any]:
        """The stored answers. With questions, each row has a candidate and a column for each."""

    @property
    def fields(self) -> Fields:
        """How an answer is kept as a draft."""

    @property
    def tables(self) -> Mapping[str, Any]:
        """What can be exported, by name."""

    def open(self, campaign: Campaign) -> list[Task]:
        """Set a new campaign up. Returns unsaved tasks for the material that is ready."""

    def is_preparing(self, campaign: Campaign) -> bool:
        """Whether more tasks are on their way."""

    def before_claim(self, member: Member) -> Assignment | Wait | None:
        """What comes before any new task for this person, if anything."""

    def after_claim(self, assignment: Assignment) -> Assignment | Wait:
        """The task that someone now holds, or a wait if it cannot be shown to them yet."""

    def parts(self, task: Task) -> list[int]:
        """The ids of what is shown in an order shuffled for each person."""

    def present(self, assignment: Assignment) -> dict[str, object]:
        """What the annotator is sent, besides their draft."""

    def preview(self, task: Task, texts: Sequence[str]) -> dict[str, object]:
        """The same for a lead who tries the task and has typed `texts`. Stores nothing."""

    def clean(
        self, assignment: Assignment, payload: Mapping[str, object], *, by_alias: bool
    ) -> Any:
        """Check submitted answers, and return them in a form that compares equal when they are."""

    def store(self, revision: Revision, answers: Any) -> None: ...

    def stored(self, assignment: Assignment, *, by_alias: bool = False) -> Any:
        """The answers last submitted. With `by_alias`, as the annotator would send them."""

    def is_repeat(self, assignment: Assignment, answers: Any, *, as_correction: bool) -> bool:
        """Whether submitting these answers to an answered task would add nothing."""

    def seats_changed(self, campaign: Campaign) -> None:
        """Called when other answers may count than before."""
