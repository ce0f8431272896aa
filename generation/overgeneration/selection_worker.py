"""What a worker does with a selection job. Only workers import this, and torch with it."""

from collections.abc import Sequence
from itertools import accumulate

from django.conf import settings
from django.db.models import Prefetch

from generation.ml.metrics import rouge
from generation.ml.options import STARTER
from generation.ml.selectors import lengths, quality, summariser
from generation.models import Candidate, CandidateSet, Job, Run, Selection
from generation.overgeneration import selecting
from generation.queue import jobs

By = Selection.By
Batch = Sequence[tuple[CandidateSet, list[Candidate]]]

# A job stops at either limit and queues its successor, so that other work gets a turn.
SETS_PER_JOB, CHARACTERS_PER_JOB = 32, 20_000


def select(job: Job) -> None:
    waiting = CandidateSet.objects.filter(selecting.WAITING, run=job.subject).order_by("pk")
    in_order = Prefetch("candidates", Candidate.objects.order_by("position"))
    sets = waiting.select_related("document").prefetch_related(in_order)[:SETS_PER_JOB]
    before = accumulate((len(one.document.source) for one in sets), initial=0)
    batch = [
        (one, list(one.candidates.all()))
        for one, read in zip(sets, before, strict=False)
        if read < CHARACTERS_PER_JOB
    ]
    if not batch:
        return
    # Read after the sets, so that it is never older than the request that they carry.
    run = Run.objects.get(pk=job.subject or 0)
    picks = _by_quality(run, batch) + _by_length(run, batch)
    for one, candidates in batch:
        for candidate in candidates if one.document.summary else ():
            scores = rouge.scores(candidate.text, one.document.references)
            candidate.rouge1, candidate.rouge2, candidate.rouge_l = scores
    with jobs.saving(job):
        run.corpus.lock()
        _save(batch, picks)
        if waiting.exists():
            selecting.JOB.request(run.pk)


def _by_quality(run: Run, batch: Batch) -> list[Selection]:
    def texts(part: Batch) -> quality.Sets:
        return [(one.document.source, [c.text for c in candidates]) for one, candidates in part]

    # An earlier version may have measured a cut source's features on less of it.
    new = [(one, own) for one, own in batch if own[0].features is None or one.source_cut]
    for (_, candidates), found in zip(new, quality.features(texts(new)), strict=True):
        for candidate, features in zip(candidates, found, strict=True):
            candidate.features = features
    known = [[candidate.features or {} for candidate in candidates] for _, candidates in batch]
    selectors = {By.QUALITY: None} | ({By.OWN: run.own_selector} if run.own_selector else {})
    for (one, _), read in zip(batch, texts(batch), strict=True):
        one.source_cut = any(quality.reads_in_part(each, *read) for each in selectors.values())
    return [
        Selection(candidate_set=one, by=by, candidate=candidates[pick])
        for by, selector in selectors.items()
        for (one, candidates), pick in zip(
            batch, quality.picks(selector, texts(batch), known), strict=True
        )
    ]


def _by_length(run: Run, batch: Batch) -> list[Selection]:
    """Both rules need the generator's scores, which an endpoint's candidates lack."""
    scored = [
        (one, own) for one, own in batch if all(c.length and c.score is not None for c in own)
    ]
    if new := [one for one, _ in scored if one.predicted_length is None]:
        sources = [one.document.source for one in new]
        predicted = summariser.predicted_lengths(
            settings.LENGTH_MODEL, run.model or STARTER, sources
        )
        for one, length in zip(new, predicted, strict=True):
            one.predicted_length = length
    picks = []
    for one, own in scored:
        is_cut = summariser.predicts_from_part(settings.LENGTH_MODEL, one.document.source)
        one.source_cut = one.source_cut or is_cut
        scores, sizes = [c.score or 0.0 for c in own], [c.length or 0 for c in own]
        for by, pick in (
            (By.NORMALISED, lengths.by_normalisation(scores, sizes)),
            (By.LENGTH, lengths.by_reward(scores, sizes, one.predicted_length or 0)),
        ):
            picks.append(Selection(candidate_set=one, by=by, candidate=own[pick]))
    return picks


def _save(batch: Batch, picks: list[Selection]) -> None:
    """Skip any set that was requested again, or finished by another job, in the meantime."""
    ours = {
        one.pk
        for one, _ in batch
        if CandidateSet.objects.filter(pk=one.pk, selection_asked_at=one.selection_asked_at).update(
            selection_asked_at=None,
            predicted_length=one.predicted_length,
            source_cut=one.source_cut,
        )
    }
    measured = [
        candidate for one, candidates in batch if one.pk in ours for candidate in candidates
    ]
    Candidate.objects.bulk_update(measured, ["features", *Candidate.ROUGE], batch_size=200)
    Selection.objects.filter(candidate_set__in=ours).delete()
    Selection.objects.bulk_create(pick for pick in picks if pick.candidate_set_id in ours)
