import csv
from datetime import timedelta

import pytest
from django.db.models import F

from annotation.accounts import members
from annotation.models import Campaign, Member, Participant
from annotation.prolific import exits
from tests.support.gold import answer_well, make_gold
from tests.support.prolific import inside, study_of
from tests.support.study import claim

pytestmark = pytest.mark.usefixtures("sqlite")
COMPLETED = {"code": "C0MPLETE", "url": "https://app.prolific.com/submissions/complete?cc=C0MPLETE"}


def test_the_code_comes_at_the_quota_and_the_lead_can_check_it(signed_in):
    study = study_of(quota=2)
    visitor = inside(study)
    assert "C0MPLETE" not in visitor.get("/campaigns/pilot/annotate/").text
    visitor.answer()
    visitor.answer()
    assert visitor.next()["exit"] == COMPLETED
    Campaign.objects.update(quota=3)
    assert inside(study).next()["exit"] == COMPLETED

    lead = signed_in(members.add(study.campaign, "lead", role="lead"))
    listed = lead.get("/campaigns/pilot/prolific/participants.csv").text
    [row] = csv.DictReader(listed.splitlines())
    wanted = {"participant_id": "pid1", "session_id": "session1", "tasks": "2", "code": "C0MPLETE"}
    assert wanted.items() <= row.items()
    votes = b"".join(lead.get("/campaigns/pilot/export/votes.csv?pseudonyms=1")).decode()
    assert ("annotator-" in votes, "pid1" in votes, "session1" in votes) == (True, False, False)
    Member.objects.filter(origin="prolific").update(status="anonymised")
    page = lead.get("/campaigns/pilot/prolific/").text
    assert ("pid1" in page, "session1" in page) == (False, False)


@pytest.mark.parametrize(
    ("hold", "state", "code"),
    [
        ("", "closed", "C0MPLETE"),
        ("", "paused", None),
        ("failed_quiz", "open", "SCR33NED"),
        ("failed_checks", "open", "CH3CKS"),
        ("failed_checks", "closed", "CH3CKS"),
        ("by_lead", "closed", None),
    ],
)
def test_each_way_out_has_its_code(hold, state, code):
    visitor = inside(study_of())
    visitor.answer()
    Member.objects.update(hold=hold)
    Campaign.objects.update(state=state)
    assert visitor.next().get("exit", {}).get("code") == code


def test_someone_who_only_skipped_gets_no_code_and_is_told_to_return_the_submission():
    visitor = inside(study_of(1))
    visitor.skip()
    reply = visitor.next()
    assert (reply["state"], "exit" in reply) == ("done", False)
    assert "return your submission" in reply["note"]


@pytest.mark.parametrize("state", ["open", "closed"])
@pytest.mark.parametrize(
    ("answered", "skipped", "quota", "is_paid"),
    [
        (1, 5, None, False),
        (1, 5, 4, False),
        (2, 2, 10, False),
        (3, 2, 10, True),
        (1, 0, 10, True),
        (3, 4, 4, True),
        (2, 4, 2, True),
    ],
)
def test_running_out_of_tasks_by_skipping_earns_no_code(answered, skipped, quota, is_paid, state):
    visitor = inside(study_of(answered + skipped, quota=quota))
    for act in [visitor.skip] * skipped + [visitor.answer] * answered:
        act()
    Campaign.objects.update(state=state)
    for reply in (visitor.next(), visitor.next()):
        assert reply.get("exit") == (COMPLETED if is_paid else None)
        assert ("skipped too many" in reply.get("note", "")) != is_paid
    assert Participant.objects.get().outcome == ("completed" if is_paid else "skipped")


def test_passing_the_quiz_and_skipping_the_rest_earns_no_code():
    study = study_of(2)
    make_gold(study.campaign, 1, "quiz")
    visitor = inside(study)
    answer_well(claim(Member.objects.get()))
    visitor.skip()
    assert "exit" not in visitor.next()


def test_a_participant_waits_only_a_minute_for_tasks_that_others_hold():
    study = study_of(2, overlap=1)
    visitor, other = inside(study), inside(study, pid="pid2")
    other.next()
    visitor.answer()
    reply = visitor.next()
    assert (reply["state"], reply["retry_after"], "exit" in reply) == ("wait", 60, False)
    Participant.objects.update(waiting_since=F("waiting_since") - timedelta(minutes=1))
    assert visitor.next()["exit"] == COMPLETED


def test_declining_has_a_code_for_participants_alone_and_can_be_taken_back():
    study = study_of()
    visitor = inside(study)
    assert exits.exit_for(Member.objects.get(), "no_consent")["code"] == "N0CONSENT"
    assert exits.exit_for(members.add(study.campaign, "asha"), "no_consent") is None
    visitor.answer()
    assert Participant.objects.get().outcome == ""


@pytest.mark.parametrize(("quota", "told"), [(1, "code is C0MPLETE"), (2, "no completion code")])
def test_an_excluded_participant_is_told_and_keeps_a_code_that_they_earned(quota, told):
    visitor = inside(study_of(quota=quota))
    visitor.answer()
    visitor.next()
    members.remove(Member.objects.get(), keep_votes=False)
    page = visitor.get("/campaigns/pilot/annotate/")
    assert (page.status_code, "no longer take part" in page.text) == (403, True)
    assert told in page.text
