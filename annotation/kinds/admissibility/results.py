"""A campaign's shares of admissible candidates, and how far its annotators agree."""

from dataclasses import dataclass

import pandas as pd

from annotation.kinds.admissibility import verdicts
from annotation.kinds.admissibility.questions import FIELDS, QUESTIONS
from annotation.models import Campaign
from annotation.questions import Question
from annotation.stats.agreement import Agreement, agreement
from annotation.stats.ballots import Ballots

OUTCOMES = (*FIELDS, "admissible")


@dataclass(frozen=True)
class Share:
    yes: int
    decided: int

    @property
    def value(self) -> float | None:
        return self.yes / self.decided if self.decided else None


@dataclass(frozen=True)
class Group:
    """Some candidates, with the share of yes verdicts on each of the outcomes."""

    length: int | None
    candidates: int
    shares: dict[str, Share]

    @property
    def undecided(self) -> int:
        return self.candidates - self.shares["admissible"].decided


@dataclass(frozen=True)
class QuestionResult:
    question: Question
    verdicts: Share
    votes: Share
    agreement: Agreement


@dataclass(frozen=True)
class Results:
    overall: Group
    by_tokens: list[Group]
    by_words: list[Group]
    questions: list[QuestionResult]


def results(campaign: Campaign) -> Results:
    judged = [verdict for _, own in verdicts.by_task(campaign) for verdict in own]
    frame = pd.DataFrame(
        [
            (v.candidate.length, v.candidate.words, *v.majorities.values(), v.admissible)
            for v in judged
        ],
        columns=["tokens", "words", *OUTCOMES],
    ).astype({"tokens": "Int64", **dict.fromkeys(OUTCOMES, "boolean")})
    # A repeated text was judged once, so it counts once towards agreement.
    shown = [verdict for verdict in judged if verdict.same_as is None]
    overall = _group(None, frame)
    return Results(
        overall=overall,
        by_tokens=_by_length(frame, "tokens"),
        by_words=_by_length(frame, "words"),
        questions=[_result_of(question, overall, shown) for question in QUESTIONS],
    )


def _by_length(frame: pd.DataFrame, unit: str) -> list[Group]:
    return [_group(int(rows[unit].iloc[0]), rows) for _, rows in frame.groupby(unit)]


def _group(length: int | None, rows: pd.DataFrame) -> Group:
    shares = {name: Share(int(rows[name].sum()), int(rows[name].count())) for name in OUTCOMES}
    return Group(length, len(rows), shares)


def _result_of(question: Question, overall: Group, shown: list[verdicts.Verdict]) -> QuestionResult:
    cast = [(index, vote) for index, verdict in enumerate(shown) for vote in verdict.votes]
    labels = [getattr(vote, question.field) for _, vote in cast]
    ballots = Ballots.of(
        items=[index for index, _ in cast],
        annotators=[vote.member_id for _, vote in cast],
        labels=labels,
        scale=(False, True),
    )
    votes = Share(sum(labels), len(labels))
    return QuestionResult(question, overall.shares[question.field], votes, agreement(ballots))
