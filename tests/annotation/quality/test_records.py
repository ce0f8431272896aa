import pytest

from annotation.accounts import members
from annotation.models import Assignment, Person, Task
from annotation.quality.records import records
from benchmarks.simulated_campaign import build
from tests.support.gold import configure, make_gold, work_well
from tests.support.people import client_of
from tests.support.study import answer, answer_everything, campaign_of, claim, team

pytestmark = pytest.mark.usefixtures("sqlite")


def took(member, seconds):
    member.assignments.update(reading_seconds=seconds / 2, answering_seconds=seconds / 2)


def test_a_careless_annotator_stands_out_and_careful_ones_do_not():
    campaign = campaign_of(7, overlap=4)
    make_gold(campaign, 0, "check")
    configure(campaign, check_rate=1)
    *careful, careless = team(campaign, 4)
    for member in careful:
        work_well(member)
        took(member, 40)
    answer_everything(careless)
    took(careless, 4)

    good, *_, bad = records(campaign)
    assert [(r.gold_accuracy.value, r.profile.yes_rate.value) for r in (good, bad)] == [
        (1, 0.5),
        (0.5, 1),
    ]
    assert [r.profile.agreement.value for r in (good, bad)] == pytest.approx([5 / 6, 0.5])
    assert (good.pace.median_seconds, good.pace.total_seconds) == (40, 280)
    assert (good.concerns, list(dict(bad.concerns))) == ([], ["Too fast", "Same answer"])

    members.remove(careless, keep_votes=False)
    assert records(campaign)[0].profile.agreement.value == 1
    assert "Same answer" in dict(records(campaign, including=careless)[-1].concerns)


def test_a_whole_team_can_be_too_fast_and_a_task_that_outlasts_its_lease_counts_whole():
    campaign = campaign_of(5, texts=["word " * 98])
    [member] = team(campaign, 1)
    answer_everything(member)
    took(member, 9)
    Assignment.objects.filter(pk=member.assignments.first().pk).update(
        reading_seconds=3000, answering_seconds=60
    )
    [record] = records(campaign)
    assert "too little to read 100 words" in dict(record.concerns)["Too fast"]
    assert record.pace.total_seconds == 4 * 9 + 3060


def test_the_pages_open_before_anyone_has_answered_and_after_one_answer(signed_in):
    campaign = campaign_of()
    [member] = team(campaign, 1)
    lead, task = signed_in(members.add(campaign, "lead", role="lead")), campaign.tasks.get()
    tails = ["annotators/", f"annotators/{member.pk}/", f"annotators/{member.pk}/exclude/"]
    tails += ["gold/", f"gold/{task.pk}/", "disputes/", f"disputes/{task.pk}/", "sets/?for=gold"]
    tails += [f"sets/?by={member.pk}", f"sets/{task.pk}/?by={member.pk}"]
    for _ in range(2):
        assert {lead.get(f"/campaigns/pilot/{tail}").status_code for tail in tails} == {200}
        answer(member.assignments.first() or claim(member))


@pytest.mark.parametrize(
    ("others", "usual"), [((30, 50), 40), ((30, 50, 90), 50), ((20, 30, 50, 900), 40)]
)
def test_pace_is_compared_with_the_median_of_the_others(others, usual):
    campaign = campaign_of(5, overlap=len(others) + 1)
    for member, seconds in zip(team(campaign, len(others) + 1), (*others, 6), strict=True):
        answer_everything(member)
        took(member, seconds)
    *_, fastest = records(campaign)
    assert fastest.pace.concern == f"Usually takes 6.0 s a task, where the others take {usual} s."


@pytest.mark.slow
def test_the_page_and_the_api_take_a_crowd():
    build("crowd", sources=400, annotators=2001, gold_each=1)
    client = client_of(Person.objects.get(username="lead"))
    Assignment.objects.update(gold_use="")  # so that everyone has answers to compare
    Task.objects.update(gold_use="")
    page = client.get("/campaigns/crowd/annotators/?page=5").text
    assert "Page 5 of 5" in page
    assert "simulated-2000" in page
    assert client.get("/api/v1/campaigns/crowd/annotators/").json()["count"] == 2001
