"""A task for each source, made from its generated or imported candidates."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef

from annotation import engine, kinds
from annotation.models import Campaign, Task
from corpora.models import Corpus
from generation.models import READY, UNDER_WAY, CandidateSet


def add_missing(campaign: Campaign) -> None:
    """Use each document's newest candidates. If those are still being made, its task waits."""
    usable = campaign.candidate_sets.filter(READY | UNDER_WAY).order_by("document", "pk")
    newest = {one.document_id: one for one in usable.iterator()}
    _add(campaign, [one for one in newest.values() if one.state == CandidateSet.State.READY])


def add_ready(corpus: Corpus, sets: Sequence[CandidateSet], **_: object) -> None:
    """Receives `sets_ready`."""
    for campaign in corpus.campaigns.filter(kind__in=kinds.using_generator()):
        if not campaign.is_over:
            _add(campaign, [one for one in sets if campaign.run_id in (None, one.run_id)])


def are_coming(campaign: Campaign) -> bool:
    has_task = Exists(campaign.tasks.filter(document=OuterRef("document")))
    coming = campaign.candidate_sets.filter(UNDER_WAY, ~has_task)
    # With no tasks at all, generation has yet to be queued.
    return coming.exists() or not campaign.tasks.exists()


def _add(campaign: Campaign, sets: Sequence[CandidateSet]) -> None:
    """A document that has a task keeps it, so judged text never changes."""
    if not (offered := {one.document_id: one for one in sets}):
        return
    nearby = campaign.tasks.filter(document__gte=min(offered), document__lte=max(offered))
    covered = set(nearby.values_list("document", flat=True))
    tasks = [
        Task(campaign=campaign, document_id=document_id, candidate_set=candidate_set)
        for document_id, candidate_set in offered.items()
        if document_id not in covered
    ]
    engine.add_tasks(campaign, tasks)
