"""Store the ready-made candidates that a file held. Storing them again adds nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from corpora import batches, documents
from corpora.formats.candidates import CandidateRecord
from corpora.formats.rows import Problem
from corpora.formats.sources import SourceRecord
from corpora.models import Corpus, Document
from corpora.staging import Staging
from generation.models import Candidate, CandidateSet, Run
from generation.overgeneration import candidates, selecting
from generation.signals import sets_ready

# What a later import may add to a candidate.
COMPLETED = ("length", "score", "admissible")
Source = tuple[SourceRecord, Document]


@dataclass
class Sets:
    file_name: str = ""
    new: list[Source] = field(default_factory=list)
    completed: list[Candidate] = field(default_factory=list)
    verdicts: list[bool] = field(default_factory=list)  # that the corpus gains
    run: Run | None = None  # of the new ones, once they are staged
    staged: list[CandidateSet] = field(default_factory=list)

    @property
    def completed_sets(self) -> list[int]:
        return sorted({candidate.candidate_set_id for candidate in self.completed})

    @property
    def rows(self) -> float:
        return sum(map(_weight, self.new))

    def stage(self, staging: Staging) -> None:
        for chunk in batches.weighed(self.new, _weight):
            with staging.batch():
                self.run = self.run or staging.hidden.runs.create(imported_from=self.file_name)
                like = CandidateSet(run=self.run, state=CandidateSet.State.READY)
                ids = batches.insert(like, ["document"], [(one.pk,) for _, one in chunk])
                candidates.add(
                    [(pk, one[0].candidates) for pk, one in zip(ids, chunk, strict=True)]
                )
            self.staged += [
                CandidateSet(pk=pk, run_id=self.run.pk, document_id=document.pk)
                for pk, (_, document) in zip(ids, chunk, strict=True)
            ]

    def publish(self, staging: Staging) -> None:
        rows = ((one.pk, *(getattr(one, name) for name in COMPLETED)) for one in self.completed)
        batches.update(Candidate, COMPLETED, rows)
        for some in batches.chunks(self.completed_sets, 1000):
            selecting.ask(CandidateSet.objects.filter(pk__in=some))
        if self.run:
            staging.publish(Run.objects.all())
            self.run.corpus = staging.target
            sets_ready.send(None, corpus=staging.target, sets=self.staged)
            selecting.ask(self.run.sets.all())


def match(corpus: Corpus, stored: documents.Stored[SourceRecord], file_name: str) -> Sets:
    """Which records' candidates are new, and what the others add to their stored sets."""
    sets = Sets(file_name)
    offered = [(record, document) for record, document in stored.matches if record.candidates]
    known = _stored_sets(corpus) if any(document.pk for _, document in offered) else {}
    for record, document in offered:
        own_set = next(filter(None, map(known.get, _keys(document.pk, record.candidates))), None)
        if own_set is None:
            sets.new.append((record, document))
            sets.verdicts += [c.admissible for c in record.candidates if c.admissible is not None]
            continue
        pairs = list(zip(own_set, record.candidates, strict=True))
        if any({old.admissible, given.admissible} == {True, False} for old, given in pairs):
            cause = f"the id {document.external_id!r} is already stored with other verdicts"
            stored.problems.append(Problem(record.place, cause))
            continue
        lacking = [given.admissible for old, given in pairs if old.admissible is None]
        sets.verdicts += [verdict for verdict in lacking if verdict is not None]
        sets.completed += [old for old, given in pairs if _complete(old, given)]
    return sets


def score_again(corpus: Corpus, given_a_summary: Sequence[Document]) -> None:
    """Their candidates' ROUGE is computed again, against all references."""
    for some in batches.chunks(given_a_summary, 1000):
        stale = Candidate.objects.filter(candidate_set__document__in=some, rouge1__isnull=False)
        stale.update(**dict.fromkeys(Candidate.ROUGE))
    unscored = Candidate.objects.filter(rouge1=None).values("candidate_set")
    sets_of_corpus = CandidateSet.objects.filter(run__corpus=corpus, pk__in=unscored)
    selecting.ask(sets_of_corpus.exclude(document__summary=""))


def _weight(source: Source) -> float:
    return 2 + sum(1 + batches.weight_of(one.text) for one in source[0].candidates)


def _stored_sets(corpus: Corpus) -> dict[tuple[object, ...], list[Candidate]]:
    by_set = defaultdict(list)
    stored = Candidate.objects.filter(candidate_set__run__corpus=corpus).order_by("position")
    columns = (
        "candidate_set__document",
        "candidate_set",
        "pk",
        "text",
        "original_text",
        *COMPLETED,
    )
    for document_id, set_id, *row in stored.values_list(*columns).iterator():
        own = dict(zip(columns[2:], row, strict=True))
        by_set[document_id, set_id].append(Candidate(candidate_set_id=set_id, **own))
    return {key: own for (doc, _), own in sorted(by_set.items()) for key in _keys(doc, own)}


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
