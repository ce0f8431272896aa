"""The sentences of a Methods paragraph that hold for any questionnaire."""

from collections import Counter
from collections.abc import Collection, Iterator

from django.db.models import Count

from annotation.models import Assignment, Campaign, Member, Revision, Task
from annotation.quality import rules
from annotation.reports.prose import counted


def procedure(campaign: Campaign, voters: Collection[int], *, in_panch: str) -> str:
    """`in_panch` says what annotators did, which is not known of those who were imported."""
    imported = campaign.members.filter(origin=Member.Origin.IMPORTED).values_list("pk", flat=True)
    elsewhere = len(set(imported) & set(voters))
    if not elsewhere:
        return f"Working in Panch, they {in_panch}"
    if elsewhere == len(voters):
        return "The votes were collected elsewhere and analysed in Panch."
    return f"The votes of {elsewhere:,} were imported; the others, working in Panch, {in_panch}"


def on_rewording(campaign: Campaign) -> str:
    """Follows the questions' wording. Empty if every answer that counts was given to it."""
    counting = Revision.objects.filter(assignment__seat__campaign=campaign)
    versions = campaign.guidelines.filter(number__in=counting.values("guideline_version"))
    if any(version.questions != campaign.questions for version in versions):
        return "That is the latest wording, and some answers were given to an earlier one."
    return ""


def on_awaited(answers: int) -> str:
    said = f"The study was unfinished, with {counted(answers, 'answer')} still to come."
    return said if answers else ""


def quality_control(campaign: Campaign) -> list[str]:
    """Describes the quiz and checks that people really got, whatever the settings are now."""
    answers = Assignment.objects.filter(member__campaign=campaign, state=Assignment.State.SUBMITTED)
    gold = dict(answers.values_list("gold_use").annotate(Count("task", distinct=True)))
    tests = {Task.GoldUse.QUIZ: "in an entry quiz", Task.GoldUse.CHECK: "as hidden checks"}
    used = [f"{counted(gold[use], 'set')} {how}" for use, how in tests.items() if use in gold]
    excluded = answers.filter(member__status=Member.Status.EXCLUDED, gold_use="").aggregate(
        people=Count("member", distinct=True), sets=Count("pk")
    )
    return [
        f"Gold answers, which enter no result, were used for {' and '.join(used)}." if used else "",
        *_screening(campaign, [use for use in tests if use in gold]),
        f"We excluded {counted(excluded['people'], 'further annotator')}, discarding "
        f"{counted(excluded['sets'], 'judged set')}."
        if excluded["people"]
        else "No annotator's votes were excluded.",
    ]


def _screening(campaign: Campaign, uses: list[Task.GoldUse]) -> Iterator[str]:
    """The pass marks are stated only if they never changed during the study."""
    tested = Assignment.objects.filter(member__campaign=campaign, gold_use__in=uses)
    if not (first := tested.order_by("pk").first()):
        return
    changes = campaign.audit_entries.filter(action=rules.CHANGED, created_at__gt=first.claimed_at)
    held = not changes.exists()
    stopped = Counter(campaign.members.values_list("hold", flat=True))
    if Task.GoldUse.QUIZ in uses:
        mark = f", whose pass mark was {campaign.quiz_pass_share:.0%}" if held else ""
        yield f"{counted(stopped[Member.Hold.FAILED_QUIZ], 'applicant')} failed the quiz{mark}."
    if paused := stopped[Member.Hold.FAILED_CHECKS]:
        how = f"under {campaign.pause_below:.0%}" if held and campaign.pause_below else "low"
        yield (
            f"We stopped {counted(paused, 'annotator')} for scoring {how} on the hidden checks, "
            "which by itself discards no votes."
        )
