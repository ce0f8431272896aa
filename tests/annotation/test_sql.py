from datetime import UTC, datetime, timedelta, timezone
from uuid import uuid4

import pytest
from django.db import DataError, NotSupportedError, connection, transaction

from annotation import sql
from annotation.accounts import access
from annotation.models import Assignment, Campaign, Member, Person, Task
from corpora.models import Document
from tests.support.study import Caller, answer, campaign_of, claim, team


def typed_values(instance):
    values = (getattr(instance, field.attname) for field in instance._meta.fields)
    return [(type(value), value) for value in values]


def test_an_instance_has_the_values_and_types_that_the_orm_reads(database):
    answer(claim(*team(campaign_of(), 1)))
    Campaign.objects.update(creation_key=uuid4())
    for model in (Assignment, Campaign, Document, Member, Person, Task):
        query = f"SELECT {{columns}}, 7 FROM {model._meta.db_table} AS {model._meta.model_name}"
        instance, further = sql.first(query, model)
        assert (typed_values(instance), further) == (typed_values(model.objects.get()), 7)


def test_an_update_counts_its_rows_and_stores_the_time_that_the_orm_would(database):
    [member] = team(campaign_of(), 1)
    in_india = datetime(2030, 1, 1, 17, 30, tzinfo=timezone(timedelta(hours=5.5)))
    update = "UPDATE annotation_member SET resumed_at = %(at)s WHERE id = %(id)s"
    assert [sql.execute(update, at=in_india, id=pk) for pk in (member.pk, member.pk + 1)] == [1, 0]
    assert Member.objects.get(resumed_at=datetime(2030, 1, 1, 12, tzinfo=UTC)) == member


def test_values_are_never_read_as_sql(database):
    [member] = team(campaign_of(), 1)
    query, who = access.MEMBERSHIP, {"person": member.person_id}
    assert sql.first(query, Member, Campaign, slug="pilot", **who)[0] == member
    assert sql.first(query, Member, Campaign, slug="' OR '%s' = '%s", **who) == []


def test_an_id_too_large_for_the_database_is_not_found(database):
    caller = Caller(*team(campaign_of(), 1))
    assert [caller.post(f"assignments/{pk}/renew/").status_code for pk in (2**63, 10**30)] == [
        404
    ] * 2


def test_an_inserted_or_updated_row_is_what_the_orm_would_store(database):
    campaign = campaign_of()
    [member], task = team(campaign, 1), campaign.tasks.get()
    given = {"state": "expired", "shown_order": [2, 1], "claimed_at": datetime.now(UTC)}
    made = sql.insert(Assignment(member=member, task=task, **given))
    assert typed_values(made) == typed_values(Assignment.objects.get(aliases__isnull=True))
    made.draft_timing, made.would_count, made.skip_reason = {"é": 1.5}, True, "not stored"
    sql.update(made, "draft_timing", "would_count")
    stored = Assignment.objects.values_list("draft_timing", "would_count", "skip_reason").get()
    assert stored == ({"é": 1.5}, True, "")


def prepared_statements():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_prepared_statements")
        return cursor.fetchone()[0]


def test_a_statement_is_prepared_once_on_each_connection_even_if_it_fails(postgresql, monkeypatch):
    query = "SELECT 6 / CAST(%(by)s AS integer)"
    monkeypatch.setattr(sql, "PLAN_SECONDS", 0)
    for _ in range(2):
        with pytest.raises(DataError), transaction.atomic():
            sql.first(query, by=0)
        assert (sql.first(query, by=2), prepared_statements()) == ([3], 1)
        connection.close()


def test_a_column_that_changes_its_type_fails_one_query_and_no_more(postgresql):
    campaign_of()
    queries = [f"SELECT {column} FROM annotation_campaign" for column in ("slug", "slug, kind")]
    for query in queries:
        sql.first(query)
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE annotation_campaign ALTER COLUMN slug TYPE varchar(300)")
    with pytest.raises(NotSupportedError), transaction.atomic():
        sql.first(queries[0])
    assert [sql.first(query) for query in queries] == [["pilot"], ["pilot", "admissibility"]]


def test_nothing_is_prepared_behind_a_pooler(postgresql):
    with connection.cursor() as cursor:  # the server's process is then not the one that greeted us
        cursor.execute("CREATE FUNCTION public.pg_backend_pid() RETURNS integer RETURN 0")
        cursor.execute("SET search_path = public, pg_catalog")
    answer(claim(*team(campaign_of(), 1)))
    assert prepared_statements() == 0
