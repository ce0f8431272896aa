"""Claim and submit do the same work in a campaign of any size. Work is counted, not timed."""

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from annotation.engine.sources import reveal
from annotation.models import Campaign, Member
from tests.support.study import answer, answers, campaign_of, claim, submit, team

SMALL, LARGE, AHEAD = 100, 100_000, 20_000
ROWS_READ = """
    SELECT coalesce(sum(pg_stat_get_xact_tuples_returned(oid)), 0) FROM pg_class
    WHERE relnamespace = 'public'::regnamespace
"""
# Plain SQL, since the ORM would need a minute for this many rows.
GROWTH = """
    INSERT INTO corpora_document (id, corpus_id, external_id, source, summary, other_summaries)
    WITH RECURSIVE n(i) AS (SELECT 1001 UNION ALL SELECT i + 1 FROM n WHERE i < 1000 + {extra})
    SELECT i, {corpus}, 'd' || i, 'Source.', '', '[]' FROM n;

    INSERT INTO annotation_task (id, campaign_id, document_id, candidate_set_id)
    SELECT id, {campaign}, id, (SELECT min(id) FROM generation_candidateset)
    FROM corpora_document WHERE id > 1000;

    INSERT INTO annotation_assignment (id, task_id, member_id, state, shown_order, revision_number,
                                       skip_reason, claimed_at, submitted_at)
    SELECT 1000 + id, id, {member}, 'submitted', '[]', 1, '', CURRENT_TIMESTAMP, CURRENT_TIMESTAMP
    FROM annotation_task WHERE id > 1000 AND id <= 1000 + {ahead};

    INSERT INTO annotation_seat (campaign_id, task_id, assignment_id, state, position)
    SELECT {campaign}, task.id, answer.id, CASE WHEN answer.id IS NULL THEN 'new' ELSE 'taken' END,
           task.id
    FROM annotation_task AS task CROSS JOIN (SELECT 1 AS k UNION SELECT 2) AS seats
    LEFT JOIN annotation_assignment AS answer ON answer.task_id = task.id AND k = 1
    WHERE task.id > 1000 ORDER BY task.id, k;

    INSERT INTO annotation_seat (campaign_id, task_id, state, position)
    SELECT {later_campaign}, id, 'new', id FROM annotation_task WHERE id > 1000 + {ahead}
"""


def work_of(action):
    """(queries, rows that PostgreSQL read or steps that SQLite ran)."""
    steps = []
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # as autovacuum soon would
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            connection.connection.set_progress_handler(lambda: steps.append(1), 10)
            read = lambda: len(steps)  # noqa: E731
        else:
            read = lambda: cursor.execute(ROWS_READ) or int(cursor.fetchone()[0])  # noqa: E731
        before = read()
        with CaptureQueriesContext(connection) as queries:
            action()
        return len(queries), read() - before


def cycle(member):
    assignment = claim(member)
    reveal(assignment)
    submit(assignment, answers(assignment.shown_order))


@pytest.mark.slow
def test_a_cycle_costs_the_same_at_100_and_100_000_tasks_even_20_000_ahead(database):
    campaign = campaign_of(SMALL, overlap=2)
    Campaign.objects.update(check_rate=1)  # so that every claim also looks for a hidden check
    ahead, behind, _ = team(campaign, 3)
    answer(claim(behind))  # a first task also looks for a quiz
    for _ in range(SMALL - 1):
        answer(claim(ahead))
    small = [work_of(lambda m=member: cycle(m)) for member in (ahead, behind)]

    sizes = {"extra": LARGE - SMALL, "ahead": AHEAD}
    sizes["later_campaign"] = campaign_of(1, slug="later").pk  # whose seats must not be walked
    ids = {"corpus": campaign.corpus_id, "campaign": campaign.pk, "member": ahead.pk}
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # checking each foreign key takes most of the time
            cursor.execute("SET LOCAL session_replication_role = replica")
        for statement in GROWTH.format(**sizes, **ids).split(";"):
            cursor.execute(statement)
    assert campaign.tasks.count() == LARGE
    last_own_seat = campaign.seats.filter(assignment__member=ahead).latest("position")
    Member.objects.filter(pk=ahead.pk).update(seat_cursor=last_own_seat.position)

    large = [work_of(lambda m=member: cycle(m)) for member in (ahead, behind)]
    for (few_queries, little_work), (queries, work) in zip(small, large, strict=True):
        assert queries == few_queries
        assert 0 < work <= 1.3 * little_work
