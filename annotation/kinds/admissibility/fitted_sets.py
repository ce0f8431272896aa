"""The candidate sets whose run's generator or own selector learnt from their very sources."""

from typing import Literal

from django.db.models import QuerySet

from annotation.models import FittedSelector
from generation.models import CandidateSet, Run
from generation.systems import learnt


def among(sets: QuerySet[CandidateSet]) -> set[int]:
    """For own selectors. Matches fits by weights and sources by text, so copies are found too."""
    found = trained_on(sets, "selector")
    for run in Run.objects.filter(pk__in=sets.values("run"), selector_weights__isnull=False):
        for fit in FittedSelector.objects.select_related("campaign"):
            if fit.weights == run.selector_weights:
                sources = fit.campaign.tasks.values("document__source")
                seen = sets.filter(run=run, document__source__in=sources)
                found.update(seen.values_list("pk", flat=True))
    return found


def trained_on(sets: QuerySet[CandidateSet], role: Literal["model", "selector"]) -> set[int]:
    """Those whose source was among the training pairs of their run's generator or selector."""
    found: set[int] = set()
    for run in Run.objects.filter(pk__in=sets.values("run")):
        sources = sets.filter(run=run).values_list("pk", "document__source")
        found |= learnt.among(getattr(run, role), sources.iterator())
    return found
