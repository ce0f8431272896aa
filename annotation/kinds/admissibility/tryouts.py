"""Generate for one typed sentence, through a worker."""

from dataclasses import asdict
from typing import Any

from django.db import transaction

from annotation.models import Campaign, Person, Tryout
from annotation.setup.model_choices import Generator
from generation.ml.options import with_defaults
from generation.models import Job
from generation.queue import jobs

JOB = jobs.JobType("annotation.try_generator", queue="default")
KEPT = 20


@transaction.atomic
def start(campaign: Campaign, source: str, generator: Generator, *, by: Person) -> Tryout:
    """A person has one under way at a time, so that nobody can fill the queue."""
    Person.objects.select_for_update(no_key=True).get(pk=by.pk)
    jobs.cancel(Job.objects.filter(pk__in=Tryout.objects.filter(author=by).values("job")))
    own = campaign.tryouts.filter(author=by)
    own.filter(pk__in=list(own.order_by("-pk").values_list("pk", flat=True)[KEPT - 1 :])).delete()
    settings = {name: getattr(generator, name) for name in ("model", "lengths", "beam")}
    search, fast = with_defaults(generator.model, generator.search, generator.fast)
    tryout = campaign.tryouts.create(author=by, source=source, search=search, fast=fast, **settings)
    # Not on the generator's queue, where it would wait behind a whole corpus.
    [tryout.job] = JOB.enqueue(tryout.pk)
    tryout.save()
    return tryout


def generate(job: Job, load: Any) -> None:
    """`load` gives the generator of a name. It is passed in, as only workers may import torch."""
    tryout = Tryout.objects.get(job=job)
    generator = load(tryout.model)
    beam = tryout.beam or generator.default_beam
    [found] = generator.summarize(
        [tryout.source], tryout.lengths, beam, fast=tryout.fast, search=tryout.search
    )
    if isinstance(found, list):
        result: dict[str, Any] = {"summaries": list(map(asdict, found)), "beam": beam}
    else:
        result = {"error": found.cause}
    with jobs.saving(job):
        Tryout.objects.filter(pk=tryout.pk).update(**result)
