import pytest

from annotation import engine
from annotation.accounts import consent, members
from annotation.models import Campaign, Consent, Participant
from annotation.monitoring.progress import progress
from tests.annotation.api.calling import as_lead
from tests.support.gold import answer_well, make_gold
from tests.support.people import client_of, lead_of
from tests.support.prolific import inside, study_of
from tests.support.study import Caller, answer, answers, campaign_of, claim, counted

pytestmark = pytest.mark.usefixtures("sqlite")
PAGE, WORK = "/campaigns/pilot/consent/", "/campaigns/pilot/annotate/"
TEXT = "We store **your answers**. <script>alert(1)</script>"
NEW, NEXT = "We also publish them.", "campaigns/pilot/next/"


def test_tasks_come_after_agreeing_and_the_words_agreed_to_are_kept():
    member = members.add(campaign_of(), "asha")
    client = client_of(member.person)
    assert client.get(PAGE).url == WORK
    Campaign.objects.update(consent_text=TEXT)
    page = client.get(WORK, follow=True).text
    assert ("<strong>your answers</strong>" in page, "<script>alert" in page) == (True, False)
    assert "no work of yours is stored" in client.post(PAGE, {"decline": "yes"}).text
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


@pytest.fixture
def agreed(sqlite):
    member = members.add(campaign_of(3, overlap=1), "asha")
    consent.change_text(member.campaign, TEXT, is_minor=False, by=None)
    consent.agree(member, consent.fingerprint(TEXT))
    return member


@pytest.mark.parametrize("is_minor", [False, True])
@pytest.mark.parametrize("way", ["page", "api", "command"])
def test_a_changed_text_is_agreed_to_again_unless_it_is_minor(
    agreed, panch, tmp_path, way, is_minor
):
    sent = {"consent_text": NEW} | ({"consent_change_is_minor": True} if is_minor else {})
    if way == "page":
        lead = client_of(lead_of(agreed.campaign).person)
        lead.post("/campaigns/pilot/settings/", sent | {"overlap": 1, "lease_minutes": 10})
    elif way == "api":
        as_lead(agreed.campaign)("PATCH", "settings/", sent)
    else:
        (file := tmp_path / "consent.md").write_text(f"{NEW}\n")
        done = panch("campaign", "consent", "pilot", file, *["--minor"] * is_minor)
        assert f"must agree again: {0 if is_minor else 1}." in done.err
    assert Campaign.objects.get().consent_text == NEW
    assert Caller(agreed).post(NEXT).json().get("code") == (None if is_minor else "consent")
    assert ("marked as minor" in agreed.campaign.audit_entries.last().detail) == is_minor


def test_the_task_in_hand_is_taken_once_they_agree_and_both_texts_are_kept(agreed):
    caller, client = Caller(agreed), client_of(agreed.person)
    path, shown = caller.take()
    consent.change_text(agreed.campaign, NEW, is_minor=False, by=None)
    refused = caller.post(f"{path}/submit/", answers(shown))
    assert (refused.status_code, refused.json()["code"]) == (403, "consent")
    lead = client_of(lead_of(agreed.campaign).person)
    assert "To an earlier text" in lead.get("/campaigns/pilot/people/").text
    page = client.get(WORK, follow=True).text
    assert ("The consent text has changed" in page, NEW in page) == (True, True)
    client.post(PAGE, {"agree": consent.fingerprint(NEW)})
    assert caller.post(f"{path}/submit/", answers(shown)).json()["counted"]
    assert [one.text for one in Consent.objects.order_by("pk")] == [TEXT, NEW]


@pytest.mark.parametrize(("texts", "status"), [([TEXT], 200), (["", TEXT], 200), (["", NEW], 403)])
def test_only_other_words_ask_again_even_after_the_text_was_removed(agreed, texts, status):
    for text in texts:
        consent.change_text(agreed.campaign, text, is_minor=False, by=None)
    assert Caller(agreed).post(NEXT).status_code == status


