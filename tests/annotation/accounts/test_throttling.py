import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from django.test import Client, RequestFactory, override_settings

from annotation.accounts import credentials, invites, throttling
from annotation.accounts.throttling import LIMIT
from tests.support import prolific
from tests.support.people import account, join, lead_of, sign_in
from tests.support.study import campaign_of


@pytest.mark.parametrize(
    ("path", "status"), [("invite", 404), ("reset", 404), ("sign-in", 403), ("prolific", 404)]
)
def test_wrong_links_are_throttled_by_address_for_a_while(sqlite, monkeypatch, path, status):
    replies = [Client().get(f"/{path}/guess{number}/") for number in range(LIMIT + 1)]
    assert [reply.status_code for reply in replies] == [status] * LIMIT + [429]
    assert 0 < int(replies[-1]["Retry-After"]) <= 15 * 60
    assert Client().post("/sign-in/", {"secret": "guess"}).status_code == 429
    assert Client(REMOTE_ADDR="127.0.0.2").get(f"/{path}/guess/").status_code == status
    monkeypatch.setattr(throttling, "time", lambda: time.time() + 15 * 60)
    assert Client().get(f"/{path}/guess/").status_code == status


def test_a_lab_gets_in_while_one_of_its_people_is_throttled(sqlite):
    campaign, person = campaign_of(), account("asha")
    invite = invites.create(campaign, "annotator", by=lead_of(campaign).person)
    assert [Client().get(f"{invite[:-2]}/").status_code for _ in range(LIMIT + 1)][-1] == 429
    assert {join(invite, f"student-{n}").status_code for n in range(LIMIT + 2)} == {302}
    assert Client().get(credentials.new_sign_in_path(person)).status_code == 302
    assert Client().get(credentials.new_reset_path(person, by=None)).status_code == 200
    assert sign_in("asha").status_code == 302


def test_guesses_at_a_session_id_lock_only_that_participant_at_that_address(sqlite):
    study, guesser = prolific.study_of(), prolific.Visitor()
    prolific.inside(study)
    assert {guesser.arrive(study, session=f"s{n}").status_code for n in range(LIMIT)} == {403}
    assert guesser.arrive(study).status_code == 429
    assert prolific.Visitor(REMOTE_ADDR="127.0.0.2").arrive(study).status_code == 302
    prolific.inside(study, pid="pid2")


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.1", "192.0.2.1"),
        (1, "192.0.2.9, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.9, 192.0.2.1, 192.0.2.2", "192.0.2.1"),
        (1, "", "127.0.0.1"),
        (1, "unknown", "127.0.0.1"),
        (1, "2001:db8:1:2:3:4:5:6%eth0", "2001:db8:1:2::"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
    ],
)
def test_the_address_is_the_one_that_the_sites_own_proxy_saw(proxies, forwarded, address):
    request = RequestFactory().get("/", headers={"X-Forwarded-For": forwarded})
    with override_settings(PROXIES=proxies):
        assert throttling.client_address(request) == address


@override_settings(PROXIES=1)
def test_behind_a_proxy_a_guesser_locks_out_only_themselves(database):
    def status(password, forwarded):
        return sign_in("asha", *password, headers={"X-Forwarded-For": forwarded}).status_code

    account("asha")
    assert [status(["wrong"], f"198.51.100.{n}, 192.0.2.1") for n in range(10)][-1] == 429
    assert [status([], forwarded) for forwarded in ("192.0.2.1", "192.0.2.2")] == [429, 302]


def test_a_wrong_password_is_counted_whatever_comes_with_it(postgresql):
    sent = [{"username": "ß" * 150}, {"note": "a\0b"}, {"a\0b": "note"}]
    for more in sent:
        reply = Client().post("/sign-in/?q=%00", {"username": "asha", "password": "wrong"} | more)
        assert reply.status_code == 403, more


def test_serve_lets_the_proxys_header_through(site):
    site.environment["PANCH_PROXIES"] = "1"
    address = urlsplit(site.serve("serve")[1]).netloc

    def status(forwarded):
        connection = HTTPConnection(address)
        connection.request("GET", "/invite/guess/", headers={"X-Forwarded-For": forwarded})
        return connection.getresponse().status

    assert [status("192.0.2.1") for _ in range(LIMIT + 1)][-1] == 429
    assert status("192.0.2.2") == 404
