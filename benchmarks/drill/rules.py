"""What must be true afterwards. It reads the tables, and not Panch's own counts of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, F, Q, QuerySet

from annotation import models
from annotation.imports import storing
from annotation.kinds.admissibility.questions import FIELDS
from annotation.models import Member, Revision, Segment, Task, Translation, Upload
from benchmarks.drill.study import UPLOADED_SOURCES
from corpora.models import Corpus, Document
from generation.models import CandidateSet, Job


class Answer(NamedTuple):
    """One revision."""

    author: str
    assignment: int
    revision: int
    content: tuple[Any, ...]


def offences(acknowledged: Iterable[Answer], lengths: Sequence[int]) -> dict[str, int]:
    """How often each rule is broken, once the annotators and the workers have nothing left."""
    told, stored = Counter(acknowledged), Counter(stored_answers())
    submitted = Q(assignments__state="submitted")
    answered = Count("assignments", filter=submitted)
    tasks = Task.objects.annotate(
        answered=answered,
        counted=Count("assignments__seat", filter=submitted),
        needed=F("campaign__overlap") + F("extra_seats"),
    )
    documents = Document.objects.exclude(corpus__in=_uploaded()).annotate(made=Count("tasks"))
    generated = CandidateSet.objects.filter(job__isnull=False).prefetch_related("candidates")
    return {
        "acknowledged answers that are missing or changed": (told - stored).total(),
        "stored answers that are repeats or were never sent": (stored - told).total(),
        "tasks with more than N answers": tasks.filter(answered__gt=F("needed")).count(),
        "tasks with fewer than N that count": tasks.filter(counted__lt=F("needed")).count(),
        "people whose count of answers is wrong": (
            Member.objects.annotate(answered=answered).exclude(answered_count=F("answered")).count()
        ),
        "jobs that did not finish": (
            # An import that is begun again cancels the job of its first try, and clears up itself.
            Job.objects.exclude(state=Job.State.DONE)
            .exclude(task=storing.JOB.name, state=Job.State.CANCELLED)
            .count()
        ),
        "uploads that were not imported whole, or more than once": (
            abs(Upload.objects.count() - _uploaded().count()) + partial_imports()
        ),
        "imports that left hidden rows": Corpus.with_staging.filter(is_staging=True).count(),
        "documents without exactly one task": documents.exclude(made=1).count(),
        "sources without exactly one candidate of each length": sum(
            Counter(candidate.length for candidate in one.candidates.all()) != Counter(lengths)
            for one in generated
        ),
        "translations whose language tags are out of date": (
            Translation.objects.count()
            - Translation.objects.filter(tagging__version_number=F("version_number")).count()
        ),
    }


def partial_imports() -> int:
    return _uploaded().annotate(size=Count("documents")).exclude(size=UPLOADED_SOURCES).count()


def _uploaded() -> QuerySet[Corpus]:
    return Corpus.objects.filter(slug__startswith="upload")


def stored_answers() -> list[Answer]:
    content = defaultdict(list)
    for revision, *row in (
        *models.Answer.objects.values_list(
            "revision", "candidate__text", *(f"values__{field}" for field in FIELDS)
        ),
        *Segment.objects.values_list("version__revision", "position", "text"),
    ):
        content[revision].append(tuple(row))
    columns = ("pk", "assignment__member__person__username", "assignment", "number")
    return [
        Answer(author, assignment, number, tuple(sorted(content[pk])))
        for pk, author, assignment, number in Revision.objects.values_list(*columns)
    ]
