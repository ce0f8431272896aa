"""The candidate sets whose run's own selector was fitted to verdicts on their very sources."""

from django.db.models import QuerySet

from annotation.models import FittedSelector
from generation.models import CandidateSet, Run


def among(sets: QuerySet[CandidateSet]) -> set[int]:
    """Matches selectors by weights and sources by text, so that copies are found too."""
    found: set[int] = set()
    for run in Run.objects.filter(pk__in=sets.values("run"), selector_weights__isnull=False):
        for fit in FittedSelector.objects.select_related("campaign"):
            if fit.weights == run.selector_weights:
                sources = fit.campaign.tasks.values("document__source")
                seen = sets.filter(run=run, document__source__in=sources)
                found.update(seen.values_list("pk", flat=True))
    return found
