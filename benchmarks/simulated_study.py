"""A finished rating campaign of articles, of any size, with simulated answers of every type.

The texts are random words. Import it after `django.setup()`, with a migrated database.
"""

import random
from itertools import product
from typing import Any

from celery import current_app
from django.db import transaction
from django.utils import timezone

from annotation.accounts import members
from annotation.kinds.systems import setup
from annotation.models import Assignment, Campaign, Revision, Seat
from annotation.questions import answer_store
from annotation.questions.types import Choice, Comment, Scale, Several, Spans, YesNo
from annotation.setup import campaigns
from corpora.formats.outputs import OutputRecord
from corpora.formats.sources import SourceRecord
from corpora.models import Corpus
from generation.importing import import_records
from generation.models import Candidate, Job
from generation.systems.importing import import_summaries

QUALITIES = {"large": 0.8, "medium": 0.7, "small": 0.67, "tuned": 0.55, "lead-3": 0.4}
RATERS, SUMMARY_WORDS = 3, 25
WORDS = ["".join(parts) for parts in product(("ka", "lo", "mi", "ne", "su", "ta", "ri"), repeat=3)]
TONES, TOPICS, ERRORS = (
    ("neutral", "promotional"),
    ("who", "what", "when"),
    ("invented", "distorted"),
)
QUESTIONS = (
    YesNo("faithful", "Faithful", "Does the article support all of it?"),
    Scale("brevity", "Brevity", "How concise is it?", highest=7),
    Choice("tone", "Tone", "What is its tone?", options=TONES),
    Several("covers", "Covers", "What does it tell?", options=TOPICS, better="higher"),
    Spans("errors", "Errors", "Mark what is wrong.", labels=ERRORS),
    Comment("why", "Why", "Anything else?", required=False),
)

Merits = dict[tuple[str, str], float]  # from 0 to 1, by article and system


def build(slug: str, articles: int, *, seed: int = 0) -> Campaign:
    """Its lead is `lead`, and the site's default metrics have scored every summary."""
    draw = random.Random(seed)
    merits = {
        (str(number), system): min(max(draw.gauss(quality, 0.2), 0), 1)
        for number, (system, quality) in product(range(articles), QUALITIES.items())
    }
    corpus = _corpus(slug, articles, merits, draw)
    current_app.loader.import_default_modules()
    while job := Job.objects.filter(state="queued", queue="default").order_by("pk").first():
        current_app.tasks[job.task].apply(args=(job.pk,), throw=True)
    campaign = campaigns.create(
        slug, kind="rating", corpus=corpus, overlap=RATERS, questions=QUESTIONS, is_simulated=True
    )
    setup.change(campaign, sample_size=articles)
    members.add(campaign, "lead", role="lead")
    _answer(campaign, merits, draw)
    return campaign


@transaction.atomic
def _corpus(slug: str, articles: int, merits: Merits, draw: random.Random) -> Corpus:
    references = {str(number): draw.choices(WORDS, k=SUMMARY_WORDS) for number in range(articles)}
    sources = [
        SourceRecord("", id, True, _article(draw), " ".join(words), [])
        for id, words in references.items()
    ]
    corpus = import_records(slug, sources, file_name="simulated.jsonl").corpus
    outputs = []
    for (id, system), merit in merits.items():
        kept = merit + draw.gauss(0, 0.2)
        words = [word if draw.random() < kept else draw.choice(WORDS) for word in references[id]]
        outputs.append(OutputRecord("", id, system, " ".join(words), []))
    import_summaries(corpus, outputs, file_name="simulated.jsonl")
    return corpus


def _article(draw: random.Random) -> str:
    return "\n\n".join(" ".join(draw.choices(WORDS, k=80)) + "." for _ in range(6))


@transaction.atomic
def _answer(campaign: Campaign, merits: Merits, draw: random.Random) -> None:
    team, now = [members.add(campaign, f"simulated-{n}") for n in range(RATERS)], timezone.now()
    shown: dict[int, dict[int, float]] = {}
    rows = Candidate.objects.filter(candidate_set__tasks__campaign=campaign).order_by("pk")
    fields = ("candidate_set__tasks", "pk", "output__document__external_id", "output__system__name")
    for task, candidate, article, system in rows.values_list(*fields):
        shown.setdefault(task, {})[candidate] = merits[article, system]
    seats = list(campaign.seats.order_by("task", "position"))
    answered = {"state": Assignment.State.SUBMITTED, "claimed_at": now, "submitted_at": now}
    given = Assignment.objects.bulk_create(
        Assignment(
            task_id=seat.task_id,
            member=team[at % RATERS],
            shown_order=list(shown[seat.task_id]),
            revision_number=1,
            **answered,
        )
        for at, seat in enumerate(seats)
    )
    for seat, assignment in zip(seats, given, strict=True):
        seat.assignment, seat.state = assignment, Seat.State.TAKEN
    Seat.objects.bulk_create(
        seats, update_conflicts=True, unique_fields=["pk"], update_fields=["assignment", "state"]
    )
    revisions = Revision.objects.bulk_create(
        Revision(assignment=one, number=1, guideline_version=campaign.guideline_version)
        for one in given
    )
    answers = (
        (revision.pk, candidate, _values(merit, draw))
        for one, revision in zip(given, revisions, strict=True)
        for candidate, merit in shown[one.task_id].items()
    )
    answer_store.add(QUESTIONS, answers)


def _values(merit: float, draw: random.Random) -> list[Any]:
    """Comments and offsets make nearly all answers differ, which is the costly case to read."""

    def seen() -> float:
        return min(max(draw.gauss(merit, 0.15), 0), 1)

    spans = [
        {
            "start": (start := draw.randrange(140)),
            "end": start + draw.randint(6, 27),
            "label": label,
        }
        for label in ERRORS * 2
        if seen() < 0.45
    ]
    covered = [topic for topic in TOPICS if seen() > 0.5]
    comment = " ".join(draw.choices(WORDS, k=8))
    return [seen() > 0.55, 1 + round(6 * seen()), TONES[seen() < 0.3], covered, spans, comment]
