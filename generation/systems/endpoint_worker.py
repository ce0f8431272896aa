"""What a worker does with a system or a prompt's trial whose model is behind an endpoint."""

from django.db.models import F

from generation.endpoints import asking
from generation.endpoints.items import Done
from generation.endpoints.privacy import public_name
from generation.ml.text_models.settings import Decoding
from generation.models import Job, Output, PromptTrial, System
from generation.systems import trials, writing


def write(job: Job) -> None:
    row = System.objects.filter(pk=job.subject or 0)
    if not ((system := row.first()) and (use := system.endpoint_use)):
        return

    def save(done: Done, seconds: float) -> None:
        system.corpus.lock()
        if row.update(seconds=F("seconds") + seconds, revision=public_name(use.served_model)):
            uncut = {"source_cut": False, "summary_cut": False}  # a cut one is a fault
            Output.objects.bulk_create(
                (
                    Output(system=system, document_id=one.key, text=own[0], **uncut)
                    for one, own in done
                ),
                ignore_conflicts=True,
            )

    keys = list(writing.pending(system).values_list("pk", flat=True))
    build = writing.endpoint_items(system.direction, Decoding(**system.decoding))
    asking.work_through(job, use, keys, build, save)
    writing.end_turn(job, system)


def try_prompt(job: Job) -> None:
    trial = PromptTrial.objects.get(pk=job.subject or 0)

    def save(done: Done, seconds: float) -> None:
        trial.summaries |= {str(item.key): own[0] for item, own in done}
        trial.save(update_fields=["summaries"])

    keys = [pk for pk in trial.documents if str(pk) not in trial.summaries]
    build = writing.endpoint_items(trial.direction, Decoding(prompt=trial.use.prompt))
    if not asking.work_through(job, trial.use, keys, build, save):
        trials.JOB.request(trial.pk)
