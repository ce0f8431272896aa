import pytest
from django.db.models import ProtectedError

from annotation import engine
from annotation.accounts import members
from annotation.errors import NotAllowed
from annotation.models import Answer
from annotation.monitoring.progress import progress
from annotation.setup import campaigns
from corpora.errors import Refusal
from tests.support.study import (
    answer,
    answer_everything,
    campaign_of,
    claim,
    counted,
    pass_minutes,
    team,
)

pytestmark = pytest.mark.usefixtures("database")


@pytest.fixture
def finished():
    campaign = campaign_of(2)
    people = team(campaign, 6)
    for person in people:
        answer_everything(person)
    return campaign, people


def test_raising_the_overlap_opens_seats_even_for_people_who_were_done(finished):
    campaign, people = finished
    campaigns.set_overlap(campaign, 6)
    assert [len(answer_everything(person)) for person in people] == [0, 0, 0, 0, 0, 2]


def test_raising_the_overlap_counts_a_late_answer():
    campaign = campaign_of(1, overlap=1)
    slow, quick = team(campaign, 2)
    late = claim(slow)
    pass_minutes(11)
    answer(claim(quick))
    answer(late)
    campaigns.set_overlap(campaign, 2)
    assert counted(campaign) == {"0": ["ann-0", "ann-1"]}
    assert campaign.seats.count() == 2


def test_lowering_the_overlap_takes_free_seats_away():
    campaign = campaign_of(2)
    people = team(campaign, 5)
    answer(claim(people[0]))
    campaigns.set_overlap(campaign, 2)
    assert [len(answer_everything(person)) for person in people] == [1, 2, 0, 0, 0]


def test_lowering_the_overlap_below_the_votes_is_refused_and_changes_nothing(finished):
    campaign, _ = finished
    with pytest.raises(Refusal, match="2 of the tasks already have up to 5"):
        campaigns.set_overlap(campaign, 3)
    campaign.refresh_from_db()
    assert (campaign.overlap, campaign.seats.count()) == (5, 10)


def test_a_removed_voter_can_be_kept_anonymised(finished):
    campaign, people = finished
    members.remove(people[0], keep_votes=True)
    assert counted(campaign)["0"] == ["ann-1", "ann-2", "ann-3", "ann-4", people[0].pseudonym]
    assert answer_everything(people[5]) == []
    with pytest.raises(NotAllowed):
        claim(people[0])


def test_a_removed_voter_can_be_discarded_and_refilled_without_deleting_a_row(finished):
    campaign, people = finished
    members.remove(people[0], keep_votes=False)
    assert [len(answer_everything(person)) for person in people[1:]] == [0, 0, 0, 0, 2]
    assert counted(campaign)["0"] == ["ann-1", "ann-2", "ann-3", "ann-4", "ann-5"]
    assert Answer.objects.count() == 6 * 2 * 2


def test_restoring_a_voter_counts_their_votes_only_where_there_is_room(finished):
    campaign, people = finished
    members.remove(people[0], keep_votes=False)
    answer(claim(people[5]))
    members.restore(people[0])
    assert counted(campaign) == {
        "0": ["ann-1", "ann-2", "ann-3", "ann-4", "ann-5"],
        "1": ["ann-0", "ann-1", "ann-2", "ann-3", "ann-4"],
    }


def test_removing_someone_frees_the_task_that_they_hold():
    a, b = team(campaign_of(1, overlap=1), 2)
    held = claim(a)
    members.remove(a, keep_votes=True)
    assert claim(b).task_id == held.task_id


def test_no_delete_cascades_to_votes(finished):
    campaign, people = finished
    for row in (people[0].person, people[0], campaign, campaign.corpus, campaign.tasks.first()):
        with pytest.raises(ProtectedError):
            row.delete()


def test_the_lead_is_told_when_two_of_five_enrolled_are_too_few():
    campaign = campaign_of(3)
    people = team(campaign, 5)
    for person in people[:2]:
        answer_everything(person)
    [warning] = progress(campaign).warnings
    assert "only 2 of the 5" in warning
    for person in people[2:]:
        claim(person)
    assert progress(campaign).warnings == []


def test_the_lead_is_told_when_a_skip_leaves_too_few():
    campaign = campaign_of(3)
    engine.skip(claim(team(campaign, 5)[0]))
    [warning] = progress(campaign).warnings
    assert "Too few people remain to finish 1 of the tasks" in warning