def test_a_minor_change_does_not_waive_an_earlier_one(agreed):
    consent.change_text(agreed.campaign, NEW, is_minor=False, by=None)
    consent.change_text(agreed.campaign, f"{NEW} Thanks.", is_minor=True, by=None)
    assert Caller(agreed).post(NEXT).status_code == 403


@pytest.mark.parametrize("work", ["answer", "draft", "skip"])
def test_someone_who_declines_is_told_of_the_work_that_is_stored(agreed, work):
    held = claim(agreed)
    if work == "draft":
        body = {"writer": "tab", "sequence": 1, "edits": [{"position": 0, "value": True}]}
        Caller(agreed).post(f"assignments/{held.pk}/draft/", body)
    else:
        {"answer": answer, "skip": engine.skip}[work](held)
    consent.change_text(agreed.campaign, NEW, is_minor=False, by=None)
    page = client_of(agreed.person).post(PAGE, {"decline": "yes"}).text
    assert ("is still stored" in page, "no work of yours" in page) == (True, False)
    assert ("still count" in page) == (work == "answer") == bool(counted(agreed.campaign)["0"])
    assert not agreed.assignments.filter(state="leased").exists()


@pytest.mark.parametrize("state", ["open", "closed"])
def test_a_page_left_open_stores_nothing_more_for_someone_who_declined(agreed, state):
    caller = Caller(agreed)
    path, shown = caller.take()
    consent.change_text(agreed.campaign, NEW, is_minor=False, by=None)
    assert "no work of yours" in client_of(agreed.person).post(PAGE, {"decline": "yes"}).text
    body = {"writer": "tab", "sequence": 1, "edits": [{"position": 0, "value": True}]}
    Campaign.objects.update(state=state)
    assert caller.post(f"{path}/draft/", body).json()["code"] == "consent"
    assert caller.post(f"{path}/submit/", answers(shown)).json()["code"] == "consent"
    assert not consent.has_stored_work(agreed)
    assert not agreed.assignments.get().edits.exists()


@pytest.mark.parametrize(
    ("quota", "acts", "code"),
    [
        (1, ["answer"], "C0MPLETE"),
        (3, ["answer"], "C0MPLETE"),
        (3, ["skip", "skip", "answer"], "N0CONSENT"),
    ],
)
def test_declining_a_new_text_keeps_the_code_that_the_work_had_earned(quota, acts, code):
    study = study_of(quota=quota)
    visitor = inside(study)
    for act in acts:
        getattr(visitor, act)()
    consent.change_text(study.campaign, NEW, is_minor=False, by=None)
    page = visitor.post(PAGE, {"decline": "yes"}).text
    assert f"complete?cc={code}" in page
    assert ("change your mind" in page) == (code == "N0CONSENT")
    if code == "C0MPLETE":
        assert (visitor.get(WORK).status_code, visitor.next()["exit"]["code"]) == (200, code)


def test_declining_after_the_quiz_is_paid_as_screening_and_agreeing_needs_a_place():
    study = study_of(max_participants=1)
    make_gold(study.campaign, 2, "quiz")
    visitor = inside(study)
    answer_well(claim(Participant.objects.get().member))
    consent.change_text(study.campaign, NEW, is_minor=False, by=None)
    assert "complete?cc=SCR33NED" in visitor.post(PAGE, {"decline": "yes"}).text
    inside(study, pid="pid2")
    page = visitor.post(PAGE, {"agree": consent.fingerprint(NEW)}, follow=True)
    assert ("gone to someone else" in page.text, Consent.objects.exists()) == (True, False)


@pytest.mark.parametrize(("content", "cause"), [(b" \n", "is empty"), (b"caf\xe9", "not UTF-8")])
def test_the_command_refuses_a_bad_file(agreed, panch, tmp_path, content, cause):
    (file := tmp_path / "consent.md").write_bytes(content)
    done = panch("campaign", "consent", "pilot", file)
    assert (done.code, cause in done.err, "consent.md" in done.err) == (1, True, True)
    assert Campaign.objects.get().consent_text == TEXT
