"""Queue the scoring of a corpus's summaries against its references."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, When

from corpora import batches
from corpora.models import Corpus, Document
from generation.ml.metrics import catalog
from generation.models import Metric, Output, Score, Scoring, System
from generation.progress import Progress
from generation.queue import jobs
from generation.systems import discarding

JOB = jobs.JobType("generation.score_summaries", queue="default")
FORGOTTEN_BATCHES = 10  # deleting a score is far cheaper than computing it again


@transaction.atomic
def order(corpus: Corpus, metrics: Sequence[str], options: catalog.Settings) -> list[Scoring]:
    """Other settings for a metric take the place of the earlier ones, and of their scores."""
    catalog.check(metrics, options)
    corpus.lock()
    orders = [
        corpus.scorings.update_or_create(metric=metric, defaults={"settings": asdict(options)})[0]
        for metric in metrics
    ]
    for one in orders:
        queue(one)
    return orders


def catch_up(corpus: Corpus) -> None:
    """Score new summaries or references. The caller holds the corpus's lock."""
    referenced = corpus.documents.exclude(summary="", translated_summary="")
    if not (referenced.exists() and scorable(corpus.pk).exists()):  # the first is the quicker
        return
    if not corpus.scorings.exists() and settings.DEFAULT_METRICS:
        usual = catalog.Settings()
        order(corpus, [name for name in settings.DEFAULT_METRICS if can_run(name, usual)], usual)
    for one in corpus.scorings.all():
        if can_run(one.metric, catalog.Settings(**one.settings)):
            queue(one)


def can_run(metric: str, options: catalog.Settings) -> bool:
    if metric != "meteor":
        return True
    from generation.ml.metrics import wordnet  # nltk is slow to import

    return not wordnet.is_lacking(options.wordnet)


def note_on_references(corpus: Corpus) -> str:
    """Which documents no metric can score, if there are any."""
    material, documents = corpus.material(), corpus.summarised()
    if not (lacking := documents.filter(summary="", translated_summary="").count()):
        return ""
    if lacking == (total := documents.count()):
        return (
            f"No {material.noun} has a reference summary, so no metric can be computed. "
            "To add references, import the file again with a column named reference."
        )
    verb = "has" if lacking == 1 else "have"
    return (
        f"The metrics leave out {lacking:,} of the {material.counted(total)}, "
        f"which {verb} no reference summary."
    )


def note_on_meteor(corpus: Corpus) -> str:
    """Why a corpus that is being scored gets no METEOR, if WordNet is the cause."""
    orders = {one.metric: one.settings for one in corpus.scorings.all()}
    is_wanted = "meteor" in orders or (orders and "meteor" in settings.DEFAULT_METRICS)
    if is_wanted and not can_run("meteor", catalog.Settings(**orders.get("meteor", {}))):
        stopped = f"New summaries get no METEOR: {catalog.NEEDS_WORDNET}."
        return stopped if "meteor" in orders else catalog.METEOR_LEFT_OUT
    return ""


def queue(scoring: Scoring) -> None:
    needs_model = scoring.metric not in catalog.DEFAULT
    (replace(JOB, queue="gpu") if needs_model else JOB).request(scoring.pk)


@transaction.atomic
def remove(found: Scoring | Metric) -> None:
    """Delete a computed or imported metric, with its scores."""
    found.corpus.lock()
    is_computed = isinstance(found, Scoring)
    discarding.discard_metrics(
        found.corpus.metrics.filter(**{"scoring" if is_computed else "pk": found.pk})
    )
    if is_computed:
        Scoring.objects.filter(pk=found.pk).delete()


def forget(documents: Sequence[Document]) -> None:
    """Delete the scores that were computed before these documents gained English references.

    If those may be very many, all the corpus's computed scores go, which takes no time.
    """
    if not documents:
        return
    corpus = Corpus.objects.get(documents=documents[0])
    if not (metrics := corpus.metrics.exclude(scoring=None)).exists():
        return
    if len(documents) * corpus.systems.count() * metrics.count() > FORGOTTEN_BATCHES * batches.ROWS:
        discarding.discard_metrics(metrics)
        return
    stale = Score.objects.filter(metric__scoring__isnull=False).exclude(
        output__system__direction=System.Direction.H2H
    )
    for start in range(0, len(documents), 1000):
        stale.filter(output__document__in=documents[start : start + 1000]).delete()


def with_references(outputs: QuerySet[Any]) -> dict[int, tuple[str, list[str]]]:
    """By id, the text of each of some `scorable` outputs, and all its references."""
    rows = outputs.values_list(
        "pk", "text", "reference", "system__direction", "document__other_summaries"
    )
    return {
        pk: (text, [first] if direction == System.Direction.H2H else [first, *others])
        for pk, text, first, direction, others in rows
    }


def numbers_of_references(corpus_id: int) -> set[int]:
    outputs, in_hinglish = scorable(corpus_id), Q(system__direction=System.Direction.H2H)
    documents = Document.objects.filter(pk__in=outputs.exclude(in_hinglish).values("document"))
    numbers = {1 + len(others) for others in documents.values_list("other_summaries", flat=True)}
    return numbers | {1} if not numbers or outputs.filter(in_hinglish).exists() else numbers


def scorable(corpus_id: int) -> QuerySet[Any]:
    """The outputs to score, each with its first `reference` in the language of its system."""
    reference = Case(
        When(system__direction=System.Direction.H2H, then=F("document__translated_summary")),
        default=F("document__summary"),
    )
    finished = Output.objects.filter(system__corpus=corpus_id, system__is_finished=True)
    return finished.annotate(reference=reference).exclude(reference="")


def progress(scoring: Scoring) -> Progress:
    job, newest = JOB.latest(scoring.pk), scoring.metrics.order_by("pk").last()
    is_active = bool(job and job.is_active)
    return Progress(
        newest.scores.count() if newest else 0,
        scorable(scoring.corpus_id).count(),
        "summaries",
        is_under_way=is_active,
        error=job.failure if job else "",
        state="under way" if is_active else "",
    )
