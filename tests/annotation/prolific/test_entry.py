import pytest
from django.conf import settings
from django.db import IntegrityError

from annotation.accounts import consent, credentials, members
from annotation.models import Campaign, Member, Participant, Person, ProlificStudy
from annotation.prolific import studies
from annotation.quality import holds
from tests.support.prolific import CODES, Visitor, ids, inside, path_to, study_of
from tests.support.study import at_once, campaign_of

SETTINGS = "/campaigns/pilot/prolific/"
CONSENT = "/campaigns/pilot/consent/"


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


def test_an_id_in_capitals_is_the_same_participant(database):
    study = study_of()
    task = inside(study, pid="5f3a").next()["assignment"]
    assert inside(study, pid="5F3A").next()["assignment"] == task
    assert "already joined" in Visitor().arrive(study, pid="5F3A", session="other").text
    assert Participant.objects.count() == 1


@pytest.mark.parametrize("loses", [None, "login", "cookie"])
def test_one_browser_brings_one_participant(sqlite, loses):
    study = study_of()
    inside(study, pid="known")
    visitor = inside(study)
    if loses:
        del visitor.cookies[settings.SESSION_COOKIE_NAME if loses == "login" else "panch_studies"]
    for pid in ("invented", "known"):
        reply = visitor.arrive(study, pid=pid)
        assert (reply.status_code, "has used this browser" in reply.text) == (403, True)
    assert (visitor.arrive(study).status_code, Participant.objects.count()) == (302, 2)


def test_neither_another_study_nor_a_sign_in_makes_the_browser_forget(sqlite):
    study = study_of()
    other = studies.change(campaign_of(slug="other"), by=None, is_on=True, **CODES)
    visitor = inside(study)
    assert visitor.arrive(other).url == "/campaigns/other/annotate/"
    visitor.get(credentials.new_sign_in_path(members.add(study.campaign, "asha").person))
    assert "has used this browser" in visitor.post(path_to(study, ids("invented"))).text


@pytest.mark.parametrize("is_taken", [False, True])
def test_someone_who_declined_comes_back_only_if_a_place_is_free(database, is_taken):
    study = study_of(max_participants=1)
    consent.change_text(study.campaign, "Agreed?", is_minor=False, by=None)
    first = inside(study)
    first.post(CONSENT, {"decline": "yes"})
    if is_taken:
        inside(study, pid="pid2")
    page = first.post(CONSENT, {"agree": consent.fingerprint("Agreed?")}, follow=True).text
    assert ("gone to someone else" in page, "assignment" in first.next()) == (
        is_taken,
        not is_taken,
    )
    assert "is full" in Visitor().arrive(study, pid="pid3").text


def test_someone_who_left_for_another_reason_waits_for_a_place_too(database):
    study = study_of(max_participants=1)
    first = inside(study)
    first.answer()
    Member.objects.update(hold="failed_checks")
    first.next()
    inside(study, pid="pid2")
    holds.resume(Member.objects.get(outside_id="pid1"), by=None)
    reply = first.next()
    assert (reply["state"], reply["exit"]["code"]) == ("done", "CH3CKS")
    ProlificStudy.objects.update(max_participants=2)
    assert first.next()["state"] == "assigned"
