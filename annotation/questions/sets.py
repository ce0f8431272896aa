"""A campaign's candidate sets with their votes, as a lead reads through them."""

from django.db.models import Exists, OuterRef, Q

from annotation.models import Assignment, Campaign, Member, Task
from annotation.models.work import for_listing
from annotation.quality import gold
from annotation.questions import votes


def ids(campaign: Campaign, *, for_gold: bool, by: Member | None) -> list[int]:
    """Task ids: the best for gold first, or else in import order. `by` keeps one person's."""
    if for_gold:
        return gold.best_first(campaign)
    tasks = campaign.standing_tasks.order_by("document", "pk")
    if by:
        tasks = tasks.filter(assignments__member=by, assignments__state=Assignment.State.SUBMITTED)
    return list(tasks.values_list("pk", flat=True))


def listed(
    campaign: Campaign, ids: list[int], *, with_sources: bool = False
) -> list[tuple[Task, list[votes.Judged]]]:
    """Each task also says whether it was `reported`, by a flag or a skip, and `is_skipped`."""
    reports = Assignment.objects.filter(
        Q(flags__isnull=False) | Q(state=Assignment.State.SKIPPED), task=OuterRef("pk")
    )
    tasks = campaign.tasks.all()
    tasks = tasks.select_related("document", "correction") if with_sources else for_listing(tasks)
    skips = Assignment.objects.filter(task=OuterRef("pk"), state=Assignment.State.SKIPPED)
    by_id = tasks.annotate(reported=Exists(reports), is_skipped=Exists(skips)).in_bulk(ids)
    return list(votes.by_task(campaign, [by_id[pk] for pk in ids]))
