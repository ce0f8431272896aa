import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from annotation import engine
from annotation.accounts import members
from annotation.errors import NotAllowed
from annotation.models import Assignment, Seat
from annotation.setup import campaigns
from generation.overgeneration import runs
from tests.support.study import (
    answer,
    answer_everything,
    at_once,
    campaign_of,
    claim,
    corpus_of,
    counted,
    pass_minutes,
    record,
    team,
)

pytestmark = pytest.mark.usefixtures("database")


def leased(outcomes):
    return [outcome for outcome in outcomes if isinstance(outcome, Assignment)]


def test_twenty_people_asking_for_one_task_at_once_get_five_leases():
    people = team(campaign_of(1), 20)
    outcomes = at_once(*(lambda p=person: claim(p) for person in people))
    assert len(leased(outcomes)) == 5
    assert sum(isinstance(outcome, engine.Wait) for outcome in outcomes) == 15


def test_two_tabs_asking_at_once_get_the_same_task():
    [person] = team(campaign_of(5), 1)
    outcomes = at_once(*[lambda: claim(person)] * 6)
    assert len({assignment.pk for assignment in outcomes}) == 1
    assert Seat.objects.exclude(assignment=None).count() == 1


def test_a_skipped_seat_goes_to_exactly_one_of_those_who_ask():
    a, b, c, d = team(campaign_of(1, overlap=2), 4)
    skipped, _ = claim(a), claim(b)
    engine.skip(skipped)
    assert len(leased(at_once(lambda: claim(c), lambda: claim(d)))) == 1


def test_a_skipped_task_never_returns_to_whoever_skipped_it():
    [person] = team(campaign_of(2), 1)
    first = claim(person)
    engine.skip(first, reason="Not English")
    engine.skip(first)
    assert [done.task_id for done in answer_everything(person)] == [first.task_id + 1]
    assert Assignment.objects.get(pk=first.pk).skip_reason == "Not English"


def test_someone_who_asks_while_another_holds_the_last_task_is_told_how_long_to_wait():
    a, b = team(campaign_of(1, overlap=1), 2)
    held = claim(a)
    pass_minutes(6)
    wait = claim(b)
    assert wait.reason == "leased"
    assert 3 * 60 < wait.retry_after <= 4 * 60
    answer(held)
    assert claim(b) == engine.Done()


def test_nobody_waits_for_a_task_that_they_have_answered():
    a, b = team(campaign_of(1, overlap=2), 2)
    claim(a)
    answer(claim(b))
    assert claim(b) == engine.Done()


def test_someone_who_answers_three_of_ten_and_vanishes_leaves_seven_to_others():
    gone, stays = team(campaign_of(10, overlap=1), 2)
    for _ in range(3):
        answer(claim(gone))
    claim(gone)
    assert len(answer_everything(stays)) == 6
    pass_minutes(11)
    assert len(answer_everything(stays)) == 1
    assert claim(stays) == engine.Done()


def test_two_of_five_enrolled_can_finish_everything_at_overlap_one():
    campaign = campaign_of(7, overlap=1)
    a, b, *_ = team(campaign, 5)
    at_once(lambda: answer_everything(a), lambda: answer_everything(b))
    assert all(len(names) == 1 for names in counted(campaign).values())


def test_tasks_that_are_begun_come_first():
    campaign = campaign_of(3, overlap=2)
    a, b, c = team(campaign, 3)
    first, second = answer(claim(a)), answer(claim(a))
    assert [claim(b).task_id, claim(c).task_id] == [first.task_id, second.task_id]


def test_activity_keeps_a_lease_and_idleness_loses_it():
    a, b = team(campaign_of(1, overlap=1), 2)
    held = claim(a)
    pass_minutes(9)
    assert engine.renew(held)
    pass_minutes(9)
    assert isinstance(claim(b), engine.Wait)
    pass_minutes(2)
    assert claim(b).task_id == held.task_id
    assert not engine.renew(held)


def test_the_owner_of_an_expired_lease_gets_it_back_before_any_other_task():
    a, b = team(campaign_of(2, overlap=1), 2)
    _, own = claim(a), claim(b)
    pass_minutes(11)
    engine.expire_leases()
    again = claim(b)
    assert (again.pk, again.shown_order) == (own.pk, own.shown_order)


def test_one_expiry_does_not_block_a_team_of_five():
    campaign = campaign_of(3)
    people = team(campaign, 5)
    claim(people[0])
    pass_minutes(11)
    for person in reversed(people):
        answer_everything(person)
    assert all(len(names) == 5 for names in counted(campaign).values())


def test_each_person_sees_their_own_stored_order():
    people = team(campaign_of(1, texts=[f"Text {n}." for n in range(12)]), 5)
    orders = [claim(person).shown_order for person in people]
    assert len({tuple(order) for order in orders}) == 5
    assert len({frozenset(order) for order in orders}) == 1
    assert [claim(person).shown_order for person in people] == orders


def test_people_wait_while_candidates_are_still_to_be_made():
    corpus = corpus_of([record("a")])
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus)
    [person] = team(campaign, 1)
    assert claim(person).reason == "preparing"
    corpus_of([record("a", candidates=["One."]), record("b")])
    run, _ = runs.start(corpus, model="any", lengths=[7], beam=1)
    answer(claim(person))
    assert claim(person).reason == "preparing"
    runs.cancel(run)
    assert claim(person) == engine.Done()


def test_a_lead_does_not_vote():
    with pytest.raises(NotAllowed):
        claim(members.add(campaign_of(1), "boss", role="lead"))


def test_the_database_itself_refuses_a_second_assignment_lease_or_seat():
    campaign = campaign_of(2)
    [person] = team(campaign, 1)
    held = claim(person)
    common = {"member": person, "shown_order": [], "claimed_at": timezone.now()}
    other_task = campaign.tasks.exclude(pk=held.task_id).get()
    breaches = [
        lambda: Assignment.objects.create(task=held.task, state="skipped", **common),
        lambda: Assignment.objects.create(
            task=other_task, state="leased", lease_ends_at=timezone.now(), **common
        ),
        lambda: held.task.seats.update(assignment=held, state="taken"),
    ]
    for breach in breaches:
        with pytest.raises(IntegrityError), transaction.atomic():
            breach()
