"""Save candidate sets, whether a worker made them or a file held them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db import transaction

from corpora import documents
from corpora.formats.candidates import CandidateRecord
from corpora.formats.rows import Problem
from corpora.formats.sources import SourceRecord
from corpora.models import Corpus, Document
from corpora.slugs import checked_slug
from generation.models import Candidate, CandidateSet, Run
from generation.overgeneration import selecting
from generation.signals import sets_ready

# What a later import may add to a candidate.
COMPLETED = ("length", "score", "admissible")
BATCH_SIZE = 2000


@dataclass(frozen=True)
class Imported:
    corpus: Corpus
    documents: documents.Stored[Any]
    run: Run | None  # if the file had new candidates
    completed: int = 0  # stored sets that it gave verdicts, lengths or scores
    summaries: str = ""  # what became of the systems' summaries in the file


def publish(corpus: Corpus, made: Sequence[tuple[CandidateSet, Sequence[CandidateRecord]]]) -> None:
    """Store the candidates of ready sets and announce them. The caller holds the corpus's lock."""
    rows = (
        Candidate(candidate_set_id=candidate_set.pk, position=position, **_fields(record))
        for candidate_set, records in made
        for position, record in enumerate(records)
    )
    while batch := list(islice(rows, BATCH_SIZE)):  # bulk_create would hold them all at once
        Candidate.objects.bulk_create(batch)
    sets_ready.send(None, corpus=corpus, sets=[candidate_set for candidate_set, _ in made])


def _fields(record: CandidateRecord) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__slots__}


@transaction.atomic
def import_sources(slug: str, records: Sequence[SourceRecord], *, file_name: str) -> Imported:
    """Store documents and their ready-made candidates."""
    corpus, _ = Corpus.objects.get_or_create(slug=checked_slug(slug))
    corpus.lock()
    stored = documents.store(corpus, records)
    new, completed = _match_stored_sets(corpus, stored)
    run = None
    if new:
        run = corpus.runs.create(imported_from=file_name)
        sets = CandidateSet.objects.bulk_create(
            (CandidateSet(run=run, document=doc, state=CandidateSet.State.READY) for _, doc in new),
            batch_size=1000,
        )
        publish(corpus, list(zip(sets, (record.candidates for record, _ in new), strict=True)))
        selecting.ask(run.sets.all())
    if stored.given_a_summary:  # their ROUGE is computed again, against all references
        for start in range(0, len(stored.given_a_summary), 1000):
            documents_given = stored.given_a_summary[start : start + 1000]
            stale = Candidate.objects.filter(candidate_set__document__in=documents_given)
            stale.update(**dict.fromkeys(Candidate.ROUGE))
        unscored = Candidate.objects.filter(rouge1=None).values("candidate_set")
        sets_of_corpus = CandidateSet.objects.filter(run__corpus=corpus, pk__in=unscored)
        selecting.ask(sets_of_corpus.exclude(document__summary=""))
    return Imported(corpus, stored, run, completed)


def _match_stored_sets(
    corpus: Corpus, stored: documents.Stored[SourceRecord]
) -> tuple[list[tuple[SourceRecord, Document]], int]:
    """The records whose candidates are new, and how many stored sets the others completed."""
    offered = [(record, document) for record, document in stored.matches if record.candidates]
    if not offered:
        return [], 0
    by_set = defaultdict(list)
    candidates = Candidate.objects.filter(candidate_set__run__corpus=corpus).order_by("position")
    columns = (
        "candidate_set__document",
        "candidate_set",
        "pk",
        "text",
        "original_text",
        *COMPLETED,
    )
    for document_id, set_id, *row in candidates.values_list(*columns).iterator():
        own = dict(zip(columns[2:], row, strict=True))
        by_set[document_id, set_id].append(Candidate(candidate_set_id=set_id, **own))
    known = {key: own for (doc, _), own in sorted(by_set.items()) for key in _keys(doc, own)}
    new, completed = [], []
    for record, document in offered:
        own_set = next(filter(None, map(known.get, _keys(document.pk, record.candidates))), None)
        if own_set is None:
            new.append((record, document))
            continue
        pairs = list(zip(own_set, record.candidates, strict=True))
        if any({old.admissible, given.admissible} == {True, False} for old, given in pairs):
            cause = f"the id {document.external_id!r} is already stored with other verdicts"
            stored.problems.append(Problem(record.place, cause))
        else:
            completed += [old for old, given in pairs if _complete(old, given)]
    Candidate.objects.bulk_update(completed, COMPLETED, batch_size=200)
    set_ids = sorted({candidate.candidate_set_id for candidate in completed})
    for start in range(0, len(set_ids), 1000):
        selecting.ask(CandidateSet.objects.filter(pk__in=set_ids[start : start + 1000]))
    return new, len(set_ids)


def _keys(
    document_id: int, candidates: Sequence[Candidate | CandidateRecord]
) -> list[tuple[object, ...]]:
    """Keys that match a set both before and after it is detokenised."""
    return [
        (document_id, *(one.text for one in candidates)),
        (document_id, *(one.original_text or one.text for one in candidates)),
    ]


def _complete(candidate: Candidate, given: CandidateRecord) -> bool:
    """Copy the values that the stored candidate lacks, and return whether there were any."""
    lacking = [
        n for n in COMPLETED if getattr(candidate, n) is None and getattr(given, n) is not None
    ]
    for name in lacking:
        setattr(candidate, name, getattr(given, name))
    return bool(lacking)
