"""Machine translations for translators to edit. Pages and exports call them "machine drafts"."""

import random

from django.db.models import QuerySet

from annotation.models import Campaign, TranslationSetup
from annotation.models.translations import MachineTranslation
from generation.models import Fault, Job
from generation.queue import jobs

JOB = jobs.JobType("annotation.write_machine_drafts", queue="gpu")
ENDPOINT_JOB = jobs.JobType("annotation.ask_for_machine_drafts", queue="default")
# An endpoint keeps only this far ahead of the translators, so that it sees their latest work.
CHATS_AHEAD = 20


def job_of(setup: TranslationSetup) -> jobs.JobType:
    return ENDPOINT_JOB if setup.endpoint_use_id else JOB


def request(campaign: Campaign) -> None:
    setup = TranslationSetup.objects.filter(campaign=campaign).exclude(draft_model="").first()
    # A second job would pay for the same chats. The running one looks again before it ends.
    if setup and not (setup.endpoint_use_id and ENDPOINT_JOB.is_active(campaign.pk)):
        job_of(setup).request(campaign.pk)


def failure(setup: TranslationSetup) -> str:
    """Why machine translation has stopped, if the latest job failed or was cancelled."""
    job = job_of(setup).latest(setup.campaign_id)
    if job and job.state in (Job.State.FAILED, Job.State.CANCELLED):
        return job.error or "the job was cancelled"
    return ""


def is_in_share(setup: TranslationSetup, chat_id: str) -> bool:
    """Whether the chat gets one. Its random number is fixed, so a higher share only adds chats."""
    return random.Random(f"{setup.campaign.slug}:{chat_id}").random() < setup.draft_share


def written_by(model: str) -> QuerySet[MachineTranslation]:
    """Oldest first. A retrained model translates the open chats again."""
    return MachineTranslation.objects.filter(model=model).order_by("pk")


def faults(setup: TranslationSetup) -> QuerySet[Fault]:
    """Their items are tasks."""
    return Fault.objects.filter(use=setup.endpoint_use_id or 0)
