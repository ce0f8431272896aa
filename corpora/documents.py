"""Store records as documents. Storing them again adds nothing and changes no text."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

from corpora.formats.rows import Problem
from corpora.formats.sources import SourceRecord
from corpora.models import Corpus, Document


@dataclass
class Stored:
    matches: list[tuple[SourceRecord, Document]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    added: int = 0
    renumbered: int = 0


def store(corpus: Corpus, records: Sequence[SourceRecord]) -> Stored:
    """Match each record to a document, new or old. The caller holds the corpus's lock."""
    by_id = {document.external_id: document for document in corpus.documents.order_by("pk")}
    by_source: defaultdict[str, deque[Document]] = defaultdict(deque)
    for known in by_id.values():
        by_source[known.source].append(known)
    unused_ids = (str(number) for number in count(1) if str(number) not in by_id)

    stored, new, completed = Stored(), [], []
    for record in records:
        if record.has_own_id:
            document = by_id.get(record.id)
        else:
            # A record's number means nothing in another file, so it is known by its text.
            same_text = by_source[record.source]
            document = same_text.popleft() if same_text else None
        if document is None:
            external_id = next(unused_ids) if record.id in by_id else record.id
            stored.renumbered += external_id != record.id
            document = by_id[external_id] = Document(
                corpus=corpus, external_id=external_id, source=record.source, summary=record.summary
            )
            new.append(document)
        elif differing := _differing_text(document, record):
            cause = f"the id {document.external_id!r} is already stored with another {differing}"
            stored.problems.append(Problem(record.place, cause))
            continue
        elif record.summary and not document.summary:
            document.summary = record.summary
            completed.append(document)
        stored.matches.append((record, document))
    Document.objects.bulk_create(new, batch_size=1000)
    Document.objects.bulk_update(completed, ["summary"], batch_size=1000)
    stored.added = len(new)
    return stored


def _differing_text(document: Document, record: SourceRecord) -> str | None:
    if document.source != record.source:
        return "source"
    if document.summary and record.summary and document.summary != record.summary:
        return "summary"
    return None
