from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client

from annotation.accounts import credentials, members
from annotation.models import Campaign
from tests.support.people import (
    NEW_PASSWORD,
    PASSWORD,
    account,
    admin,
    client_of,
    is_signed_in,
    lead_of,
    log,
    opens_api,
    secret_on,
    sign_in,
    twice,
)
from tests.support.study import answer_everything, campaign_of

pytestmark = pytest.mark.usefixtures("sqlite")


def test_a_password_opens_the_name_in_any_case_and_leads_to_the_work():
    members.add(campaign_of(), account("Āsha").username)
    assert sign_in(" āSHA ").url == "/campaigns/pilot/annotate/"
    wrong, unknown = sign_in("Āsha", "wrong"), sign_in("nobody")
    assert all("do not match" in page.text for page in (wrong, unknown))
    assert 'value="Āsha"' in wrong.text


@pytest.mark.parametrize(
    ("target", "expected"),
    [("/account/", "/account/"), ("//elsewhere.example/", "/"), ("http://testserver.example", "/")],
)
def test_signing_in_goes_on_only_to_a_page_of_this_site(target, expected):
    account("asha")
    assert sign_in("asha", path=f"/sign-in/?next={target}").url == expected


def test_ten_wrong_passwords_lock_that_name_at_that_address_for_a_while():
    person, _ = account("asha"), account("ravi")
    guesses = [sign_in(name, "wrong").status_code for name in ("asha", "ASHA") * 5]
    assert guesses == [403] * 9 + [429]
    assert "for 15 minutes" in sign_in("asha").text
    assert sign_in("ravi").status_code == 302
    assert sign_in("asha", REMOTE_ADDR="127.0.0.2").status_code == 302
    assert sign_in("asha").status_code == 429
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in(person.username).status_code == 302


def test_a_sign_in_link_works_while_the_password_is_locked():
    link = credentials.new_sign_in_path(account("asha"))
    assert [sign_in("asha", "wrong").status_code for _ in range(10)][-1] == 429
    assert Client().get(link).status_code == 302


def test_the_password_form_counts_guesses_too_and_no_failed_try_stores_a_secret():
    client = client_of(account("asha"))
    sign_in("asha", "nearly right", path="/sign-in/?next=/invite/abc123/")
    sent = {"old_password": "nearly right", **twice(NEW_PASSWORD)}
    assert [client.post("/account/", sent).status_code for _ in range(9)] == [400] * 8 + [429]
    stored = str(list(AccessAttempt.objects.values_list()))
    assert not any(secret in stored for secret in ("nearly right", NEW_PASSWORD, "abc123"))


def test_changing_a_password_ends_other_logins_and_links_but_not_tokens():
    person = account("asha")
    here, there = client_of(person), client_of(person)
    link, token = credentials.new_sign_in_path(person), credentials.new_api_token(person)
    weak = here.post("/account/", {"old_password": PASSWORD, **twice("password123")})
    assert "too common" in weak.text
    here.post("/account/", {"old_password": PASSWORD, **twice(NEW_PASSWORD)})
    assert (is_signed_in(here), is_signed_in(there), opens_api(token)) == (True, False, True)
    assert Client().get(link).status_code == 403
    assert [sign_in("asha", p).status_code for p in (PASSWORD, NEW_PASSWORD)] == [403, 302]


def test_someone_who_came_by_a_link_sets_a_first_password(signed_in):
    signed_in(members.add(campaign_of(), "asha")).post("/account/", twice(PASSWORD))
    assert sign_in("asha").status_code == 302


def test_a_token_is_shown_once_and_only_its_owner_revokes_it_with_the_logins_it_opened():
    person = account("asha")
    client, pasted = client_of(person), Client()
    token = secret_on(client.post("/account/", {"label": "My script"}, follow=True))
    assert token not in client.get("/account/").text + str(list(person.credentials.values()))
    pasted.post("/sign-in/", {"secret": token})
    revoke = f"/account/tokens/{person.credentials.get().pk}/revoke/"
    assert client_of(account("ravi")).post(revoke).status_code == 404
    assert (opens_api(token), is_signed_in(pasted)) == (True, True)
    client.post(revoke)
    assert (opens_api(token), is_signed_in(pasted), is_signed_in(client)) == (False, False, True)
    assert log() == [("asha", "Made an API token"), ("asha", "Revoked an API token")]


def test_signing_out_from_a_stale_page_asks_once_more():
    client = client_of(account("asha"), enforce_csrf_checks=True)
    page = client.post("/sign-out/", {"csrfmiddlewaretoken": "a" * 64}, follow=True)
    assert ("Sign out?" in page.text, is_signed_in(client)) == (True, True)
    client.post("/sign-out/", {"csrfmiddlewaretoken": page.context["csrf_token"]})
    assert not is_signed_in(client)
    assert client.post("/sign-out/", follow=True).redirect_chain[-1][0] == "/sign-in/"
    assert client.post("/account/").status_code == 403


def test_home_lists_only_ones_own_campaigns_with_archived_ones_folded_away():
    pilot, old = campaign_of(2, overlap=3), campaign_of(slug="old")
    lead_of(campaign_of(slug="someone-elses"), "other")
    lead, _ = lead_of(pilot), members.add(old, "lead")
    annotator = members.add(pilot, "asha")
    answer_everything(annotator)
    Campaign.objects.filter(pk=old.pk).update(state="archived")
    current, archived = client_of(lead.person).get("/").text.split("Archived (1)")
    assert "2 of 6 answers in" in current
    assert ("/campaigns/old/" in current, "/campaigns/old/" in archived) == (False, True)
    assert "someone-elses" not in current + archived
    assert "You have answered 2 of 2 tasks" in client_of(annotator.person).get("/").text


def test_only_admins_have_the_site_in_their_header():
    pages = [client_of(person).get("/").text for person in (admin(), account("asha"))]
    assert ['href="/site/"' in page for page in pages] == [True, False]
