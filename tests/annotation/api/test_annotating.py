from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from annotation.accounts import members
from annotation.models import Answer, Assignment, Flag
from tests.support.study import Caller, answers, campaign_of, team

pytestmark = pytest.mark.usefixtures("database")
NEXT = "campaigns/pilot/next/"


@pytest.fixture
def campaign(database):
    return campaign_of(1, overlap=1, texts=["One.", "Two.", "One."])


@pytest.fixture
def callers(campaign):
    return [Caller(member) for member in team(campaign, 2)]


def test_next_never_holds_the_source_and_shows_a_repeated_text_once(callers):
    callers[0].take()
    reply = callers[0].post(NEXT)
    assert b"Source" not in reply.content
    assert sorted(c["text"] for c in reply.json()["assignment"]["candidates"]) == ["One.", "Two."]


def test_the_whole_cycle(callers):
    a, b = callers
    path, shown = a.take()
    assert b.post(NEXT).json()["state"] == "wait"
    for order in (shown, shown[::-1]):
        reply = a.post(f"{path}/submit/", answers(order))
        assert (reply.status_code, reply.json()) == (200, {"revision": 1, "counted": True})
    reply = a.post(NEXT).json()
    assert (reply["state"], reply["progress"]) == ("done", {"answered": 1, "tasks": 1})
    assert b.post(NEXT).json()["state"] == "done"


def test_answers_before_the_reveal_are_refused(callers):
    path, shown = callers[0].take(reveal=False)
    assert callers[0].post(f"{path}/submit/", answers(shown)).status_code == 409
    assert not Answer.objects.exists()


def test_incomplete_or_malformed_answers_are_refused_with_the_cause(callers):
    path, shown = callers[0].take()
    bodies = {
        "answers: This field is required": {},
        "Expected a dictionary": [],
        f"no answers: [{shown[1]}]": answers(shown[:1]),
        f"repeated or not in this task: [{shown[0]}]": answers([*shown, shown[0]]),
        "not in this task: [999]": answers([*shown, 999]),
        "answers.0.truthful: This field may not be null": answers(shown, truthful=None),
        "answers.1.content: Must be a valid boolean": answers(shown, content="maybe"),
        "answers.0.content: This field is required": {"answers": [{"candidate": shown[0]}]},
        "timing.reading_seconds": answers(shown) | {"timing": {"reading_seconds": -1}},
        "JSON parse error": "{",
        "nested too deeply": "[" * 100_000,
    }
    for cause, body in bodies.items():
        reply = callers[0].post(f"{path}/submit/", body)
        assert (reply.status_code, cause in reply.json()["detail"]) == (400, True), reply.json()
    assert not Answer.objects.exists()


def test_a_correction_needs_the_next_revision(callers):
    a = callers[0]
    path, shown = a.take()
    a.post(f"{path}/submit/", answers(shown))
    corrected = answers(sorted(shown), content=False)
    assert a.post(f"{path}/submit/", corrected).status_code == 409
    assert a.post(f"{path}/submit/", corrected | {"revision": 2}).json()["revision"] == 2
    assert a.post(f"{path}/submit/", answers(shown)).status_code == 409
    assert a.client.get("/api/v1/campaigns/pilot/last/").json()["answers"] == corrected["answers"]


def test_without_the_clients_times_the_server_uses_its_clock(callers):
    path, shown = callers[0].take()
    callers[0].post(f"{path}/submit/", answers(shown))
    done = Assignment.objects.get()
    assert done.reading_seconds == (done.revealed_at - done.claimed_at).total_seconds()
    assert done.answering_seconds > 0


def test_the_servers_clock_stops_at_the_length_of_a_lease(callers):
    path, shown = callers[0].take()
    Assignment.objects.update(claimed_at=F("claimed_at") - timedelta(hours=8))
    callers[0].post(f"{path}/submit/", answers(shown))
    assert Assignment.objects.get().reading_seconds == 10 * 60


def test_the_clients_times_are_stored_and_outlive_a_correction(callers):
    path, shown = callers[0].take()
    for revision, seconds in [(1, 9.0), (2, 0.5)]:
        timing = {"reading_seconds": seconds / 2, "answering_seconds": seconds}
        body = answers(shown, content=revision == 1) | {"revision": revision, "timing": timing}
        callers[0].post(f"{path}/submit/", body)
    done = Assignment.objects.get()
    assert (done.revision_number, done.reading_seconds, done.answering_seconds) == (2, 4.5, 9.0)


def test_someone_elses_assignment_does_not_exist(callers):
    owner, other = callers
    path, shown = owner.take()
    for action in ("reveal", "submit", "skip", "flag", "renew"):
        assert other.post(f"{path}/{action}/", answers(shown) | {"reason": "x"}).status_code == 404
    assert other.client.get(f"/api/v1/{path}/").status_code == 404
    assert other.post(f"assignments/{10**30}/reveal/").status_code == 404


def test_a_flag_needs_a_reason_and_is_stored_once(callers):
    path, _ = callers[0].take()
    for bad in (" ", "a\x00b", "x" * 2001):
        assert callers[0].post(f"{path}/flag/", {"reason": bad}).status_code == 400
    for _ in range(2):
        assert callers[0].post(f"{path}/flag/", {"reason": "Cut off"}).status_code == 200
    assert Flag.objects.get().reason == "Cut off"


def test_strangers_outsiders_and_leads_get_no_task(campaign):
    assert Client().post(f"/api/v1/{NEXT}").status_code == 401
    assert Client(headers={"Authorization": "Token x"}).post(f"/api/v1/{NEXT}").status_code == 401
    assert Caller(members.add(campaign_of(slug="other"), "outsider")).post(NEXT).status_code == 404
    assert Caller(members.add(campaign, "boss", role="lead")).post(NEXT).status_code == 403


def test_a_session_needs_its_csrf_token_and_its_own_person(campaign, signed_in):
    [member] = team(campaign, 1)
    client = signed_in(member, enforce_csrf_checks=True)
    token = {"X-CSRFToken": client.cookies["panch_csrf"].value}
    statuses = [
        client.post(f"/api/v1/{NEXT}", content_type="application/json", headers=sent).status_code
        for sent in ({}, token | {"Panch-Person": "0"}, token)
    ]
    assert statuses == [403, 401, 200]
