import pytest
from django.db import IntegrityError

from annotation import members
from annotation.models import Campaign, Member, Participant, Person, ProlificStudy
from tests.support.prolific import CODES, Visitor, ids, inside, path_to, study_of
from tests.support.study import at_once, campaign_of

SETTINGS = "/campaigns/pilot/prolific/"


def test_a_lead_sets_it_up_and_gets_the_address_to_paste(sqlite, signed_in):
    lead = signed_in(members.add(campaign_of(), "lead", role="lead"))
    refused = lead.post(SETTINGS, {"is_on": "on", "quota": 7, "study_id": "a b"}).text
    for words in ("need this code to be paid", "Use only letters", 'value="a b"'):
        assert words in refused
    page = lead.post(SETTINGS, {"is_on": "on", "quota": 7, **CODES}, follow=True).text
    study = ProlificStudy.objects.get()
    assert f"/prolific/{study.key}/?PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}&amp;STUDY_ID=" in page
    assert study.campaign.quota == 7

    assert "no participant was added" in lead.get(path_to(study, ids())).text
    assert (Participant.objects.count(), lead.get(SETTINGS).status_code) == (0, 200)
    lead.post(f"{SETTINGS}address/")
    assert Visitor().arrive(study).status_code == 404


def test_an_id_opens_one_campaigns_tasks_and_no_account_of_that_name(sqlite):
    study = study_of()
    namesake = members.add(study.campaign, "pid1", role="lead")
    visitor = inside(study)
    member = Member.objects.get(outside_id="pid1")
    assert (member.person != namesake.person, member.person.has_usable_password()) == (True, False)
    for path in ("/campaigns/pilot/", SETTINGS, f"{SETTINGS}participants.csv", "/site/"):
        assert visitor.get(path).status_code == 403
    with pytest.raises(IntegrityError):
        Member.objects.filter(pk=member.pk).update(role="lead")
    Person.objects.filter(pk=member.person_id).update(is_superuser=True)
    assert "cannot be opened from Prolific" in Visitor().arrive(study).text


def test_the_same_submission_resumes_even_when_paused_and_another_is_refused(sqlite):
    study = study_of()
    task = inside(study).next()["assignment"]
    Campaign.objects.update(state="paused")
    assert inside(study).next()["assignment"] == task
    assert "already joined" in Visitor().arrive(study, session="guess").text
    Member.objects.update(status="excluded")
    assert "no longer take part" in Visitor().arrive(study).text


def test_each_newcomer_who_cannot_come_in_is_told_why(sqlite):
    study = study_of(1, overlap=1, study_id="study1")

    def told(**given):
        reply = Visitor().arrive(study, **{"pid": "new", **given})
        assert reply.status_code in (400, 403)
        return reply.text

    assert "does not say who you are" in told(pid="{{%PROLIFIC_PID%}}")
    assert "does not say who you are" in told(session="")
    assert "is damaged" in told(pid="=1+1\0")
    assert "for another study" in told(study="study2")
    for state, words in [("draft", "not started"), ("paused", "is paused"), ("closed", "closed")]:
        Campaign.objects.update(state=state)
        assert words in told()
    Campaign.objects.update(state="open")
    inside(study).next()
    assert "taken all its tasks" in told()
    ProlificStudy.objects.update(is_on=False)
    assert "no new participants" in told()
    assert Participant.objects.count() == 1


def test_first_requests_at_once_make_one_member_and_keep_to_the_cap(database):
    study = study_of(max_participants=2)
    twice = at_once(*[lambda: Visitor().arrive(study).status_code] * 2)
    others = at_once(*[lambda n=n: Visitor().arrive(study, pid=n).status_code for n in "abc"])
    assert (twice, sorted(others), Person.objects.count()) == ([302, 302], [302, 403, 403], 2)


def test_someone_with_an_account_is_asked_before_being_signed_out(sqlite, signed_in):
    study = study_of()
    client = signed_in(members.add(study.campaign, "asha"))
    assert "going on signs you out" in client.get(path_to(study, ids())).text
    assert not Participant.objects.exists()
    client.post(path_to(study, ids()))
    assert client.session["_auth_user_id"] == str(Participant.objects.get().member.person_id)
