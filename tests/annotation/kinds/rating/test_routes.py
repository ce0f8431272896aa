import json

import pytest

from annotation.accounts import members
from annotation.kinds.rating.questions import FIELDS
from annotation.models import Answer
from tests.support.rating import TEXTS, campaign_of, ratings, system_names
from tests.support.study import Caller, at_once, counted, team


@pytest.fixture
def caller(sqlite):
    return Caller(members.add(campaign_of(), "asha"))


def test_a_task_holds_the_chat_and_no_name_of_a_system(caller):
    reply = caller.post("campaigns/pilot/next/")
    task = reply.json()["assignment"]
    assert task["turns"][1] == {"speaker": "Guest", "text": "Yes, see you soon"}
    assert {one["text"] for one in task["candidates"]} == set(TEXTS.values())
    assert not any(name in reply.text for name in TEXTS)


def test_neither_the_order_nor_the_ids_tell_the_systems(sqlite):
    caller = Caller(members.add(campaign_of(40), "asha"))
    shown_first, lowest = set(), set()
    for _ in range(40):
        path, ids = caller.take(reveal=False)
        shown_first.add(system_names(ids)[ids[0]])
        lowest.add(system_names(ids)[min(ids)])
        caller.post(f"{path}/submit/", ratings(ids))
    assert shown_first == lowest == set(TEXTS)


@pytest.mark.parametrize("value", [0, 6, 2.5, True, None, "good"])
def test_a_rating_is_a_whole_number_from_one_to_five(caller, value):
    path, ids = caller.take(reveal=False)
    given = ratings(ids)
    given["answers"][1]["fluency"] = value
    reply = caller.post(f"{path}/submit/", given)
    assert (reply.status_code, Answer.objects.count()) == (400, 0)
    assert "fluency" in reply.text


def test_every_summary_must_be_rated(caller):
    path, ids = caller.take(reveal=False)
    reply = caller.post(f"{path}/submit/", ratings(ids[1:]))
    assert (reply.status_code, str(ids[0]) in reply.text) == (400, True)


def test_a_retry_counts_once_and_never_undoes_a_correction(caller):
    path, ids = caller.take(reveal=False)
    first, second = ratings(ids), ratings(ids, dict.fromkeys(TEXTS, 2))
    bodies = (first, first, second, second | {"revision": 2}, first)
    codes = [caller.post(f"{path}/submit/", body).status_code for body in bodies]
    assert codes == [200, 200, 409, 200, 409]
    stored = caller.client.get(f"/api/v1/{path}/").json()
    assert {one[field] for one in stored["answers"] for field in FIELDS} == {2}, json.dumps(stored)


def test_a_crowd_fills_three_seats_a_chat_and_no_more(database):
    campaign = campaign_of(3)

    def work(caller):
        while task := caller.post("campaigns/pilot/next/").json().get("assignment"):
            ids = [one["id"] for one in task["candidates"]]
            caller.post(f"assignments/{task['id']}/submit/", ratings(ids))

    callers = [Caller(member) for member in team(campaign, 5)]
    at_once(*(lambda one=one: work(one) for one in callers))
    assert [len(set(names)) for names in counted(campaign).values()] == [3, 3, 3]
    assert Answer.objects.count() == 3 * 3 * len(TEXTS)
