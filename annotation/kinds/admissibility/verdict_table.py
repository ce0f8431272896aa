"""All of a campaign's verdicts at once: the majority's, Dawid-Skene's and the adjudicated."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from annotation.deferred import pd
from annotation.models import Campaign, Ruling
from annotation.questions import answer_store, equal_texts, tallies
from annotation.questions.types import Criterion
from annotation.stats.ballots import Ballots
from annotation.stats.dawid_skene import dawid_skene
from generation.models import Candidate

OVERALL = {"admissible": "Admissible"}
CANDIDATE_COLUMNS = ["candidate", "task", "document", "position", "tokens", "asked_words", "text"]


class Tallied:
    """Each table of verdicts has the rows of `candidates`, with 1, 0, or NaN if undecided.

    Rows are in the order of their documents' ids, so that one seed draws the same resamples on
    the page, in `panch agreement` and from a release.
    """

    def __init__(
        self,
        questions: Sequence[Criterion],
        candidates: pd.DataFrame,
        votes: pd.DataFrame,
        ruled: pd.DataFrame,
        overlap: int,
    ) -> None:
        """`ruled` has the leads' answers by candidate. `votes` is like `answer_store.table`."""
        self.questions, self.fields = questions, [question.field for question in questions]
        self.candidates, self.ruled, self.overlap = _described(candidates), ruled, overlap
        # A set may have been added, or have become gold, between the two queries.
        places = self.candidates.index.get_indexer(pd.Index(votes["candidate"]))
        self.votes = votes[places >= 0].iloc[np.argsort(places[places >= 0], kind="stable")]

    @cached_property
    def labels(self) -> dict[str, str]:
        """The headings of the verdicts' columns, in the order of the results page."""
        return OVERALL | {question.field: question.label for question in self.questions}

    @cached_property
    def ballots(self) -> dict[str, Ballots]:
        """A repeated text was judged once, so it is one item here."""
        sources = pd.factorize(self.votes["task"])[0]
        return {
            field: Ballots.of(
                items=self.votes["candidate"],
                annotators=self.votes["member"],
                labels=self.votes[field].astype(bool),
                sources=sources,
                scale=(False, True),
            )
            for field in self.fields
        }

    @cached_property
    def majority(self) -> pd.DataFrame:
        found = tallies.by_candidate(
            self.questions, self.votes.astype(dict.fromkeys(self.fields, float))
        )
        verdict = cache(lambda tally: tally.verdict(self.overlap))
        rows = [list(map(verdict, own)) for own in found.values()]
        return self._for_every_candidate(pd.DataFrame(rows, list(found), self.fields))

    @cached_property
    def dawid_skene(self) -> pd.DataFrame:
        """It learns from all counted votes but, like the majority, waits for a candidate's last."""
        found = {field: dawid_skene(ballots) for field, ballots in self.ballots.items()}
        labels = {field: np.array(one.labels, dtype=float) for field, one in found.items()}
        judged = found[self.fields[0]].item_ids.astype(np.int64)
        return self._for_every_candidate(pd.DataFrame(labels, index=judged).loc[self._complete])

    @cached_property
    def rulings(self) -> pd.DataFrame:
        """The leads' own answers, which are NaN where they gave none."""
        return self._for_every_candidate(self.ruled.reindex(columns=self.fields))[self.fields]

    @cached_property
    def adjudicated(self) -> pd.DataFrame:
        return _with_admissible(self.rulings.fillna(self.majority[self.fields]))

    @cached_property
    def _complete(self) -> pd.Index:
        counts = self.votes["candidate"].value_counts(sort=False)
        return counts.index[counts >= self.overlap]

    def _for_every_candidate(self, judged: pd.DataFrame) -> pd.DataFrame:
        spread = judged.astype(float).reindex(self.candidates["judged_as"])
        return _with_admissible(spread.set_axis(self.candidates.index))


class VerdictTable(Tallied):
    def __init__(self, campaign: Campaign) -> None:
        in_study = Candidate.objects.filter(
            candidate_set__tasks__campaign=campaign, candidate_set__tasks__gold_use=""
        )
        rows = in_study.values_list(
            *("pk", "candidate_set__tasks", "candidate_set__document__external_id"),
            *("position", "length", "asked_words", "text"),
        )
        latest = Ruling.objects.filter(
            adjudication__task__campaign=campaign, adjudication__is_latest=True
        )
        columns = ["candidate", "question", "value"]
        given = pd.DataFrame(list(latest.values_list(*columns)), columns=columns)
        super().__init__(
            campaign.criteria,
            pd.DataFrame(list(rows), columns=CANDIDATE_COLUMNS),
            answer_store.table(campaign, seat__isnull=False),
            given.pivot(index="candidate", columns="question", values="value"),
            campaign.overlap,
        )


def _described(candidates: pd.DataFrame) -> pd.DataFrame:
    """By id, with `task`, `tokens`, `asked_words`, `words` and `judged_as`, its first equal."""
    found = candidates.sort_values(["document", "task", "position"])
    found = found.astype({"candidate": int, "task": int, "tokens": float, "asked_words": float})
    found["words"] = np.array([len(text.split()) for text in found["text"].tolist()], dtype=int)
    texts = zip(found["task"].tolist(), found["text"].tolist(), strict=True)
    shown = equal_texts.judged_as(zip(found["candidate"].tolist(), texts, strict=True))
    found["judged_as"] = found["candidate"].map(shown)
    return found.set_index("candidate")[["task", "tokens", "asked_words", "words", "judged_as"]]


def _with_admissible(answers: pd.DataFrame) -> pd.DataFrame:
    """One no settles it, however the undecided ones might fall."""
    values = answers.to_numpy()
    return answers.assign(admissible=np.where((values == 0).any(axis=1), 0, values.min(axis=1)))
