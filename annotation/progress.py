"""How far a campaign has come, and what would keep it from finishing."""

from dataclasses import dataclass

from django.db.models import Count, Exists, F, Max, OuterRef, Q

from annotation.models import Assignment, Campaign, Member

SUBMITTED = Assignment.State.SUBMITTED


@dataclass(frozen=True)
class Progress:
    tasks: int
    finished_tasks: int
    answers: int
    seats: int
    uncounted_answers: int
    reported_tasks: int
    warnings: list[str]


def progress(campaign: Campaign) -> Progress:
    counted = Count("seats", filter=Q(seats__assignment__state=SUBMITTED))
    rows = campaign.tasks.annotate(answers=counted).values_list("pk", "answers", "extra_seats")
    answers = {task: count for task, count, _ in rows}
    wanted = {task: campaign.overlap + extra for task, _, extra in rows}
    missing = {task: wanted[task] - n for task, n in answers.items() if n < wanted[task]}
    submitted = Assignment.objects.filter(member__campaign=campaign, state=SUBMITTED).count()
    return Progress(
        tasks=len(answers),
        finished_tasks=len(answers) - len(missing),
        answers=sum(answers.values()),
        seats=sum(wanted.values()),
        uncounted_answers=submitted - sum(answers.values()),
        reported_tasks=campaign.tasks.filter(is_reported()).count(),
        warnings=_staffing_warnings(campaign, missing),
    )


def is_reported() -> Exists:
    """For tasks: whether someone has flagged or skipped it."""
    reports = Q(flags__isnull=False) | Q(state=Assignment.State.SKIPPED)
    return Exists(Assignment.objects.filter(reports, task=OuterRef("pk")))


def _staffing_warnings(campaign: Campaign, missing: dict[int, int]) -> list[str]:
    annotators = campaign.members.filter(role=Member.Role.ANNOTATOR, status=Member.Status.ACTIVE)
    has_begun = Exists(Assignment.objects.filter(member=OuterRef("pk")))
    enrolled, begun = annotators.count(), annotators.filter(has_begun).count()
    dealt_with = Assignment.objects.filter(
        member__in=annotators, state__in=[SUBMITTED, Assignment.State.SKIPPED]
    )
    used_up = dict(dealt_with.values_list(F("task")).annotate(Count("pk")))

    def short_with(people: int) -> int:
        return sum(people - used_up.get(task, 0) < needed for task, needed in missing.items())

    most = campaign.overlap + (campaign.tasks.aggregate(most=Max("extra_seats"))["most"] or 0)
    need = f"A task needs up to {most} different {'person' if most == 1 else 'people'}"
    if stuck := short_with(enrolled):
        return [
            f"Too few people remain to finish {stuck:,} of the tasks. {need}; the campaign has "
            f"{enrolled}, and nobody gets a task again after skipping it. Add annotators."
        ]
    if begun and (stuck := short_with(begun)):
        return [
            f"Too few people are working to finish {stuck:,} of the tasks. {need}, and only "
            f"{begun} of the {enrolled} annotators have begun."
        ]
    return []
