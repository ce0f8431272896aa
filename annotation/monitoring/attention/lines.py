"""One thing that waits for someone, as the home page, the overview and the API say it."""

from dataclasses import dataclass
from enum import StrEnum, auto

from django.urls import reverse

from annotation.models import Campaign


class Topic(StrEnum):
    """The most urgent first: whatever keeps people from working, and then what can wait."""

    SITE = auto()
    TRIAL = auto()
    MACHINE_DRAFTS = auto()
    SENT_BACK = auto()
    NOTICES = auto()
    ANSWERS = auto()
    FAILED_JOB = auto()
    ON_HOLD = auto()
    STAFFING = auto()
    FLAGS = auto()
    REVIEWS = auto()
    SKIPS = auto()
    DISPUTES = auto()
    RELEASE = auto()


ORDER = list(Topic)


@dataclass(frozen=True)
class Line:
    topic: Topic
    campaign: Campaign | None  # None if it is about the whole site
    text: str
    action: str  # the words of its link
    path: str
    count: int = 1

    @property
    def is_urgent(self) -> bool:
        return ORDER.index(self.topic) <= ORDER.index(Topic.STAFFING)


@dataclass(frozen=True)
class Watch:
    """A type of job whose failure a campaign's leads are told of."""

    tasks: tuple[str, ...]  # as in `Job.task`
    subject: str  # the lookup from a campaign to what such a job works on
    text: str
    page: str  # that has the cause and the retry, as `path_to` takes it
    matters_when_over: bool = True


def path_to(page: str, campaign: Campaign, *more: object) -> str:
    """`page` is a route's name, with any #section."""
    route, _, section = page.partition("#")
    return reverse(route, args=[campaign.slug, *more], fragment=section or None)


def counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"
