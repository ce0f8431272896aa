"""Machine translations for translators to edit. Pages and exports call them "machine drafts"."""

import random

from django.db.models import QuerySet

from annotation.models import Campaign, TranslationSetup
from annotation.models.translations import MachineTranslation
from generation.models import Job
from generation.queue import jobs

JOB = jobs.JobType("annotation.write_machine_drafts", queue="gpu")


def request(campaign: Campaign) -> None:
    if TranslationSetup.objects.filter(campaign=campaign).exclude(draft_model="").exists():
        JOB.request(campaign.pk)


def failure(campaign: Campaign) -> str:
    """Why machine translation has stopped, if the latest job failed or was cancelled."""
    job = JOB.latest(campaign.pk)
    if job and job.state in (Job.State.FAILED, Job.State.CANCELLED):
        return job.error or "the job was cancelled"
    return ""


def is_in_share(setup: TranslationSetup, chat_id: str) -> bool:
    """Whether the chat gets one. Its random number is fixed, so a higher share only adds chats."""
    return random.Random(f"{setup.campaign.slug}:{chat_id}").random() < setup.draft_share


def written_by(model: str) -> QuerySet[MachineTranslation]:
    """Oldest first. A retrained model translates the open chats again."""
    return MachineTranslation.objects.filter(model=model).order_by("pk")
