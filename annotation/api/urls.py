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
    schema,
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
urlpatterns = [*(one for routes in ROUTES for one in routes.patterns()), *schema.urlpatterns]
