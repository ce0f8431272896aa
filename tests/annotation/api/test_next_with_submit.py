"""A submit that also takes the next task."""

import pytest

from annotation.models import Assignment, Campaign, Revision
from tests.support.study import Caller, answers, campaign_of, team

NEXT = "campaigns/pilot/next/"


@pytest.fixture
def caller(database):
    return Caller(*team(campaign_of(3, overlap=1), 1))


def submit(caller, path, shown, **more):
    return caller.post(f"{path}/submit/", answers(shown) | {"next": True} | more)


def test_it_gives_what_next_gives_and_never_the_source(caller):
    reply = submit(caller, *caller.take())
    assert b"Source" not in reply.content
    assert reply.json() == {"revision": 1, "counted": True, "next": caller.post(NEXT).json()}
    assert reply.json()["next"]["progress"] == {"answered": 1, "tasks": 3}
    assert Assignment.objects.get(state="leased").revealed_at is None


def test_a_retry_stores_nothing_more_and_gives_the_same_task(caller):
    taken = caller.take()
    assert submit(caller, *taken).json() == submit(caller, *taken).json()
    assert (Revision.objects.count(), Assignment.objects.count()) == (1, 2)


def test_a_refused_answer_takes_no_task(caller):
    path, shown = caller.take()
    caller.post(f"{path}/skip/")
    assert submit(caller, path, shown[1:]).status_code == 400
    assert Assignment.objects.count() == 1


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"state": "closed"}, "closed"), ({"state": "paused"}, "paused"), ({"quota": 1}, "quota")],
)
def test_it_says_why_there_is_no_next_task(caller, change, reason):
    taken = caller.take()
    Campaign.objects.update(**change)
    assert submit(caller, *taken).json()["next"]["reason"] == reason
    assert (Revision.objects.count(), Assignment.objects.count()) == (1, 1)


def test_a_stored_answer_is_acknowledged_even_if_next_would_refuse(caller):
    taken = caller.take()
    submit(caller, *taken, next=False)
    Campaign.objects.update(consent_text="Do you agree?")
    assert submit(caller, *taken).json() == {"revision": 1, "counted": True}
    assert caller.post(NEXT).status_code == 403


@pytest.mark.parametrize("is_skipped", [False, True])
def test_it_lists_an_edit_that_the_submit_left_unfinished(caller, is_skipped):
    path, shown = caller.take()
    edits = [{"position": 0, "value": False}]
    caller.post(f"{path}/draft/", {"writer": "other", "sequence": 1, "edits": edits})
    if is_skipped:
        caller.post(f"{path}/skip/")
    unfinished = submit(caller, path, shown).json()["next"]["unfinished"]
    assert len(unfinished) == 1
    assert unfinished == caller.post(NEXT).json()["unfinished"]
