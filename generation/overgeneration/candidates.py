"""Save the candidate sets that a worker made."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from corpora import batches
from corpora.formats.candidates import CandidateRecord
from corpora.models import Corpus
from generation.models import Candidate, CandidateSet
from generation.signals import sets_ready

PLAIN = ("text", "original_text", "length", "score", "admissible", "asked_words")
_plain = attrgetter(*PLAIN)


def publish(corpus: Corpus, made: Sequence[tuple[CandidateSet, Sequence[CandidateRecord]]]) -> None:
    """Store the candidates of ready sets and announce them. The caller holds the corpus's lock."""
    add([(candidate_set.pk, records) for candidate_set, records in made])
    sets_ready.send(None, corpus=corpus, sets=[candidate_set for candidate_set, _ in made])


def add(by_set: Sequence[tuple[int, Sequence[CandidateRecord]]]) -> None:
    rows = (
        (candidate_set, position, *_values(record))
        for candidate_set, records in by_set
        for position, record in enumerate(records)
    )
    batches.insert(Candidate(), ("candidate_set", "position", *PLAIN, "order", "tokens"), rows)


def _values(record: CandidateRecord) -> tuple[Any, ...]:
    return *_plain(record), batches.as_json(record.order), batches.as_json(record.tokens)
