from collections.abc import Mapping, Sequence

from django.utils import timezone

from annotation import sql
from annotation.errors import Conflict
from annotation.exports.tables import Table
from annotation.kinds.admissibility import exports
from annotation.kinds.admissibility.generation_order import words_with_steps
from annotation.kinds.admissibility.questions import QUESTIONS
from annotation.kinds.questionnaire.grid import Answers
from annotation.kinds.questionnaire.kind import QuestionnaireKind, in_order
from annotation.models import Assignment, Campaign, Task
from generation.models import Candidate

# A reveal shows that the annotator is at work, so it also renews a lease that is still held.
NOTE_REVEAL = """
    UPDATE annotation_assignment SET revealed_at = COALESCE(revealed_at, %(now)s),
        lease_ends_at = CASE WHEN state = 'leased' THEN %(lease_end)s ELSE lease_ends_at END
    WHERE id = %(id)s"""


class Admissibility(QuestionnaireKind):
    description = "people judge candidate summaries of each source"
    default_overlap = 5
    default_questions = QUESTIONS
    overall_verdict = "admissible"

    def own_tables(self, campaign: Campaign) -> dict[str, Table]:
        return exports.tables(campaign)

    def candidate_details(self, candidate: Candidate) -> dict[str, object]:
        return {"picks": candidate.selections.order_by("pk"), "words": words_with_steps(candidate)}

    def present(self, assignment: Assignment) -> dict[str, object]:
        return {
            "candidates": in_order(assignment.task, assignment.shown_ids),
            "revealed": assignment.revealed_at is not None,
        }

    def preview(self, task: Task, texts: Sequence[str]) -> dict[str, object]:
        return {"candidates": self.shuffled(task), "revealed": False, "source": task.source}

    def clean(
        self, assignment: Assignment, payload: Mapping[str, object], *, by_alias: bool
    ) -> Answers:
        if assignment.revealed_at is None:
            raise Conflict("Reveal the source before answering.")
        return super().clean(assignment, payload, by_alias=by_alias)


def reveal(assignment: Assignment) -> str:
    """The source. The first time is noted, since answers are taken only after it."""
    now = timezone.now()
    lease_end = assignment.member.campaign.lease_end()
    sql.execute(NOTE_REVEAL, id=assignment.pk, now=now, lease_end=lease_end)
    assignment.revealed_at = assignment.revealed_at or now
    return assignment.task.document.source


KIND = Admissibility()
