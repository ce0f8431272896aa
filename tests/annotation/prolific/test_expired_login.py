import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from annotation.accounts import credentials, members
from annotation.models import Participant
from tests.support.prolific import inside, study_of
from tests.support.study import campaign_of

TASKS = "/campaigns/pilot/annotate/"
ADVICE = "<h1>Open the study again from Prolific</h1>"
PASSWORD = 'type="password"'


def expire_logins():
    Session.objects.update(expire_date=timezone.now())


def test_a_participant_is_sent_back_to_prolific_and_carries_on_with_the_same_task(sqlite):
    study = study_of()
    visitor = inside(study)
    visitor.answer()
    before = visitor.next()
    expire_logins()
    for path in (TASKS, "/"):
        page = visitor.get(path, follow=True).text
        assert (ADVICE in page, "work is kept" in page, PASSWORD in page) == (True, True, False)
    assert visitor.arrive(study).url == TASKS
    assert visitor.next() == before
    visitor.answer()
    assert Participant.objects.count() == 1


@pytest.mark.parametrize("way", ["password", "link"])
def test_someone_with_an_account_signs_in_from_that_browser_and_ends_the_advice(sqlite, way):
    study = study_of()
    person = members.add(study.campaign, "asha").person
    person.set_password("a long password")
    person.save()
    visitor = inside(study)
    expire_logins()
    assert f"?account=1&amp;next={TASKS}" in visitor.get(TASKS, follow=True).text
    assert PASSWORD in visitor.get("/sign-in/?account=1").text
    assert PASSWORD in visitor.post("/sign-in/", {"username": "asha", "password": "wrong"}).text
    if way == "password":
        reply = visitor.post("/sign-in/", {"username": "asha", "password": "a long password"})
    else:
        reply = visitor.get(credentials.new_sign_in_path(person))
    assert reply.url == TASKS
    expire_logins()
    assert PASSWORD in visitor.get(TASKS, follow=True).text


def test_the_form_mentions_prolific_only_on_a_site_with_a_study(sqlite):
    campaign_of(slug="other")
    assert "Prolific" not in Client().get("/sign-in/").text
    study_of()
    for slug in ("pilot", "other", "no-such-campaign"):  # alike, so none is given away
        page = Client().get(f"/campaigns/{slug}/annotate/", follow=True).text
        assert ("Here from Prolific?" in page, PASSWORD in page) == (True, True)
