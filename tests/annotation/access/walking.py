"""Every route, and a request to it that leaves the world as it was."""

import re
from copy import deepcopy
from urllib.parse import urlencode

from django.db import connection, reset_queries, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, resolve

from tests.annotation.access.api_rules import API_RULES
from tests.annotation.access.rules import PAGE_RULES
from tests.support.prolific import ids

RULES = PAGE_RULES | API_RULES
# A refusal may still leave a message in the session.
WRITE = re.compile(r'\s*(INSERT INTO|UPDATE|DELETE FROM) (?!"django_session")')


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        is_nested = isinstance(pattern, URLResolver)
        yield from routes(pattern.url_patterns, route) if is_nested else [route]


def address(route, **parameters):
    path = re.sub(r"<\w+:(\w+)>", lambda found: str(parameters.get(found[1], 1)), route)
    return f"/{path}?{urlencode(ids('newcomer'))}" if route.startswith("prolific") else f"/{path}"


def methods(path):
    """Those that an API route has. A page does not say, and none takes others than these two."""
    view = getattr(resolve(path.partition("?")[0]).func, "cls", None)
    every = ("GET", "POST", "PUT", "PATCH", "DELETE")
    return [one for one in every if hasattr(view, one.lower())] if view else every[:2]


def visit(client, cookies, method, path, **options):
    """Returns the reply, its body, and the writes that were rolled back."""
    client.cookies = deepcopy(cookies)
    reset_queries()  # the log is capped, and once it is full no write would be seen
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        reply = client.generic(method, path, **options)
        body = b"".join(reply)
        writes = [query["sql"] for query in queries if WRITE.match(query["sql"])]
        transaction.set_rollback(True)
    return reply, body, writes


def open_routes(site, kind):
    """Each route's address, with the roles that it lets in."""
    for route, rule in RULES.items():
        if kind in rule.only:
            path = address(route, slug=site.slug, **site.parameters[rule.naming])
            yield path, sorted(rule.who & set(site.cookies))
