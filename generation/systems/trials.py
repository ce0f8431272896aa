"""Try an endpoint's prompt on three documents, and say what all of them would take."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db import transaction

from corpora.errors import Refusal
from corpora.models import Corpus, Document
from generation.endpoints import uses
from generation.ml.text_models.settings import Decoding
from generation.models import Budget, EndpointUse, Job, PromptTrial
from generation.queue import jobs
from generation.systems import writing

JOB = jobs.JobType("generation.try_prompt", queue="default")


class Example(NamedTuple):
    id: str
    source: str
    summary: str
    fault: str


@transaction.atomic
def start(corpus: Corpus, model: str, prompt: str, direction: str, budget: Budget) -> PromptTrial:
    """On the first, the middle and the last document, so that two prompts can be compared."""
    corpus.lock()
    if not (ids := list(writing.readable(corpus, direction).values_list("pk", flat=True))):
        raise Refusal("there is nothing to try it on")
    # A campaign has one under way at a time, so that nobody can fill the queue.
    earlier = PromptTrial.objects.filter(use__budget=budget).values("pk")
    jobs.cancel(Job.objects.filter(task=JOB.name, subject__in=earlier))
    trial = corpus.prompt_trials.create(
        use=uses.begin(model, budget, EndpointUse.Purpose.TRIAL, prompt),
        direction=direction,
        documents=sorted({ids[0], ids[len(ids) // 2], ids[-1]}),
    )
    JOB.enqueue(trial.pk)
    return trial


def examples(trial: PromptTrial) -> Iterator[Example]:
    documents = list(Document.objects.filter(pk__in=trial.documents).order_by("pk"))
    faults = dict(trial.use.faults.values_list("item", "cause"))
    for one, source in zip(documents, writing.sources(trial.direction, documents), strict=True):
        summary = trial.summaries.get(str(one.pk), "")
        yield Example(one.external_id, source, summary, faults.get(one.pk, ""))


def estimate(
    corpus: Corpus, model: str, prompt: str, direction: str, budget_id: int | None
) -> uses.Estimate:
    ids = list(writing.readable(corpus, direction).values_list("pk", flat=True))
    build = writing.endpoint_items(direction, Decoding(prompt=prompt))
    return uses.estimate(uses.endpoint_of(model), budget_id, ids, build)
