"""Seeded sequences of everything that can happen, done to the engine and to a plain model of it."""

from collections import Counter, defaultdict
from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotation import engine
from annotation.accounts import members
from annotation.errors import Conflict, NotAllowed
from annotation.models import Answer, Assignment, Campaign, Member, Seat, Task
from annotation.setup import campaigns
from corpora.errors import Refusal
from tests.support.engine_rules import Refused, Rules
from tests.support.study import answer, campaign_of, claim, corpus_of, record, team

# Few of each, so that people keep meeting at the same task.
PEOPLE, MOST_TASKS, TEXTS = 4, 4, ["Short."]
people, overlaps = st.integers(0, PEOPLE - 1), st.integers(1, 3)


def given_work(*states):
    return precondition(lambda self: self.work_in(states))


class Campaigning(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.undoing = ExitStack()
        self.undoing.enter_context(transaction.atomic())
        self.undoing.callback(transaction.set_rollback, True)

    def teardown(self):
        self.undoing.close()

    @initialize(tasks=st.integers(1, 2), overlap=overlaps)
    def begin(self, tasks, overlap):
        campaign = campaign_of(tasks, overlap=overlap, texts=TEXTS)
        self.member_ids = [member.pk for member in team(campaign, PEOPLE)]
        self.model = Rules(people=PEOPLE, tasks=tasks, overlap=overlap)
        # Hypothesis turns rules off at random, and a run without claims would try nothing.
        self.claim(0)

    @rule(person=people)
    def claim(self, person):
        try:
            expected = self.model.ask(person)
        except Refused:
            with pytest.raises(NotAllowed):
                claim(self.member(person))
            return
        outcome = claim(self.member(person))
        if isinstance(outcome, Assignment):
            task = self.task_ids().index(outcome.task_id)
            assert isinstance(expected, set)
            assert task in expected
            self.model.lease(person, task)
        else:
            assert (expected, outcome.reason) in [("wait", "leased"), ("done", "finished")]

    @rule(order=st.permutations(range(PEOPLE)))
    def everyone_claims(self, order):
        for person in order:
            self.claim(person)

    @given_work("leased")
    @rule(data=st.data(), is_swept=st.booleans())
    def run_out_of_time(self, data, is_swept):
        work = self.pick(data, "leased")
        work.is_overdue = True
        self.rows(work).update(lease_ends_at=timezone.now() - timedelta(seconds=1))
        if is_swept:
            self.model.expire()
            engine.expire_leases()

    @given_work("leased", "expired", "skipped", "submitted")
    @rule(data=st.data())
    def skip(self, data):
        work = self.pick(data, "leased", "expired", "skipped", "submitted")
        self.both(lambda: self.model.skip(work), lambda: engine.skip(self.rows(work).get()))

    @given_work("leased")
    @rule(data=st.data(), vote=st.booleans())
    def submit(self, data, vote):
        self.send(self.pick(data, "leased"), vote, revision=None)

    @given_work("expired", "skipped")
    @rule(data=st.data(), vote=st.booleans())
    def submit_late(self, data, vote):
        self.send(self.pick(data, "expired", "skipped"), vote, revision=None)

    @given_work("submitted")
    @rule(data=st.data(), vote=st.booleans(), step=st.sampled_from([1, 0, 2, None]))
    def correct_or_repeat(self, data, vote, step):
        work = self.pick(data, "submitted")
        self.send(work, vote, revision=None if step is None else len(work.votes) + step)

    @rule(person=people, keep_votes=st.booleans())
    def remove(self, person, keep_votes):
        self.model.set_status(person, "anonymised" if keep_votes else "excluded")
        members.remove(self.member(person), keep_votes=keep_votes)

    @precondition(lambda self: self.removed())
    @rule(data=st.data())
    def restore(self, data):
        person = data.draw(st.sampled_from(self.removed()))
        self.model.set_status(person, "active")
        members.restore(self.member(person))

    @rule(overlap=overlaps)
    def change_n(self, overlap):
        self.both(
            lambda: self.model.set_overlap(overlap),
            lambda: campaigns.set_overlap(Campaign.objects.get(), overlap),
        )

    @precondition(lambda self: self.model.tasks < MOST_TASKS)
    @rule()
    def add_a_task(self):
        corpus_of([record(self.model.tasks, candidates=TEXTS)], "pilot")
        self.model.tasks += 1

    @invariant()
    def the_tables_say_what_the_model_says(self):
        task_ids, votes = self.task_ids(), defaultdict(list)
        answers = Answer.objects.order_by("revision__number")
        for pk, vote in answers.values_list("revision__assignment", "values__content"):
            votes[pk].append(vote)
        rows = Assignment.objects.values_list("pk", "member", "task", "state", "seat__task")
        stored = [
            (self.member_ids.index(member), task_ids.index(task), state, seat == task, votes[pk])
            for pk, member, task, state, seat in rows
        ]
        assert sorted(stored) == sorted(
            (w.person, w.task, w.state, w.has_place, w.votes) for w in self.model.work.values()
        )

    @invariant()
    def each_task_has_n_seats(self):
        seats = Counter(Seat.objects.values_list("task", flat=True))
        assert list(seats.values()) == [self.model.overlap] * self.model.tasks

    @invariant()
    def each_answer_is_credited_once(self):
        answered = Counter(self.member_ids[work.person] for work in self.model.answers)
        assert Counter(dict(Member.objects.values_list("pk", "answered_count"))) == answered

    def send(self, work, vote, revision):
        self.both(
            lambda: self.model.submit(work, vote, revision),
            lambda: answer(self.rows(work).get(), revision, content=vote),
        )

    def both(self, in_model, in_engine):
        try:
            in_model()
        except Refused:
            with pytest.raises((Conflict, NotAllowed, Refusal)):
                in_engine()
        else:
            in_engine()

    def work_in(self, states):
        return [key for key, work in self.model.work.items() if work.state in states]

    def pick(self, data, *states):
        return self.model.work[data.draw(st.sampled_from(self.work_in(states)), "person, task")]

    def removed(self):
        return [person for person, status in self.model.status.items() if status != "active"]

    def member(self, person):
        return Member.objects.get(pk=self.member_ids[person])

    def task_ids(self):
        return list(Task.objects.order_by("pk").values_list("pk", flat=True))

    def rows(self, work):
        member, task = self.member_ids[work.person], self.task_ids()[work.task]
        return Assignment.objects.filter(member=member, task=task)


@pytest.mark.slow
@pytest.mark.usefixtures("database")
def test_the_engine_keeps_to_its_rules_whatever_happens_in_whatever_order():
    # Shrinking takes minutes here, and forty steps can be read as they are.
    brief = settings(max_examples=20, stateful_step_count=40, phases=[Phase.generate])
    run_state_machine_as_test(Campaigning, settings=brief)
