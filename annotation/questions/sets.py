"""A campaign's candidate sets with their votes, as a lead reads through them."""

from collections.abc import Iterator, Sequence

from django.db.models import Exists, OuterRef, Q

from annotation.kinds.admissibility import verdicts
from annotation.kinds.rating import questions as rating
from annotation.models import Assignment, Campaign, Member, Task
from annotation.quality import gold
from annotation.questions import votes


def ids(campaign: Campaign, *, for_gold: bool, by: Member | None) -> list[int]:
    """Those fittest to be gold first, or else in the order of import, as answered `by` someone."""
    if for_gold:
        return gold.best_first(campaign)
    tasks = campaign.tasks.order_by("document")
    if by:
        tasks = tasks.filter(assignments__member=by, assignments__state=Assignment.State.SUBMITTED)
    return list(tasks.values_list("pk", flat=True))


def listed(campaign: Campaign, ids: list[int]) -> list[tuple[Task, Sequence[votes.Judged]]]:
    """Each task also says whether it was `reported`, by a flag or a skip."""
    reports = Assignment.objects.filter(
        Q(flags__isnull=False) | Q(state=Assignment.State.SKIPPED), task=OuterRef("pk")
    )
    by_id = (
        campaign.tasks.annotate(reported=Exists(reports)).select_related("document").in_bulk(ids)
    )
    return list(with_votes(campaign, [by_id[pk] for pk in ids]))


def with_votes(
    campaign: Campaign, tasks: list[Task]
) -> Iterator[tuple[Task, Sequence[votes.Judged]]]:
    if campaign.kind == "rating":
        return votes.by_task(rating.QUESTIONNAIRE, campaign, tasks)
    return verdicts.by_task(campaign, tasks)
