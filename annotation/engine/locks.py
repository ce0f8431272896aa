"""Row locks, held until commit. They are `no_key`, so they never block a foreign key check."""

from django.db.models import QuerySet

from annotation import compiled
from annotation.errors import NotAllowed
from annotation.models import Member, Task


def lock_member(member_id: int) -> Member:
    [member] = _locked_member(member_id)
    return member


def lock_annotator(member_id: int) -> Member:
    member = lock_member(member_id)
    if member.status != Member.Status.ACTIVE:
        raise NotAllowed("You are no longer a member of this campaign.")
    if not member.is_annotator:
        raise NotAllowed(
            f"A {member.role} sees everyone's work, so takes no tasks. Use an annotator account."
        )
    return member


def lock_task(task_id: int) -> Task:
    for task in _locked_task(task_id):
        return task
    raise Task.DoesNotExist


@compiled.rows
def _locked_member(pk: int) -> QuerySet[Member]:
    locked = Member.objects.select_for_update(no_key=True, of=["self"])
    return locked.select_related("campaign").filter(pk=pk)


@compiled.rows
def _locked_task(pk: int) -> QuerySet[Task]:
    return Task.objects.select_for_update(no_key=True).filter(pk=pk)
