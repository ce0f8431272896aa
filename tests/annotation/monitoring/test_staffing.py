import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.accounts import members
from annotation.models import Campaign, Member, Person
from annotation.monitoring.progress import of_each, progress
from annotation.prolific import entry, studies
from tests.support.study import answer, campaign_of, claim, team


def warning(campaign):
    campaign.refresh_from_db()
    return "".join(progress(campaign).warnings)


def test_only_people_who_can_be_given_a_task_count(sqlite):
    campaign = campaign_of(2, overlap=2)
    _, second = team(campaign, 2)
    member, person = Member.objects.filter(pk=second.pk), Person.objects.filter(pk=second.person_id)
    Campaign.objects.update(quota=2)
    for rows, field, value in [
        (member, "status", "anonymised"),
        (member, "hold", "by_lead"),
        (member, "origin", "imported"),
        (member, "role", "lead"),
        (member, "answered_count", 2),
        (person, "is_active", False),
    ]:
        assert warning(campaign) == ""
        before = rows.values(field).get()
        rows.update(**{field: value})
        assert "Too few people remain to finish 2 of the tasks" in warning(campaign)
        rows.update(**before)


def test_what_is_left_of_each_quota_must_cover_the_missing_answers(database):
    campaign = campaign_of(6, overlap=1)
    first, second = team(campaign, 2)
    answer(claim(first))
    claim(second)
    Campaign.objects.update(quota=2)
    assert "falls 2 answers short. Invite at least 1 more" in warning(campaign)
    Campaign.objects.update(quota=3)
    assert warning(campaign) == ""
    Campaign.objects.update(quota=1, state="closed")
    assert warning(campaign) == ""


@pytest.mark.parametrize(("cap", "awaited"), [(None, 3), (4, 3), (3, 0)])
def test_participants_that_prolific_can_still_send_are_no_cause_for_alarm(sqlite, cap, awaited):
    campaign = campaign_of(4, overlap=2)
    studies.change(campaign, by=None, is_on=True, quota=2, max_participants=cap)
    entry.enrol(campaign, "p1", "s1")
    assert progress(campaign).staffing.awaited_participants == awaited
    assert ("Raise the cap" in warning(campaign)) == (not awaited)


def test_gold_and_held_tasks_are_not_progress(sqlite):
    campaign = campaign_of(3, overlap=1)
    gold = campaign.tasks.order_by("pk").last()
    gold.seats.all().delete()
    campaign.tasks.filter(pk=gold.pk).update(gold_use="quiz")
    [member] = team(campaign, 1)
    while (assignment := claim(member)).gold_use:
        answer(assignment)
    assert member.assignments.filter(gold_use="quiz", state="submitted").exists()
    so_far = progress(campaign)
    assert (so_far.tasks, so_far.seats, so_far.answers, so_far.uncounted_answers) == (2, 2, 0, 0)
    answer(assignment)
    assert (progress(campaign).finished_tasks, progress(campaign).answers) == (1, 1)


def test_more_campaigns_take_no_more_queries(sqlite):
    campaigns = [campaign_of(size, overlap=1, slug=f"of-{size}") for size in (1, 2, 3)]
    answer(claim(members.add(campaigns[1], "asha")))
    counts = []
    for some in (campaigns[:1], campaigns):
        with CaptureQueriesContext(connection) as queries:
            found = of_each(some)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert [(p.answers, p.seats, bool(p.warnings)) for p in found] == [
        (0, 1, True),
        (1, 2, False),
        (0, 3, True),
    ]
