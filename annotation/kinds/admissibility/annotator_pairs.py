"""How often the busiest annotators agree two by two, with intervals over their shared sources."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from annotation.deferred import pd
from annotation.stats.ballots import sum_by
from annotation.stats.intervals import Estimate, shares

MAX_PEOPLE = 24  # as many as a heat map can show legibly


@dataclass(frozen=True)
class Pair:
    first: int  # places in `Pairs.members`, the lower one first
    second: int
    sources: int
    observed: Estimate  # over all the questions


@dataclass(frozen=True)
class Pairs:
    members: list[int]
    pairs: list[Pair]  # only those who share a source


def pairs_of(votes: pd.DataFrame, fields: list[str], *, seed: int) -> Pairs:
    """`votes` are rows of `answer_store.table`."""
    busiest = votes.groupby("member").size().nlargest(MAX_PEOPLE).index.sort_values()
    votes = votes[votes["member"].isin(busiest)]
    items, item_ids = pd.factorize(votes["candidate"])
    sources, tasks = pd.factorize(votes["task"])
    source_of = np.zeros(len(item_ids), dtype=np.intp)
    source_of[items] = sources
    answers = np.full((len(busiest), len(fields), len(item_ids)), -1, dtype=np.int8)
    answers[busiest.get_indexer(pd.Index(votes["member"])), :, items] = votes[fields]
    voted = answers[:, 0] >= 0

    met, agreed, compared = [], [], []
    for first, second in combinations(range(len(busiest)), 2):
        if len(shared := np.flatnonzero(voted[first] & voted[second])):
            same = (answers[first][:, shared] == answers[second][:, shared]).sum(axis=0)
            agreed.append(sum_by(source_of[shared], same, len(tasks)))
            compared.append(sum_by(source_of[shared], None, len(tasks)) * len(fields))
            met.append((first, second, int(np.count_nonzero(compared[-1]))))
    observed = shares(np.transpose(agreed), np.transpose(compared), seed=seed) if met else []
    pairs = [Pair(*who, share) for who, share in zip(met, observed, strict=True)]
    return Pairs(busiest.tolist(), pairs)
