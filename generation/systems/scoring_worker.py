"""What a worker does with a scoring job. Only workers import this, since it may load torch."""

from itertools import zip_longest

from django.db.models import Exists, OuterRef

from generation import jobs
from generation.ml.metrics import catalog
from generation.ml.metrics.measuring import measure
from generation.models import Job, Metric, Output, Score, Scoring
from generation.systems import scoring

# Then it queues another job, so that other work gets its turn.
SUMMARIES_PER_JOB, WITH_A_MODEL = 2000, 200


def score(job: Job) -> None:
    order = Scoring.objects.filter(pk=job.subject or 0).first()
    if order is None:
        return
    options = catalog.Settings(**order.settings)
    # Scores under another signature, such as from an older library, are made anew.
    probed = measure(order.metric, ["a"], [["a"]], options)
    signature = next(iter(probed.values())).signature
    scored = Score.objects.filter(
        output=OuterRef("pk"), metric__scoring=order, metric__signature=signature
    )
    pending = scoring.scorable(order.corpus_id).filter(~Exists(scored)).order_by("document", "pk")
    size = SUMMARIES_PER_JOB if order.metric in catalog.DEFAULT else WITH_A_MODEL
    rows = list(pending.values_list("pk", "text", "reference")[:size])
    ids, texts, references = zip(*rows, strict=True) if rows else ((), (), ())
    measured = measure(order.metric, texts, [[one] for one in references], options) if rows else {}
    with jobs.saving(job):
        order.corpus.lock()
        if not Scoring.objects.filter(pk=order.pk, settings=order.settings).exists():
            return  # it was removed or changed meanwhile
        kept = set(Output.objects.filter(pk__in=ids).values_list("pk", flat=True))
        for name, found in measured.items():
            metric, _ = Metric.objects.get_or_create(
                corpus=order.corpus, scoring=order, name=name, signature=found.signature
            )
            each = zip_longest(ids, found.values, found.counts or [])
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
                    if pk in kept
                ),
                batch_size=1000,
                ignore_conflicts=True,
            )
        if pending.exists():
            scoring.queue(order)
        else:
            order.metrics.exclude(signature=signature).delete()
