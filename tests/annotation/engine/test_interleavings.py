"""Races that load rarely hits, forced on PostgreSQL at every statement in turn.

The first action stops before its k-th statement. The second then runs until it ends or waits for
a lock, and both go on. This is repeated for every k.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from django.db import connection
from rest_framework.exceptions import ValidationError

from annotation import engine
from annotation.accounts import members
from annotation.corrections import correcting, withdrawing
from annotation.errors import Conflict, NotAllowed
from annotation.models import Assignment, Campaign
from annotation.questions.definitions import Definitions
from annotation.questions.types import YesNo
from annotation.setup import campaigns, questions
from corpora.errors import Refusal
from tests.support import corrections, rating
from tests.support.services import eventually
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
    with_own_connection,
)

pytestmark = pytest.mark.usefixtures("postgresql")


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()[0]


def interleave(first, second, stop_at):
    """Returns whether the first action had that many statements."""
    stopped, go_on, numbers = threading.Event(), threading.Event(), count()

    def gate(execute, *arguments):
        if next(numbers) == stop_at:
            stopped.set()
            go_on.wait()
        return execute(*arguments)

    def gated():
        with connection.execute_wrapper(gate):
            first()

    with ThreadPoolExecutor(2) as pool:
        one = pool.submit(with_own_connection, gated)
        try:
            eventually(lambda: stopped.is_set() or one.done())
            two = pool.submit(with_own_connection, second)
            eventually(lambda: two.done() or someone_waits_for_a_lock())
        finally:
            go_on.set()
        one.result(), two.result()
    return stopped.is_set()


def in_every_order(scenario):
    """`scenario(slug)` gives two actions and a check."""
    for swap in (False, True):
        for stop_at in count():
            *actions, check = scenario(f"race-{swap}-{stop_at}")
            went_on = interleave(*(reversed(actions) if swap else actions), stop_at)
            check()
            if not went_on:
                break
        assert stop_at > 0


def unless(error, action):
    def run():
        try:
            action()
        except error:
            return

    return run


def assert_finishes_exactly(campaign):
    """Whatever happened, fresh people can bring every task to N votes, and no further."""
    campaign.refresh_from_db()
    for leased in Assignment.objects.filter(task__campaign=campaign, state="leased"):
        assert leased.seat.task == leased.task
        answer(leased)
    for number in range(campaign.overlap + 1):
        answer_everything(members.add(campaign, f"fresh-{number}"))
    assert {len(names) for names in counted(campaign).values()} == {campaign.overlap}


def test_two_claims_for_the_last_seat():
    def scenario(slug):
        campaign = campaign_of(1, overlap=1, slug=slug)
        a, b = team(campaign, 2)

        def check():
            assert Assignment.objects.filter(task__campaign=campaign).count() == 1

        return lambda: claim(a), lambda: claim(b), check

    in_every_order(scenario)


def test_a_claim_and_a_late_answer_for_the_last_seat():
    def scenario(slug):
        campaign = campaign_of(1, overlap=1, slug=slug)
        slow, other = team(campaign, 2)
        late = claim(slow)
        pass_minutes(11)
        return (
            lambda: answer(late),
            lambda: claim(other),
            lambda: assert_finishes_exactly(campaign),
        )

    in_every_order(scenario)


def test_a_submit_and_the_sweeper():
    def scenario(slug):
        campaign = campaign_of(1, overlap=1, slug=slug)
        held = claim(*team(campaign, 1))
        pass_minutes(11)

        def check():
            assert counted(campaign) == {"0": ["ann-0"]}

        return lambda: answer(held), engine.expire_leases, check

    in_every_order(scenario)


def test_two_different_submits_from_two_tabs():
    def scenario(slug):
        held = claim(*team(campaign_of(1, slug=slug), 1))

        def check():
            assert held.revisions.count() == 1

        yes, no = (unless(Conflict, lambda v=v: answer(held, content=v)) for v in (True, False))
        return yes, no, check

    in_every_order(scenario)


def test_a_skip_and_a_claim_never_say_done_while_a_seat_is_open():
    def scenario(slug):
        a, b = team(campaign_of(1, overlap=1, slug=slug), 2)
        held, outcomes = claim(a), []

        def check():
            assert outcomes != [engine.Done()]
            assert claim(b).task_id == held.task_id

        return lambda: engine.skip(held), lambda: outcomes.append(claim(b)), check

    in_every_order(scenario)


@pytest.mark.parametrize("overlap", [1, 3])
def test_a_claim_and_a_change_of_overlap(overlap):
    def scenario(slug):
        campaign = campaign_of(1, overlap=2, slug=slug)
        a, b = team(campaign, 2)
        answer(claim(a))
        change = unless(Refusal, lambda: campaigns.set_overlap(campaign, overlap))
        return lambda: claim(b), change, lambda: assert_finishes_exactly(campaign)

    in_every_order(scenario)


def test_a_submit_and_the_discarding_of_its_author():
    def scenario(slug):
        campaign = campaign_of(1, overlap=1, slug=slug)
        [person] = team(campaign, 1)
        held = claim(person)

        def check():
            assert counted(campaign) == {"0": []}
            assert_finishes_exactly(campaign)

        remove = lambda: members.remove(person, keep_votes=False)  # noqa: E731
        return unless(NotAllowed, lambda: answer(held)), remove, check

    in_every_order(scenario)


def test_new_candidates_and_a_new_campaign():
    def scenario(slug):
        corpus = corpus_of([record("a")], slug)

        def check():
            campaign = Campaign.objects.get(slug=slug)
            assert (campaign.task_count, campaign.seats.count()) == (1, 5)

        return (
            lambda: corpus_of([record("a", candidates=["One."])], slug),
            lambda: campaigns.create(slug, kind="admissibility", corpus=corpus),
            check,
        )

    in_every_order(scenario)


def test_an_answer_and_a_change_of_the_questions():
    def scenario(slug):
        campaign = rating.campaign_of(slug=slug)
        held = claim(members.add(campaign, "asha"))
        other = Definitions((YesNo("funny", "Funny", "Is it funny?"),))

        def check():
            is_changed = Campaign.objects.get(slug=slug).questions == other.questions
            assert Assignment.objects.get(pk=held.pk).revision_number == (0 if is_changed else 1)

        # An answer that comes wholly after the change fails the check of its fields.
        rate = unless((Conflict, ValidationError), lambda: rating.rate(held))
        return rate, unless(Conflict, lambda: questions.replace(campaign, other)), check

    in_every_order(scenario)


@pytest.mark.parametrize("act", ["keep", "redo", "withdraw"])
def test_a_submit_and_a_change_to_its_source(act):
    def scenario(slug):
        campaign = campaign_of(1, overlap=1, slug=slug)
        held, document = claim(*team(campaign, 1)), corrections.document(campaign)

        def change():
            if act == "withdraw":
                return withdrawing.withdraw(campaign, document, answers=0, by=None)
            seen = {"based_on": 1, "answers": 0, "by": None}
            return correcting.correct(campaign, document, "New.", choice=act, **seen)

        def check():
            assert held.revisions.get().source_version == 1
            is_retired = campaign.tasks.get(pk=held.task_id).is_retired
            assert counted(campaign) == {"0": [] if is_retired else ["ann-0"]}
            corrections.restore(campaign)
            assert_finishes_exactly(campaign)

        return lambda: answer(held), unless(Conflict, change), check

    in_every_order(scenario)


def test_a_claim_and_a_redo():
    def scenario(slug):
        campaign = campaign_of(1, overlap=1, slug=slug)
        [member] = team(campaign, 1)

        def check():
            assert_finishes_exactly(campaign)
            assert campaign.seats.get().assignment.revisions.get().source_version == 2

        return lambda: claim(member), lambda: corrections.correct(campaign, "New.", "redo"), check

    in_every_order(scenario)
