"""A lab's own study of articles, and a simulated run of it. It measures nothing."""

import json
import random
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from annotation import engine, kinds
from annotation.accounts import members
from annotation.models import Assignment, Campaign
from annotation.prolific.turns import next_turn
from annotation.questions.types import Span
from corpora.formats.sources import SourceRecord
from corpora.formats.system_summaries import SystemSummary
from corpora.models import Corpus
from generation.importing import import_records
from panch.demo import simulation

FOLDER = Path(__file__).parent
ARTICLES, QUESTIONS = FOLDER / "articles.jsonl", FOLDER / "questions.yaml"
# How the file marks an error that was written into a summary.
ERROR = re.compile(r"\[(\w+):(.*?)\]")
COVERAGE = {"sample-careful": 4.7, "sample-terse": 1.8, "sample-florid": 3}
APPEAL = {"sample-careful": 1.4, "sample-terse": 0.2, "sample-florid": 0}
NOTICED = 0.85  # the share of errors that a simulated rater marks
RATERS = 3
Answering = Callable[[Assignment, random.Random], dict[str, Any]]


def corpus_with_systems(slug: str) -> Corpus:
    records = [
        SourceRecord(
            *("", row["id"], True, row["source"], row["reference"], []),
            outputs=[
                SystemSummary(system=name, text=ERROR.sub(r"\2", text))
                for name, text in row["summaries"].items()
            ],
        )
        for row in _rows()
    ]
    return import_records(slug, records, file_name=ARTICLES.name).corpus


def simulate(campaign: Campaign, answering: Answering) -> None:
    rng = random.Random(0)
    for name in simulation.CAREFUL[:RATERS]:
        member = members.add(campaign, name)
        while isinstance(assignment := next_turn(member).outcome, Assignment):
            seconds = 90 * rng.lognormvariate(0, 0.3)
            timing = engine.Timing(0.4 * seconds, 0.6 * seconds)
            engine.submit(assignment, kinds.of(campaign), answering(assignment, rng), timing=timing)
    simulation.spread_over_past_hours(campaign, rng)


def ratings(assignment: Assignment, rng: random.Random) -> dict[str, Any]:
    task = assignment.task
    [written] = (row["summaries"] for row in _rows() if row["id"] == task.document.external_id)
    answers = []
    for pk, system in _systems(assignment):
        errors = [one for one in _errors(written[system]) if rng.random() < NOTICED]
        is_florid = system == "sample-florid" and rng.random() < 0.7
        answers.append(
            {
                "candidate": pk,
                "faithful": not errors,
                "coverage": min(max(round(rng.gauss(COVERAGE[system], 0.6)), 1), 5),
                "tone": "promotional" if is_florid else "neutral",
                "errors": errors,
                "remark": "Simulated: more is wrong than right." if len(errors) > 1 else "",
            }
        )
    return {"answers": answers}


def preferences(assignment: Assignment, rng: random.Random) -> dict[str, Any]:
    (one, ours), (other, theirs) = _systems(assignment)
    lead = rng.gauss(APPEAL[ours] - APPEAL[theirs], 1)
    return {"choices": {"overall": None if abs(lead) < 0.25 else one if lead > 0 else other}}


def _systems(assignment: Assignment) -> list[tuple[int, str]]:
    """In an order that does not depend on the shuffle, so that every demo has the same answers."""
    names = assignment.task.campaign.system_names()
    return sorted(((pk, names[pk]) for pk in assignment.shown_order), key=lambda pair: pair[1])


def _errors(marked: str) -> list[Span]:
    return [
        Span(start=start, end=start + len(found[2]), label=found[1])
        for found in ERROR.finditer(marked)
        for start in [len(ERROR.sub(r"\2", marked[: found.start()]))]
    ]


def _rows() -> list[dict[str, Any]]:
    return list(map(json.loads, ARTICLES.read_text(encoding="utf-8").splitlines()))
