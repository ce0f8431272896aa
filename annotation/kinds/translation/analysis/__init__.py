"""Language tags and code-mixing statistics of a campaign, kept up to date by a worker."""

from typing import Any

from annotation.models import Campaign
from generation.models import Job
from generation.queue import jobs

TASK = "annotation.analyse_translations"


def request_refresh(campaign: Campaign, **_: Any) -> None:
    """Receives `translations_changed`, inside every submit, so it does no work itself."""
    jobs.request(task=TASK, queue="default", subject=campaign.pk)


def is_refreshing(campaign: Campaign) -> bool:
    return Job.objects.filter(task=TASK, subject=campaign.pk, state__in=Job.ACTIVE).exists()


def failure(campaign: Campaign) -> str:
    """Why the latest refresh failed, if it did."""
    job = jobs.latest(task=TASK, subject=campaign.pk)
    return job.error if job and job.state == Job.State.FAILED else ""
