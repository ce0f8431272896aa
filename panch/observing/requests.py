"""Middleware that times each request, for the metrics and for the log."""

import logging
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from prometheus_client import CollectorRegistry, Histogram

from panch.observing.logs import REQUESTS

log = logging.getLogger(REQUESTS)

POLLED = ("healthz", "metrics")
OWN_PROCESS = CollectorRegistry()
DURATIONS = Histogram(
    "panch_request_seconds",
    "Time to a reply's first byte.",
    ["route", "status"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.5, 1, 2.5, 10),
    registry=OWN_PROCESS,
)
Respond = Callable[[HttpRequest], HttpResponse]


def timed(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = respond(request)
        seconds = time.perf_counter() - start
        # The pattern and not the path, which may hold a link's secret or a Prolific id.
        route = request.resolver_match.route if request.resolver_match else "unknown"
        if route not in POLLED:
            DURATIONS.labels(route, response.status_code).observe(seconds)
            about = {"method": request.method, "route": route, "status": response.status_code}
            log.info("request", extra=about | {"milliseconds": round(1000 * seconds, 1)})
        return response

    return middleware
