"""A campaign's shares of admissible candidates, and how far its annotators agree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotation.deferred import pd
from annotation.kinds.admissibility import word_counts
from annotation.kinds.admissibility.annotator_pairs import Pairs, pairs_of
from annotation.kinds.admissibility.verdict_table import Tallied, VerdictTable
from annotation.models import Campaign
from annotation.questions.types import Criterion
from annotation.stats.agreement import Agreement, agreement
from annotation.stats.ballots import sum_by_both
from annotation.stats.intervals import Estimate, shares

SEED = 0


@dataclass(frozen=True)
class Count:
    yes: int
    decided: int
    share: Estimate


@dataclass(frozen=True)
class Group:
    """Some candidates, with their yes verdicts on each of the outcomes."""

    candidates: int
    counts: dict[str, Count]
    labels: dict[str, str]  # of the outcomes

    @property
    def admissible(self) -> Count:
        return self.counts["admissible"]

    @property
    def undecided(self) -> int:
        return self.candidates - self.admissible.decided


@dataclass(frozen=True)
class OtherVerdicts:
    """Verdicts that stand beside the majority's. The counts are of candidates, by outcome."""

    group: Group
    differing: dict[str, int]
    settled: dict[str, int]  # which the majority leaves undecided
    tasks: list[int]  # that hold a differing verdict, those with the most first


@dataclass(frozen=True)
class Results:
    questions: Sequence[Criterion]
    sources: int  # with any counted vote
    judged: int  # candidates with any counted vote
    voters: list[int]  # their members' ids
    majority: Group
    by_tokens: dict[int, Group]
    by_words: dict[int, Group]  # each by the least length of its band
    words_per_band: int
    against_asked: str
    agreement: dict[str, Agreement]
    dawid_skene: OtherVerdicts
    adjudicated: OtherVerdicts | None
    ruled_sets: int
    pairs: Pairs


def results(campaign: Campaign) -> Results | None:
    return of_verdicts(VerdictTable(campaign))


def of_verdicts(tallied: Tallied) -> Results | None:
    """None until a vote counts."""
    votes, candidates = tallied.votes, tallied.candidates
    if votes.empty:
        return None
    ruled_sets = candidates["task"][tallied.rulings.notna().any(axis=1)].nunique()
    band = word_counts.band_width(candidates)
    return Results(
        questions=tallied.questions,
        sources=votes["task"].nunique(),
        judged=int(candidates["judged_as"].isin(votes["candidate"]).sum()),
        voters=votes["member"].unique().tolist(),
        majority=_overall(tallied, tallied.majority),
        by_tokens=_grouped(tallied, tallied.majority, candidates["tokens"]),
        by_words=_grouped(tallied, tallied.majority, candidates["words"] // band * band),
        words_per_band=band,
        against_asked=word_counts.against_asked(candidates),
        agreement={field: agreement(own, seed=SEED) for field, own in tallied.ballots.items()},
        dawid_skene=_beside_majority(tallied, tallied.dawid_skene),
        adjudicated=_beside_majority(tallied, tallied.adjudicated) if ruled_sets else None,
        ruled_sets=ruled_sets,
        pairs=pairs_of(votes, tallied.fields, seed=SEED),
    )


def _overall(tallied: Tallied, verdicts: pd.DataFrame) -> Group:
    return _grouped(tallied, verdicts, pd.Series(0, index=verdicts.index))[0]


def _grouped(tallied: Tallied, verdicts: pd.DataFrame, keys: pd.Series) -> dict[int, Group]:
    """Candidates whose key is missing are in no group."""
    groups, names = pd.factorize(keys, sort=True)
    sizes = np.bincount(groups[groups >= 0], minlength=len(names))
    used = (groups >= 0) & verdicts.notna().any(axis=1).to_numpy()
    sources, tasks = pd.factorize(tallied.candidates["task"][used])
    counts = {}
    for outcome in verdicts.columns:
        values = verdicts[outcome].to_numpy()[used]
        yes, decided = (
            sum_by_both(sources, groups[used], marks, (len(tasks), len(names)))
            for marks in (values == 1, ~np.isnan(values))
        )
        totals = (yes.sum(axis=0).astype(int).tolist(), decided.sum(axis=0).astype(int).tolist())
        counts[outcome] = list(map(Count, *totals, shares(yes, decided, seed=SEED)))
    return {
        int(name): Group(
            int(sizes[at]), {key: own[at] for key, own in counts.items()}, tallied.labels
        )
        for at, name in enumerate(names)
    }


def _beside_majority(tallied: Tallied, verdicts: pd.DataFrame) -> OtherVerdicts:
    differs = (verdicts - tallied.majority).abs() == 1
    settles = verdicts.notna() & tallied.majority.isna()
    by_task = differs.sum(axis=1).groupby(tallied.candidates["task"]).sum()
    return OtherVerdicts(
        group=_overall(tallied, verdicts),
        differing={outcome: int(differs[outcome].sum()) for outcome in verdicts.columns},
        settled={outcome: int(settles[outcome].sum()) for outcome in verdicts.columns},
        tasks=by_task[by_task > 0].sort_values(ascending=False, kind="stable").index.tolist(),
    )
