"""What rests on a source's text, which a lead sees before correcting or withdrawing it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from annotation.models import Assignment, ModelAnswer, Ruling, Task, Translation

State = Assignment.State


@dataclass(frozen=True)
class Impact:
    answers: int  # all that were submitted or imported
    counted: int  # those of them that are in the results
    begun: int  # people who hold it or have a draft, and have not submitted
    rulings: int
    model_answers: int
    is_gold: bool

    @property
    def needs_choice(self) -> bool:
        """Whether keeping and redoing would differ."""
        return any((self.answers, self.begun, self.rulings, self.model_answers, self.is_gold))


def of(tasks: Sequence[Task]) -> Impact:
    work = Assignment.objects.filter(task__in=tasks)
    submitted = work.filter(state=State.SUBMITTED)
    imported = Translation.objects.filter(task__in=tasks, assignment=None)
    rulings = Ruling.objects.filter(adjudication__task__in=tasks, adjudication__is_latest=True)
    return Impact(
        answers=submitted.count() + imported.count(),
        counted=submitted.exclude(seat=None).count() + imported.filter(task__gold_use="").count(),
        begun=work.filter(Q(state=State.LEASED) | Q(state=State.EXPIRED, has_draft=True)).count(),
        rulings=rulings.count(),
        model_answers=ModelAnswer.objects.filter(task__in=tasks, is_swapped=False).count(),
        is_gold=any(task.gold_use in Task.GoldUse.values for task in tasks),
    )
