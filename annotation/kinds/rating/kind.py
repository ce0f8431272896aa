from collections.abc import Sequence

from annotation.kinds.questionnaire.kind import QuestionnaireKind, in_order
from annotation.kinds.rating.exports import TABLES
from annotation.kinds.rating.questions import QUESTIONNAIRE
from annotation.models import Assignment, Campaign, RatingSetup, Task
from corpora.errors import Refusal


class RatingKind(QuestionnaireKind):
    default_overlap = 3
    default_lease_minutes = 20
    tables = TABLES
    questionnaire = QUESTIONNAIRE

    def open(self, campaign: Campaign) -> list[Task]:
        """`lineups.refresh` makes the tasks, since it may also take them back."""
        if not campaign.corpus.documents.filter(is_chat=True).exists():
            raise Refusal(
                f"the corpus {campaign.corpus.slug!r} has no chats, and rating needs them"
            )
        RatingSetup.objects.create(campaign=campaign)
        return []

    def is_preparing(self, campaign: Campaign) -> bool:
        return not campaign.tasks.exists()

    def present(self, assignment: Assignment) -> dict[str, object]:
        task = assignment.task
        return {"turns": _turns(task), "candidates": in_order(task, assignment.shown_ids)}

    def preview(self, task: Task, texts: Sequence[str]) -> dict[str, object]:
        return {"turns": _turns(task), "candidates": self.shuffled(task)}


def _turns(task: Task) -> list[dict[str, str]]:
    return [{"speaker": speaker, "text": text} for speaker, text in task.turns]


KIND = RatingKind()
