"""What a worker does with a scoring job. Only workers import this, since it may load torch."""

from itertools import zip_longest

from django.db.models import Exists, OuterRef

from generation.ml.metrics import catalog
from generation.ml.metrics.measuring import measure
from generation.models import Job, Metric, Score, Scoring
from generation.queue import jobs
from generation.systems import discarding, scoring

# A job stops at this limit and queues its successor, so that other work gets a turn.
SUMMARIES_PER_JOB, WITH_A_MODEL = 2000, 200


def score(job: Job) -> None:
    order = Scoring.objects.filter(pk=job.subject or 0).first()
    if order is None:
        return
    options = catalog.Settings(**order.settings)
    # Scores under another signature, such as from an older library, are made anew.
    # A probe gives the whole corpus's signature, since batches differ in their reference counts.
    probes = [["a"] * number for number in scoring.numbers_of_references(order.corpus_id)]
    probed = measure(order.metric, ["a"] * len(probes), probes, options)
    signature = next(iter(probed.values())).signature
    scored = Score.objects.filter(
        output=OuterRef("pk"), metric__scoring=order, metric__signature=signature
    )
    pending = scoring.scorable(order.corpus_id).filter(~Exists(scored)).order_by("document", "pk")
    size = SUMMARIES_PER_JOB if order.metric in catalog.DEFAULT else WITH_A_MODEL
    rows = scoring.with_references(pending[:size])
    texts, references = [text for text, _ in rows.values()], [own for _, own in rows.values()]
    measured = measure(order.metric, texts, references, options) if rows else {}
    with jobs.saving(job):
        order.corpus.lock()
        if not Scoring.objects.filter(pk=order.pk, settings=order.settings).exists():
            return  # it was removed or changed meanwhile
        # Meanwhile a system may have been removed, or a document given more references.
        now = scoring.with_references(scoring.scorable(order.corpus_id).filter(pk__in=rows))
        for name, found in measured.items():
            metric, _ = Metric.objects.get_or_create(
                corpus=order.corpus, scoring=order, name=name, signature=signature
            )
            each = zip_longest(rows, found.values, found.counts or [])
            Score.objects.bulk_create(
                (
                    Score(
                        metric=metric,
                        output_id=pk,
                        value=value,
                        counts=counts,
                        text_cut=at in found.cut,
                    )
                    for at, (pk, value, counts) in enumerate(each)
                    if now.get(pk) == rows[pk]
                ),
                batch_size=1000,
                ignore_conflicts=True,
            )
        if pending.exists():
            scoring.queue(order)
        else:
            discarding.discard_metrics(order.metrics.exclude(signature=signature))
