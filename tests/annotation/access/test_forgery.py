"""Another site can make a browser send its cookies, and must get nothing done with them."""

import pytest
from django.test import Client

from tests.annotation.access import world
from tests.annotation.access.rules import KINDS
from tests.annotation.access.walking import methods, open_routes, visit
from tests.support.slow import slow_except

TOKEN = "a" * 32
FORGED = {
    "no token": {},
    "another token": {"X-CSRFToken": "b" * 32},
    "another origin": {"X-CSRFToken": TOKEN, "Origin": "http://elsewhere.example"},
}
OFFERED_AGAIN = ("/sign-in/", "/sign-out/")
# Opening such a link is how someone signs in.
WRITE_ON_GET = ("/sign-in/", "/prolific/")


def someone_of(roles):
    return next(
        (role for role in ("lead", "owner") if role in roles), roles[0] if roles else "lead"
    )


@pytest.mark.parametrize("kind", slow_except(KINDS, "translation"))
def test_no_route_acts_on_a_request_without_the_pages_token(sqlite, kind):
    site, client, accepted = world.build(kind), Client(enforce_csrf_checks=True), []
    for path, roles in open_routes(site, kind):
        cookies = site.cookies[someone_of(roles)]
        cookies["panch_csrf"] = TOKEN
        for method in set(methods(path)) - {"GET"}:
            for how, headers in FORGED.items():
                reply, _, writes = visit(client, cookies, method, path, headers=headers)
                if writes or not is_forgery_refusal(path, reply):
                    accepted.append((method, path, how))
    assert accepted == []
    own = {"headers": {"X-CSRFToken": TOKEN}}
    assert visit(client, site.cookies["owner"], "POST", "/account/", **own)[0].status_code == 200


def is_forgery_refusal(path, reply):
    if path in OFFERED_AGAIN:
        return reply.get("Location") == path
    if path.startswith("/api/"):
        return reply.status_code == 403 and "CSRF" in reply.json()["detail"]
    return reply.status_code == 403 and reply.templates[0].name == "403_csrf.html"


@pytest.mark.parametrize("kind", slow_except(KINDS, "translation"))
def test_opening_an_address_changes_nothing(sqlite, kind):
    site, client = world.build(kind), Client()
    changed = {
        path: writes
        for path, roles in open_routes(site, kind)
        if not path.startswith(WRITE_ON_GET)
        if (writes := visit(client, site.cookies[someone_of(roles)], "GET", path)[2])
    }
    assert changed == {}
