"""A paragraph for a paper, which says how a campaign's results came about."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Count

from annotation.kinds.admissibility import fitted_sets
from annotation.kinds.admissibility.comparison import sets_of
from annotation.kinds.admissibility.results import SEED, Results
from annotation.models import Assignment, Campaign, Member, Task
from annotation.quality import rules
from annotation.stats.intervals import MAX_BUNDLES, MIN_SOURCES, RESAMPLES


def paragraph(campaign: Campaign, found: Results) -> str:
    sentences = [
        "The votes are simulated." if campaign.is_simulated else "",
        f"{_some(len(found.voters), 'annotator')} judged {_some(found.judged, 'candidate')} of "
        f"{_some(found.sources, 'source')} on three yes/no questions: whether a candidate "
        "contains the main idea, is true to the original, and is grammatical.",
        _trained_on(campaign),
        _procedure(campaign, found),
        f"Each verdict is the majority of {_some(campaign.overlap, 'vote')}, and a candidate is "
        "admissible if its verdict is yes on every question. Identical candidates of a source "
        "were judged once.",
        _undecided(found),
        *_quality_control(campaign),
        f"A project lead adjudicated candidates of {_some(found.ruled_sets, 'source')}; those "
        "labels are reported beside the majority's and do not replace them."
        if found.ruled_sets
        else "",
        _intervals(found),
    ]
    return " ".join(filter(None, sentences))


def _trained_on(campaign: Campaign) -> str:
    count = len(fitted_sets.trained_on(sets_of(campaign), "model"))
    return f"The generator was trained on {count:,} of the study's sources." if count else ""


def _procedure(campaign: Campaign, found: Results) -> str:
    imported = campaign.members.filter(origin=Member.Origin.IMPORTED).values_list("pk", flat=True)
    elsewhere = len(set(imported) & set(found.voters))
    in_panch = "read a source's candidates in random order before seeing the source."
    if not elsewhere:
        return f"Working in Panch, they {in_panch}"
    if elsewhere == len(found.voters):
        return "The votes were collected elsewhere and analysed in Panch."
    return f"The votes of {elsewhere:,} were imported; the others, working in Panch, {in_panch}"


def _undecided(found: Results) -> str:
    if not (count := found.judged - found.majority.admissible.decided):
        return ""
    return f"Ties or missing votes leave {_some(count, 'candidate')} out of the admissible share."


def _quality_control(campaign: Campaign) -> list[str]:
    """Describes the quiz and checks that people really got, whatever the settings are now."""
    answers = Assignment.objects.filter(member__campaign=campaign, state=Assignment.State.SUBMITTED)
    gold = dict(answers.values_list("gold_use").annotate(Count("task", distinct=True)))
    tests = {Task.GoldUse.QUIZ: "in an entry quiz", Task.GoldUse.CHECK: "as hidden checks"}
    used = [f"{_some(gold[use], 'set')} {how}" for use, how in tests.items() if use in gold]
    excluded = answers.filter(member__status=Member.Status.EXCLUDED, gold_use="").aggregate(
        people=Count("member", distinct=True), sets=Count("pk")
    )
    return [
        f"Gold answers, which enter no result, were used for {' and '.join(used)}." if used else "",
        *_screening(campaign, [use for use in tests if use in gold]),
        f"We excluded {_some(excluded['people'], 'further annotator')}, discarding "
        f"{_some(excluded['sets'], 'judged set')}."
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
        yield f"{_some(stopped[Member.Hold.FAILED_QUIZ], 'applicant')} failed the quiz{mark}."
    if paused := stopped[Member.Hold.FAILED_CHECKS]:
        how = f"under {campaign.pause_below:.0%}" if held and campaign.pause_below else "low"
        yield (
            f"We stopped {_some(paused, 'annotator')} for scoring {how} on the hidden checks, "
            "which by itself discards no votes."
        )


def _intervals(found: Results) -> str:
    if found.sources < MIN_SOURCES:
        return ""
    bundled = f", dealt into {MAX_BUNDLES:,} bundles" if found.sources > MAX_BUNDLES else ""
    return (
        f"95% intervals come from {RESAMPLES:,} bootstrap resamples of the sources{bundled} "
        f"(seed {SEED}), with the annotators held fixed: BCa intervals for coefficients, and for "
        "shares Wilson intervals at the effective sample size."
    )


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
