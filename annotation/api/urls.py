from collections.abc import Callable
from typing import Any

from django.http import HttpRequest
from django.urls import path
from django.utils.module_loading import import_string
from django.views.decorators.csrf import csrf_exempt

from annotation.api import (
    annotating,
    annotators,
    attention,
    campaigns,
    disputes,
    documents,
    drafts,
    flags,
    gold,
    guidelines,
    inbox,
    judge_assessment,
    judges,
    kind_routes,
    notices,
    people,
    preview,
    prolific,
    questions,
    releases,
    results,
    sets,
    settings,
    sources,
    timesheet,
    trainings,
    uploads,
)

# In the order of a study, which the docs page keeps.
BEFORE = (
    *(uploads, campaigns, settings, documents, sources, questions, guidelines),
    *(gold, preview, people, prolific),
)
DURING = (
    *(annotating, drafts, inbox, attention, flags, notices),
    *(annotators, timesheet, sets, disputes),
)
ROUTES = [
    *(module.routes for module in BEFORE + DURING),
    *dict.fromkeys(routes for api in kind_routes.registered().values() for routes in api.routes),
    results.routes,
    judges.routes,
    judge_assessment.routes,
    trainings.routes,
    releases.routes,
]


def _of_schema(name: str) -> Callable[[HttpRequest], Any]:
    # DRF's views are exempt too, and these two only read.
    return csrf_exempt(lambda request: import_string(f"annotation.api.schema.{name}")(request))


# Django tries the addresses in turn, so the annotator's come first.
BUSIEST_FIRST = dict.fromkeys([annotating.routes, drafts.routes, *ROUTES])
urlpatterns = [
    *(one for routes in BUSIEST_FIRST for one in routes.patterns()),
    path("schema/", _of_schema("schema"), name="api-schema"),
    path("docs/", _of_schema("docs"), name="api-docs"),
]
