from annotation.api import (
    annotating,
    annotators,
    campaigns,
    disputes,
    documents,
    drafts,
    gold,
    gold_drafts,
    guidelines,
    people,
    prolific,
    rehearsal,
    releases,
    results,
    schema,
    selectors,
    sets,
    settings,
    statistics,
    systems,
    translations,
    tryouts,
    uploads,
)

# In the order of a study, which the docs page keeps.
MODULES = (
    *(uploads, campaigns, settings, documents, tryouts, systems, guidelines, gold, gold_drafts),
    *(rehearsal, people, prolific, annotating, drafts, annotators, sets, disputes),
    *(translations, statistics, selectors, results, releases),
)
urlpatterns = [
    *(pattern for module in MODULES for pattern in module.routes.patterns()),
    *schema.urlpatterns,
]
