"""Propose gold from the paper's corruptions, and make a gold task of what a lead approves."""

import random
from collections.abc import Mapping

from django.db import transaction
from django.db.models import Count, Max, QuerySet

from annotation.kinds.admissibility.verdict_table import VerdictTable
from annotation.models import Campaign, GoldProposal, Person, Task
from annotation.models.work import SOURCE
from annotation.quality import gold
from corpora.errors import Refusal
from generation.ml.options import ModelError
from generation.ml.selectors.corruptions import Corrupter, FindNames, Kind
from generation.models import Candidate, CandidateSet, Job, Selection
from generation.queue import jobs

JOB = jobs.JobType("annotation.draft_gold", queue="default")
PROPOSALS_AT_ONCE = 5
# Sets are corrupted in a batch of this size, and swap named entities among themselves.
CONSIDERED = 100
# The question that each corruption breaks, and why. What it does to the others is open to doubt.
BREAKS = {
    Kind.ENTITY: ("truthful", "It names someone or something that the source does not."),
    Kind.NEGATION: ("truthful", "It says the opposite of the source."),
    Kind.INCOMPLETE: ("content", "It is a fragment that leaves out the main event."),
    Kind.SEARCH: ("truthful", "It is the summary of another story."),
    Kind.SWAP: ("grammatical", "Its two halves are in the wrong order."),
}


def request(campaign: Campaign) -> None:
    if not _without_proposal(campaign).exists():
        raise Refusal("there is no set left to draft from")
    JOB.request(campaign.pk)


def waiting(campaign: Campaign) -> QuerySet[GoldProposal]:
    proposals = GoldProposal.objects.filter(
        task__campaign=campaign, task__gold_use="", is_open=True
    )
    return proposals.select_related("task__document").order_by("pk")


def make(job: Job, find_names: FindNames) -> None:
    """Propose from the sets that fewest people have seen, so that approving costs few votes."""
    campaign = Campaign.objects.get(pk=job.subject or 0)
    originals = _originals(campaign)
    met = (
        _without_proposal(campaign).annotate(met=Count("assignments")).order_by("met", "-document")
    )
    tasks = list(met.select_related("document")[:CONSIDERED])
    sources = dict(campaign.study_tasks.values_list("pk", SOURCE))
    pairs = [(sources[task], text) for task, (text, _) in originals.items() if task in sources]
    tasks = [task for task in tasks if task.pk in originals]
    corrupter = Corrupter(pairs, [originals[task.pk][0] for task in tasks], find_names)
    proposals = []
    for task in tasks:
        text, is_vouched = originals[task.pk]
        if made := corrupter.all_of(task.source, text, random.Random(task.pk)):
            proposals.append(
                GoldProposal(task=task, original=text, is_vouched=is_vouched, corruptions=made)
            )
    if not proposals:
        raise ModelError("no summary could be corrupted; they need to be English, of four words up")
    answers = {task.pk: task.met for task in tasks}
    proposals.sort(key=lambda proposal: (answers[proposal.task_id], -len(proposal.corruptions)))
    with jobs.saving(job):
        GoldProposal.objects.bulk_create(proposals[:PROPOSALS_AT_ONCE], ignore_conflicts=True)


@transaction.atomic
def approve(
    proposal: GoldProposal, *, texts: Mapping[Kind, str], is_sound: bool, use: str, by: Person
) -> Task:
    """`texts` are the corruptions to keep. With `is_sound`, the original is scored as all yes.

    The source's own set leaves the results, since people who saw the gold would know the source.
    """
    if not texts:
        raise Refusal("keep at least one corruption")
    if len({proposal.original, *texts.values()}) <= len(texts):
        raise Refusal("two of the summaries have the same text")
    original, campaign = proposal.task, proposal.task.campaign
    campaign.corpus.lock()
    if not waiting(campaign).filter(pk=proposal.pk).update(is_open=False):
        raise Refusal("that draft has been dealt with already")
    gold.set_aside(original)
    candidate_set = CandidateSet.objects.create(
        document=original.document, state=CandidateSet.State.READY
    )
    sound, *spoilt = Candidate.objects.bulk_create(
        Candidate(candidate_set=candidate_set, position=position, text=text)
        for position, text in enumerate([proposal.original, *texts.values()])
    )
    last = campaign.tasks.filter(document=original.document).aggregate(last=Max("variant"))["last"]
    original.refresh_from_db()  # its source may have been corrected before the lock
    task = campaign.tasks.create(
        document=original.document,
        candidate_set=candidate_set,
        variant=last + 1,
        correction=original.correction,
        source_version=original.source_version,
    )
    breaks = {candidate.pk: BREAKS[kind] for candidate, kind in zip(spoilt, texts, strict=True)}
    answers = {(pk, question): 0 for pk, (question, _) in breaks.items()}
    answers |= {(sound.pk, question.field): 1 for question in task.campaign.questions if is_sound}
    reasons = {pk: reason for pk, (_, reason) in breaks.items()}
    gold.save(task, use=use, answers=answers, reasons=reasons, by=by)
    return task


def dismiss(proposal: GoldProposal) -> None:
    GoldProposal.objects.filter(pk=proposal.pk).update(is_open=False)


def _without_proposal(campaign: Campaign) -> QuerySet[Task]:
    return campaign.study_tasks.filter(gold_proposal=None)


def _originals(campaign: Campaign) -> dict[int, tuple[str, bool]]:
    """By task, the summary to corrupt, and whether anyone vouches for it.

    It is the reference, an admissible candidate, the quality selector's pick or the longest.
    """
    majority = VerdictTable(campaign).majority["admissible"].dropna().to_dict()
    candidates = Candidate.objects.filter(candidate_set__tasks__in=campaign.study_tasks)
    picks = Selection.objects.filter(by=Selection.By.QUALITY, candidate__in=candidates)
    picked = set(picks.values_list("candidate", flat=True))
    best: dict[int, tuple[float, bool, int, str]] = {}
    rows = candidates.values_list("candidate_set__tasks", "pk", "text", "admissible")
    for task, pk, text, outside in rows:
        verdict = majority.get(pk, 0.5 if outside is None else outside)
        merit = (verdict, pk in picked, len(text), text)
        best[task] = max(best.get(task, merit), merit)
    found = {task: (text, verdict == 1) for task, (verdict, *_, text) in best.items() if verdict}
    referenced = campaign.study_tasks.exclude(document__summary="")
    return found | {
        task: (text, True) for task, text in referenced.values_list("pk", "document__summary")
    }
