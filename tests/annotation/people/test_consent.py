import pytest

from annotation import consent, members
from annotation.models import Campaign, Consent, Participant
from annotation.progress import progress
from tests.support.people import client_of, lead_of
from tests.support.prolific import inside, study_of
from tests.support.study import Caller, campaign_of

pytestmark = pytest.mark.usefixtures("sqlite")
PAGE, WORK = "/campaigns/pilot/consent/", "/campaigns/pilot/annotate/"
TEXT = "We store **your answers**. <script>alert(1)</script>"


def test_tasks_come_after_agreeing_and_the_words_agreed_to_are_kept():
    member = members.add(campaign_of(), "asha")
    client = client_of(member.person)
    assert client.get(PAGE).url == WORK
    Campaign.objects.update(consent_text=TEXT)
    page = client.get(WORK, follow=True).text
    assert ("<strong>your answers</strong>" in page, "<script>alert" in page) == (True, False)
    assert "not taking part" in client.post(PAGE, {"decline": "yes"}).text
    assert Caller(member).post("campaigns/pilot/next/").status_code == 403
    assert {client.post(PAGE, {"agree": consent.fingerprint(TEXT)}).url for _ in range(2)} == {WORK}
    assert Caller(member).post("campaigns/pilot/next/").json()["state"] == "assigned"
    Campaign.objects.update(consent_text="Something else.")
    record = client_of(lead_of(member.campaign).person).get(f"/campaigns/pilot/people/{member.pk}/")
    assert ("has changed since" in record.text, Consent.objects.get().text) == (True, TEXT)


def test_nobody_agrees_to_words_that_they_have_not_seen():
    client = client_of(members.add(campaign_of(), "asha").person)
    Campaign.objects.update(consent_text="Something else.")
    page = client.post(PAGE, {"agree": consent.fingerprint(TEXT)}, follow=True)
    assert ("read it again" in page.text, Consent.objects.exists()) == (True, False)


def test_a_participant_who_declines_gets_prolifics_code_for_that():
    study = study_of()
    Campaign.objects.update(consent_text=TEXT)
    visitor = inside(study)
    assert "N0CONSENT" not in visitor.get(PAGE).text
    assert "complete?cc=N0CONSENT" in visitor.post(PAGE, {"decline": "yes"}).text
    assert Participant.objects.get().outcome == "no_consent"


def test_someone_who_declines_is_not_counted_on_until_they_agree():
    member = members.add(campaign_of(overlap=1), "asha")
    client = client_of(member.person)
    Campaign.objects.update(consent_text=TEXT)
    client.post(PAGE, {"decline": "yes"})
    member.refresh_from_db()
    assert member.standing == "Declined to take part"
    assert progress(member.campaign).staffing.is_stuck
    client.post(PAGE, {"agree": consent.fingerprint(TEXT)})
    assert not progress(member.campaign).staffing.is_stuck
