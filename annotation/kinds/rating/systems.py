"""A lead's changes to a corpus's systems and metrics. Each is logged, and returns what it did."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.shortcuts import get_object_or_404

from annotation import audit
from annotation.errors import NotAllowed
from annotation.models import Campaign, Person
from annotation.setup import documents
from annotation.setup.model_choices import METRIC_LABELS
from corpora.models import Corpus
from generation.ml.metrics import catalog
from generation.ml.text_models.settings import Decoding
from generation.models import Metric, System
from generation.systems import registry, scoring, writing


def _for_a_lead(act: Callable[..., str]) -> Callable[..., str]:
    """The function then takes the campaign and the lead, in place of the corpus."""

    @wraps(act)
    def change(campaign: Campaign, by: Person, *given: Any, **named: Any) -> str:
        if cause := documents.obstacle(campaign, by, even_if_over=True):
            raise NotAllowed(cause)
        done = act(campaign.corpus, *given, **named)
        audit.record("Changed the systems", by=by, campaign=campaign, detail=done)
        return done

    return change


@_for_a_lead
def run(corpus: Corpus, *, beam: int | None, **chosen: Any) -> str:
    """Takes RunForm's values."""
    system = writing.start(corpus, decoding=Decoding(beam=beam), **chosen)
    return f"The system {system.name} is queued for the workers."


@_for_a_lead
def carry_on(corpus: Corpus, pk: int) -> str:
    writing.carry_on(system := get_object_or_404(corpus.systems, pk=pk))
    return f"The rest of {system.name} is queued."


@_for_a_lead
def cancel(corpus: Corpus, pk: int) -> str:
    system = get_object_or_404(corpus.systems, pk=pk)
    writing.JOB.cancel(system.pk)
    return f"The system {system.name} is stopped, and keeps its summaries so far."


@_for_a_lead
def rename(corpus: Corpus, named: System | Metric, name: str) -> str:
    return registry.rename(named, name)


@_for_a_lead
def remove(corpus: Corpus, pk: int) -> str:
    registry.remove(system := get_object_or_404(corpus.systems, pk=pk))
    return f"The system {system.name} is removed."


@_for_a_lead
def compute(corpus: Corpus, metric: str) -> str:
    """One that is there already keeps its settings, and is tried again."""
    if ordered := corpus.scorings.filter(metric=metric).first():
        scoring.queue(ordered)
    else:
        scoring.order(corpus, [metric], catalog.Settings(bleurt_model=settings.BLEURT_MODEL))
    return f"{METRIC_LABELS[metric]} is queued for the workers."


@_for_a_lead
def remove_computed(corpus: Corpus, pk: int) -> str:
    scoring.remove(found := get_object_or_404(corpus.scorings, pk=pk))
    return f"{METRIC_LABELS[found.metric]} is removed."


@_for_a_lead
def remove_imported(corpus: Corpus, pk: int) -> str:
    scoring.remove(found := get_object_or_404(corpus.metrics, pk=pk, scoring=None))
    return f"The metric {found.name} is removed."
