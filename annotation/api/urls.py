from annotation.api import (
    annotating,
    annotators,
    campaigns,
    disputes,
    drafts,
    gold,
    guidelines,
    people,
    preview,
    prolific,
    releases,
    results,
    schema,
    sets,
    settings,
    uploads,
)
from annotation.kinds.admissibility.api import generation, gold_proposals, selectors, tryouts
from annotation.kinds.rating.api import systems
from annotation.kinds.translation.api import statistics, translations

# In the order of a study, which the docs page keeps.
MODULES = (
    *(uploads, campaigns, settings, generation, tryouts, systems, guidelines, gold, gold_proposals),
    *(preview, people, prolific, annotating, drafts, annotators, sets, disputes),
    *(translations, statistics, selectors, results, releases),
)
urlpatterns = [
    *(pattern for module in MODULES for pattern in module.routes.patterns()),
    *schema.urlpatterns,
]
