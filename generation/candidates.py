"""Save candidate sets, whether a worker made them or a file held them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction

from corpora import documents
from corpora.formats.candidates import CandidateRecord
from corpora.formats.sources import SourceRecord
from corpora.models import Corpus, Document
from corpora.slugs import checked_slug
from generation import selecting
from generation.models import Candidate, CandidateSet, Run
from generation.signals import sets_ready


@dataclass(frozen=True)
class Imported:
    corpus: Corpus
    documents: documents.Stored[Any]
    run: Run | None  # if the file had new candidates


def publish(corpus: Corpus, made: Sequence[tuple[CandidateSet, Sequence[CandidateRecord]]]) -> None:
    """Store the candidates of ready sets and announce them. The caller holds the corpus's lock."""
    Candidate.objects.bulk_create(
        (
            Candidate(candidate_set=candidate_set, position=position, **asdict(record))
            for candidate_set, records in made
            for position, record in enumerate(records)
        ),
        batch_size=1000,
    )
    sets_ready.send(None, corpus=corpus, sets=[candidate_set for candidate_set, _ in made])


@transaction.atomic
def import_sources(slug: str, records: Sequence[SourceRecord], *, file_name: str) -> Imported:
    """Store documents and their ready-made candidates."""
    corpus, _ = Corpus.objects.get_or_create(slug=checked_slug(slug))
    corpus.lock()
    stored = documents.store(corpus, records)
    new = _with_new_candidates(corpus, stored.matches)
    run = None
    if new:
        run = corpus.runs.create(imported_from=file_name)
        sets = CandidateSet.objects.bulk_create(
            (CandidateSet(run=run, document=doc, state=CandidateSet.State.READY) for _, doc in new),
            batch_size=1000,
        )
        publish(corpus, list(zip(sets, (record.candidates for record, _ in new), strict=True)))
        selecting.ask(run.sets.all())
    if stored.given_a_summary:  # so that they get their ROUGE
        unscored = Candidate.objects.filter(rouge1=None).values("candidate_set")
        sets_of_corpus = CandidateSet.objects.filter(run__corpus=corpus, pk__in=unscored)
        selecting.ask(sets_of_corpus.exclude(document__summary=""))
    return Imported(corpus, stored, run)


def _with_new_candidates(
    corpus: Corpus, matches: Sequence[tuple[SourceRecord, Document]]
) -> list[tuple[SourceRecord, Document]]:
    offered = [(record, document) for record, document in matches if record.candidates]
    if not offered:
        return []
    texts_by_set = defaultdict(list)
    stored = Candidate.objects.filter(candidate_set__run__corpus=corpus).order_by("position")
    columns = ("candidate_set__document", "candidate_set", "text")
    for document_id, set_id, text in stored.values_list(*columns).iterator():
        texts_by_set[document_id, set_id].append(text)
    known = {(document_id, *texts) for (document_id, _), texts in texts_by_set.items()}
    return [
        (record, document)
        for record, document in offered
        if (document.pk, *(candidate.text for candidate in record.candidates)) not in known
    ]
