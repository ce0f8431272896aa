"""Language tags and code-mixing statistics of a campaign, kept up to date by a worker."""

from typing import Any

from annotation.models import Campaign
from generation.queue import jobs

JOB = jobs.JobType("annotation.analyse_translations", queue="default")


def request_refresh(campaign: Campaign, **_: Any) -> None:
    """Receives `translations_changed`, inside every submit, so it does no work itself."""
    JOB.request(campaign.pk)
