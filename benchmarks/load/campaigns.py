"""Open campaigns of any size, and an annotator who is far ahead in one."""

from itertools import islice

from django.db import connection, transaction
from django.utils import timezone

from annotation.accounts import members
from annotation.models import Assignment, Campaign, Member, Seat
from annotation.setup import campaigns
from benchmarks.simulated_campaign import VOTES, record
from generation.importing import import_records


def open_campaign(slug: str, tasks: int) -> Campaign:
    records = [record(number) for number in range(tasks)]
    corpus = import_records(slug, records, file_name="simulated.jsonl").corpus
    return campaigns.create(
        slug, kind="admissibility", corpus=corpus, overlap=VOTES, is_simulated=True
    )


@transaction.atomic
def someone_ahead(campaign: Campaign, tasks: int) -> Member:
    """They hold a seat of each of the first tasks, without judgments, which no cycle reads."""
    member, now = members.add(campaign, "simulated-ahead"), timezone.now()
    in_order = campaign.seats.order_by("position").values_list("pk", "task", "position")
    seats = list(islice(in_order.iterator(), 0, tasks * VOTES, VOTES))
    answered = {"state": Assignment.State.SUBMITTED, "revision_number": 1, "submitted_at": now}
    Assignment.objects.bulk_create(
        Assignment(member=member, task_id=task, shown_order=[], claimed_at=now, **answered)
        for _, task, _ in seats
    )
    made = member.assignments.order_by("pk").values_list("pk", flat=True)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {Seat._meta.db_table} SET state = 'taken', assignment_id = %s WHERE id = %s",
            list(zip(made, (pk for pk, _, _ in seats), strict=True)),
        )
    member.answered_count, member.seat_cursor = tasks, seats[-1][2]
    member.save()
    return member


def settle() -> None:
    """Do now what autovacuum soon would, so that it is not counted as the cost of a cycle."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
            cursor.execute("CHECKPOINT")
