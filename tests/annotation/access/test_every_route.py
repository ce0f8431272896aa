"""Every page and API route, as each role and as a stranger."""

import re

import pytest
from django.contrib.messages import get_messages
from django.test import Client
from django.urls import get_resolver

from tests.annotation.access import world
from tests.annotation.access.rules import EVERYONE, IN_CAMPAIGN, KINDS, TRANSLATED
from tests.annotation.access.walking import RULES, address, methods, routes, visit


def gets_in(client, cookies, path):
    """By any method. Each request is rolled back, so that the next finds the same world."""
    outcomes = []
    for method in methods(path):
        reply, body, writes = visit(client, cookies, method, path)
        outcomes.append(not is_refusal(reply))
        if not outcomes[-1]:
            assert writes == [], (method, path)
            assert world.PRIVATE.encode() not in body, (method, path)
    return any(outcomes)


def is_refusal(reply):
    return (
        reply.status_code in (401, 403, 404, 405)
        or reply.get("Location", "").startswith("/sign-in/?next=")
        # Someone else's upload is answered like one that has expired.
        or any("That upload" in str(told) for told in get_messages(reply.wsgi_request))
    )


def test_every_route_has_a_rule():
    assert sorted(routes(get_resolver().url_patterns)) == sorted(RULES)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_each_route_lets_in_those_whom_its_rule_names_and_nobody_else(sqlite, kind):
    site, client = world.build(kind), Client()
    assert set(site.cookies) == EVERYONE - (set() if kind == TRANSLATED else {"reviewer"})
    found, wanted = {}, {}
    for route, rule in RULES.items():
        path = address(route, slug=site.slug, **site.parameters.get(rule.naming, {}))
        found[route] = {role for role, jar in site.cookies.items() if gets_in(client, jar, path)}
        wanted[route] = rule.who & set(site.cookies) if kind in rule.only else set()
    assert found == wanted


@pytest.mark.parametrize("kind", KINDS)
def test_a_lead_reaches_no_row_of_another_campaign_through_their_own(sqlite, kind):
    site, client = world.build(kind), Client()
    paths = [
        address(route, slug=site.other_slug, **site.parameters[rule.naming])
        for route, rule in RULES.items()
        if IN_CAMPAIGN in route and re.search(":(pk|key)>", route)
        if kind in rule.only
    ]
    assert len(paths) > 10
    assert [path for path in paths if gets_in(client, site.cookies["other lead"], path)] == []


def test_a_head_request_to_a_form_is_answered_and_changes_nothing(sqlite):
    site, client = world.build(TRANSLATED), Client()
    for role, route in ("lead", f"{IN_CAMPAIGN}releases/"), ("admin", "site/people/<int:pk>/"):
        path = address(route, slug=site.slug, **site.parameters.get(RULES[route].naming, {}))
        reply, _, writes = visit(client, site.cookies[role], "HEAD", path)
        assert (reply.status_code, writes) == (200, [])
