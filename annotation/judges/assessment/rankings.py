"""Whether a judge puts the systems in the order that people do."""

from itertools import combinations

import numpy as np

from annotation.judges.assessment.figures import Figures, Ranking
from annotation.reports.cells import Cell, Coefficient, Share
from annotation.reports.prose import joined, listed
from annotation.reports.tables import ReportTable
from annotation.stats.intervals import MIN_SOURCES
from corpora.materials import Material

SIDES = ("people", "model")


def sentence(figures: Figures, found: Ranking, material: Material) -> str:
    few = f"That rests on only {material.counted(found.sources)}."
    return joined(_order(figures, found), few if found.sources < MIN_SOURCES else "")


def _order(figures: Figures, found: Ranking) -> str:
    means, is_lower = found.means, figures.criterion.better == "lower"
    for side, who in (("model", "It scores"), ("people", "People score")):
        if means[side].nunique() == 1:
            return f"{who} all the systems alike."
    signs = [np.sign(one - other) for one, other in combinations(means.to_numpy(), 2)]
    alike = sum(people == judge for people, judge in signs)
    if alike == len(signs):
        return f"It puts the {len(means)} systems in the same order as people do."
    if len(means) == 2:
        return "It puts the two systems the other way round."
    tops = means.min() if is_lower else means.max()
    theirs, its = (listed(sorted(means.index[means[side] == tops[side]])) for side in SIDES)
    place = "highest" if figures.criterion.better == "neither" and not figures.is_pair else "first"
    return joined(
        f"It orders {alike:,} of the {len(signs):,} pairs of systems as people do "
        f"(Spearman’s ρ = {Coefficient(found.correlation, 2)}).",
        f"Both put {its} {place}."
        if its == theirs
        else f"It puts {its} {place}, where people put {theirs}.",
    )


def table(figures: Figures, found: Ranking, material: Material, number: int) -> ReportTable:
    criterion = figures.criterion
    ranks = found.means.rank(method="min", ascending=criterion.better == "lower").astype(int)
    rows: list[list[Cell]] = []
    for system, means in found.means.iterrows():
        shown = [Coefficient(one, 2) if criterion.is_ordered else Share(one) for one in means]
        places = [int(ranks[side][str(system)]) for side in SIDES]
        rows.append([str(system), shown[0], places[0], shown[1], places[1]])
    sources = material.counted(found.sources)
    if figures.is_pair:
        note = f"Win rates in the pairs that both answered, from {sources}. A tie is half a win."
    else:
        what = "Mean ratings" if criterion.is_ordered else "Shares of yes"
        note = f"{what} on the {sources} where both answered for every system."
    return ReportTable(
        f"judge-systems-{number}",
        f"The systems by people and by the judge: {criterion.label}",
        ("System", "People", "People’s rank", "Judge", "Judge’s rank"),
        rows,
        f"{note} Systems that are close may change places by chance.",
    )
