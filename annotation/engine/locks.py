"""Row locks, held until commit. They are NO KEY locks, so they never block a foreign key check."""

from typing import cast

from django.db import connection

from annotation import sql
from annotation.errors import NotAllowed
from annotation.models import Campaign, Member, Task

MEMBER = """
    SELECT {columns} FROM annotation_member AS member
    JOIN annotation_campaign AS campaign ON campaign.id = member.campaign_id
    WHERE member.id = %(id)s"""
TASK = "SELECT {columns} FROM annotation_task AS task WHERE id = %(id)s"


def lock_member(member_id: int) -> Member:
    member, campaign = sql.first(MEMBER + clause("member"), Member, Campaign, id=member_id)
    member.campaign = campaign
    return cast(Member, member)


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
    if row := sql.first(TASK + clause("task"), Task, id=task_id):
        return cast(Task, row[0])
    raise Task.DoesNotExist


def clause(table: str) -> str:
    """SQLite has no row locks. There, the transaction has locked the whole database already."""
    return f" FOR NO KEY UPDATE OF {table}" if connection.vendor == "postgresql" else ""
