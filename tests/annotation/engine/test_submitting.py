import pytest

from annotation import engine
from annotation.errors import Conflict
from annotation.models import Answer, Assignment, Revision
from annotation.questions.votes import by_task
from tests.support.study import answer, at_once, campaign_of, claim, counted, pass_minutes, team

pytestmark = pytest.mark.usefixtures("database")


def content_votes(campaign):
    [(_, judged)] = by_task(campaign)
    return [vote.answers["content"] for vote in judged[0].votes]


def test_the_same_submit_sent_twice_at_once_succeeds_twice_and_is_stored_once():
    [person] = team(campaign_of(1), 1)
    held = claim(person)
    replies = at_once(*[lambda: answer(held)] * 4)
    assert [reply.revision_number for reply in replies] == [1, 1, 1, 1]
    person.refresh_from_db()
    assert (Revision.objects.count(), Answer.objects.count(), person.answered_count) == (1, 2, 1)


def test_a_correction_replaces_the_vote_and_keeps_the_old_revision():
    campaign = campaign_of(1)
    held = answer(claim(*team(campaign, 1)))
    answer(held, revision=2, content=False)
    answer(held, revision=2, content=False)
    assert content_votes(campaign) == [False]
    assert Revision.objects.count() == 2


@pytest.mark.parametrize("revision", [None, 1, 2, 4])
def test_a_late_retry_never_undoes_a_correction(revision):
    campaign = campaign_of(1)
    held = answer(claim(*team(campaign, 1)))
    answer(held, revision=2, content=False)
    with pytest.raises(Conflict, match='"revision": 3'):
        answer(held, revision=revision)
    assert content_votes(campaign) == [False]


def test_a_submitted_answer_stays_submitted_when_the_clock_moves_on_and_the_sweeper_runs():
    campaign = campaign_of(1)
    held = answer(claim(*team(campaign, 1)))
    pass_minutes(1000)
    engine.expire_leases()
    assert not engine.renew(held)
    with pytest.raises(Conflict):
        engine.skip(held)
    assert counted(campaign) == {"0": ["ann-0"]}


def test_a_late_answer_takes_a_free_seat():
    campaign = campaign_of(1, overlap=1)
    held = claim(*team(campaign, 1))
    pass_minutes(11)
    engine.expire_leases()
    answer(held)
    assert counted(campaign) == {"0": ["ann-0"]}


def test_a_late_answer_with_no_free_seat_is_kept_and_not_counted():
    campaign = campaign_of(1, overlap=1)
    slow, quick = team(campaign, 2)
    held = claim(slow)
    pass_minutes(11)
    answer(claim(quick))
    answer(held, content=False)
    assert content_votes(campaign) == [True]
    assert Answer.objects.filter(revision__assignment=held, values__content=False).count() == 2


def test_a_late_answer_leaves_a_live_lease_alone_and_counts_once_it_is_given_up():
    campaign = campaign_of(1, overlap=1)
    slow, other = team(campaign, 2)
    late = claim(slow)
    pass_minutes(11)
    held = claim(other)
    answer(late)
    assert counted(campaign) == {"0": []}
    engine.skip(held)
    assert counted(campaign) == {"0": ["ann-0"]}


def test_a_late_answer_takes_the_seat_of_a_lease_that_has_run_out_unswept():
    campaign = campaign_of(1, overlap=1)
    slow, other = team(campaign, 2)
    late = claim(slow)
    pass_minutes(11)
    claim(other)
    pass_minutes(11)
    answer(late)
    assert counted(campaign) == {"0": ["ann-0"]}


def test_a_late_answer_does_not_end_the_lease_on_its_owners_next_task():
    slow, other = team(campaign_of(2, overlap=1), 2)
    late = claim(slow)
    pass_minutes(11)
    claim(other)
    current = claim(slow)
    answer(late)
    assert Assignment.objects.get(member=slow, state="leased") == current
