import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from rest_framework import serializers

from annotation.errors import Conflict
from annotation.kinds.admissibility.exports import TABLES
from annotation.kinds.admissibility.questions import FIELDS, QUESTIONS
from annotation.kinds.admissibility.verdicts import first_with_each_text
from annotation.models import Assignment, Campaign, Judgment, Member, Revision, Task
from corpora.errors import Refusal
from generation.models import READY, UNDER_WAY, Candidate, CandidateSet

Answers = list[dict[str, Any]]


class AnswerSerializer(serializers.Serializer[Any]):
    candidate = serializers.IntegerField()
    content = serializers.BooleanField()
    truthful = serializers.BooleanField()
    grammatical = serializers.BooleanField()


class AnswersSerializer(serializers.Serializer[Any]):
    answers = AnswerSerializer(many=True)


class Admissibility:
    default_overlap = 5
    max_overlap = 100
    default_lease_minutes = 10
    has_review = False
    tables = TABLES
    questions = QUESTIONS

    @property
    def answer_rows(self) -> QuerySet[Judgment]:
        return Judgment.objects.all()

    def open(self, campaign: Campaign) -> list[Task]:
        """Each document's newest candidates. If those are still being made, its task waits."""
        if not campaign.corpus.documents.filter(is_chat=False).exists():
            raise Refusal(f"the corpus {campaign.corpus.slug!r} has only chats, and no sentences")
        usable = campaign.candidate_sets.filter(READY | UNDER_WAY).order_by("document", "pk")
        newest = {candidate_set.document_id: candidate_set for candidate_set in usable.iterator()}
        return [
            Task(campaign=campaign, document_id=document_id, candidate_set=candidate_set)
            for document_id, candidate_set in newest.items()
            if candidate_set.state == CandidateSet.State.READY
        ]

    def is_preparing(self, campaign: Campaign) -> bool:
        has_task = Exists(campaign.tasks.filter(document=OuterRef("document")))
        coming = campaign.candidate_sets.filter(UNDER_WAY, ~has_task)
        # With no tasks at all, generation has yet to be queued.
        return coming.exists() or not campaign.tasks.exists()

    def before_claim(self, member: Member) -> None:
        return None

    def parts(self, task: Task) -> list[int]:
        candidates = Candidate.objects.filter(candidate_set__tasks=task)
        return list(first_with_each_text(candidates.order_by("position").only("text")).values())

    def present(self, assignment: Assignment) -> dict[str, object]:
        return {
            "candidates": _in_order(assignment.shown_order),
            "revealed": assignment.revealed_at is not None,
        }

    def rehearse(self, task: Task, texts: Sequence[str]) -> dict[str, object]:
        parts = self.parts(task)
        random.shuffle(parts)
        return {"candidates": _in_order(parts), "revealed": False, "source": task.document.source}

    def clean(self, assignment: Assignment, payload: Mapping[str, object]) -> Answers:
        if assignment.revealed_at is None:
            raise Conflict("Reveal the source before answering.")
        form = AnswersSerializer(data=payload)
        form.is_valid(raise_exception=True)
        answers: Answers = form.validated_data["answers"]
        given = Counter(answer["candidate"] for answer in answers)
        shown = Counter(assignment.shown_order)
        if missing := shown - given:
            raise Refusal(f"These candidates have no answers: {sorted(missing)}.")
        if surplus := given - shown:
            raise Refusal(f"These candidates are repeated or not in this task: {sorted(surplus)}.")
        return sorted(answers, key=lambda answer: answer["candidate"])

    def store(self, revision: Revision, answers: Answers) -> None:
        Judgment.objects.bulk_create(
            Judgment(
                revision=revision,
                candidate_id=answer["candidate"],
                **{field: answer[field] for field in FIELDS},
            )
            for answer in answers
        )

    def stored(self, assignment: Assignment) -> Answers:
        judgments = Judgment.objects.filter(
            revision__assignment=assignment, revision__number=assignment.revision_number
        )
        return list(judgments.order_by("candidate").values("candidate", *FIELDS))

    def is_repeat(self, assignment: Assignment, answers: Answers, *, as_correction: bool) -> bool:
        return self.stored(assignment) == answers

    def seats_changed(self, campaign: Campaign) -> None:
        """Verdicts are derived when asked for, so nothing is out of date."""


def reveal(assignment: Assignment) -> str:
    """The source. The first time is noted, since answers are taken only after it."""
    unrevealed = Assignment.objects.filter(pk=assignment.pk, revealed_at=None)
    if assignment.revealed_at is None:
        unrevealed.update(revealed_at=timezone.now())
        assignment.refresh_from_db(fields=["revealed_at"])
    return assignment.task.document.source


def _in_order(candidate_ids: list[int]) -> list[dict[str, object]]:
    texts = dict(Candidate.objects.filter(pk__in=candidate_ids).values_list("pk", "text"))
    return [{"id": pk, "text": texts[pk]} for pk in candidate_ids]
