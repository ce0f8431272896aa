"""Change a campaign's language, or which translations it counts, while no work rests on them."""

from annotation.engine import seats
from annotation.errors import Conflict
from annotation.kinds.translation import imported, machine_translation, preparation
from annotation.models import Assignment, Campaign, Snapshot
from annotation.models.translations import MachineTranslation
from annotation.setup import default_guidelines


def obstacle(campaign: Campaign) -> str:
    """Why the language is fixed, if it is."""
    if campaign.is_over:
        return "the campaign is closed"
    if Assignment.objects.filter(task__campaign=campaign).exists():
        return "a translator has been given a chat"
    if imported.is_built_on(campaign) or campaign.word_tags.exists():
        return "a reviewer has worked on its translations"
    return ""


def obstacle_to_counting(campaign: Campaign, counts: bool | None) -> str:
    """Why `counts_imported` cannot become that, if it cannot."""
    if campaign.is_over:
        return "the campaign is closed"
    if counts and imported.are_counted_in_another_language(campaign):
        return f"another campaign counts them as {campaign.corpus.language.label}"
    if counts is False and imported.is_built_on(campaign):
        return "a reviewer has worked on them"
    return ""


def set_language(campaign: Campaign, full_tag: str) -> None:
    """The caller holds the corpus's lock."""
    seats.lock_all_tasks(campaign)
    if cause := obstacle(campaign):
        raise Conflict(f"the language cannot change, since {cause}")
    for job in (machine_translation.JOB, machine_translation.ENDPOINT_JOB):
        job.cancel(campaign.pk)
    MachineTranslation.objects.filter(task__campaign=campaign).delete()
    Snapshot.objects.filter(campaign=campaign).update(report={}, made_at=None)
    campaign.stored_language = full_tag
    campaign.save(update_fields=["stored_language"])
    # In place, since nobody has answered under them.
    campaign.guidelines.filter(is_default=True).update(text=default_guidelines.of(campaign))
    _recount(campaign)


def set_counts_imported(campaign: Campaign, counts: bool | None) -> None:
    """The caller holds the corpus's lock, and stores the choice."""
    seats.lock_all_tasks(campaign)
    if cause := obstacle_to_counting(campaign, counts):
        raise Conflict(f"the imported translations stay as they are, since {cause}")
    if counts is False:
        _recount(campaign)
    else:
        preparation.request(campaign)


def _recount(campaign: Campaign) -> None:
    imported.stop_counting(campaign)
    preparation.follow_twice_share(campaign)
    preparation.request(campaign)
