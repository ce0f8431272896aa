import pytest

from annotation import engine
from annotation.accounts import members
from annotation.engine.reseating import RESIZING
from annotation.models import Assignment, Campaign
from annotation.monitoring.progress import progress
from annotation.setup import campaigns, lifecycle
from corpora.errors import Refusal
from tests.support.long_writes import before_step, killed_before_step, let_a_worker_finish
from tests.support.study import (
    answer,
    answer_everything,
    campaign_of,
    claim,
    corpus_of,
    counted,
    pass_minutes,
    record,
    team,
)

pytestmark = pytest.mark.usefixtures("database", "small_batches")


def state(campaign):
    """N, and each task's seats."""
    seats = [task.seats.count() for task in campaign.tasks.order_by("pk")]
    return Campaign.objects.get(pk=campaign.pk).overlap, seats


def documents(assignments):
    return [one.task.document.external_id for one in assignments]


def test_a_higher_overlap_that_is_stopped_midway_is_finished_by_a_worker():
    campaign = campaign_of(3, overlap=1)
    first, second = team(campaign, 2)
    answer_everything(first)
    assert claim(second) == engine.Done()
    with killed_before_step(1):
        campaigns.set_overlap(campaign, 3)
    assert state(campaign) == (3, [3, 1, 1])
    so_far = progress(Campaign.objects.get())
    assert (so_far.answers, so_far.seats, so_far.finished_tasks) == (3, 9, 0)
    answer_everything(second)
    assert claim(second).reason == "preparing"
    let_a_worker_finish(RESIZING.job)
    assert state(campaign) == (3, [3, 3, 3])
    answer_everything(second)
    assert claim(second) == engine.Done()
    assert list(counted(campaign).values()) == [["ann-0", "ann-1"]] * 3


def test_all_late_answers_count_from_the_moment_that_the_overlap_rises():
    campaign = campaign_of(3, overlap=1)
    slow, quick = team(campaign, 2)
    engine.skip(claim(slow))
    engine.skip(claim(slow))
    late = claim(slow)
    pass_minutes(11)
    answer_everything(quick)
    answer(late)
    with killed_before_step(0):
        campaigns.set_overlap(campaign, 2)
    assert counted(campaign)["2"] == ["ann-0", "ann-1"]


def test_a_lower_overlap_holds_only_once_no_task_has_more_seats():
    campaign = campaign_of(3, overlap=3)
    with killed_before_step(1):
        campaigns.set_overlap(campaign, 1)
    corpus_of([record(3, candidates=["One."])], "pilot")
    assert state(campaign) == (3, [1, 3, 3, 1])
    let_a_worker_finish(RESIZING.job)
    assert state(campaign) == (1, [1, 1, 1, 1])


@pytest.mark.parametrize("meanwhile", ["claims", "closing"])
def test_a_lower_overlap_is_undone_if_it_has_become_impossible(meanwhile):
    campaign = campaign_of(3, overlap=3)
    people = team(campaign, 3)
    act = {
        "claims": lambda: [claim(person) for person in people],
        "closing": lambda: lifecycle.move(Campaign.objects.get(), "close"),
    }[meanwhile]
    with before_step(1, act), pytest.raises(Refusal, match="stay 3"):
        campaigns.set_overlap(campaign, 1)
    assert state(campaign) == (3, [3, 3, 3])
    assert Campaign.objects.get().coming_overlap is None


def test_a_change_of_overlap_gives_way_to_a_later_one():
    campaign = campaign_of(3, overlap=3)
    raise_it = lambda: campaigns.set_overlap(Campaign.objects.get(), 4)  # noqa: E731
    with before_step(1, raise_it), pytest.raises(Refusal, match="stay 4"):
        campaigns.set_overlap(campaign, 1)
    assert state(campaign) == (4, [4, 4, 4])


def test_a_new_overlap_has_every_answer_tallied_again():
    campaign = campaign_of(3, overlap=3)
    answer_everything(*team(campaign, 1))
    Assignment.objects.update(is_tallied=True)
    campaigns.set_overlap(campaign, 1)
    assert not Assignment.objects.filter(is_tallied=True).exists()


def test_seats_that_an_exclusion_frees_go_out_first_and_no_other_is_touched():
    campaign = campaign_of(4, overlap=1)
    careless, other = team(campaign, 2)
    for person in (careless, other, careless):
        answer(claim(person))
    before = set(campaign.seats.values_list("pk", "task", "position"))
    members.remove(careless, keep_votes=False)
    assert set(campaign.seats.values_list("pk", "task", "position")) == before
    members.restore(careless)
    members.remove(careless, keep_votes=False)
    assert documents(answer_everything(other)) == ["0", "2", "3"]
