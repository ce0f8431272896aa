"""A task's source as an annotator is sent it. A campaign may withhold it until they ask."""

from django.utils import timezone

from annotation import sql
from annotation.errors import Conflict
from annotation.models import Assignment, Task

# A reveal shows that the annotator is at work, so it also renews a lease that is still held.
NOTE_REVEAL = """
    UPDATE annotation_assignment SET revealed_at = COALESCE(revealed_at, %(now)s),
        lease_ends_at = CASE WHEN state = 'leased' THEN %(lease_end)s ELSE lease_ends_at END
    WHERE id = %(id)s"""


def of(task: Task) -> dict[str, object]:
    if not task.is_chat:
        return {"source": task.source}
    return {"turns": [{"speaker": speaker, "text": text} for speaker, text in task.turns]}


def withheld(assignment: Assignment) -> dict[str, object]:
    """What an assignment has in place of its source."""
    return {"revealed": assignment.revealed_at is not None}


def reveal(assignment: Assignment) -> dict[str, object]:
    """The first time is noted, since answers are taken only after it."""
    now = timezone.now()
    lease_end = assignment.member.campaign.lease_end()
    sql.execute(NOTE_REVEAL, id=assignment.pk, now=now, lease_end=lease_end)
    assignment.revealed_at = assignment.revealed_at or now
    task = assignment.task
    return of(task) | ({"source_version": task.source_version} if task.correction_id else {})


def version_seen(assignment: Assignment, stated: int | None) -> int:
    """If the client does not say, it may still show the text that it was first given."""
    return min(max(stated or 0, assignment.source_version), assignment.task.source_version)


def require_revealed(assignment: Assignment) -> None:
    if assignment.revealed_at is None:
        raise Conflict("Reveal the source before answering.")
