"""Fit a quality selector to a campaign's verdicts, and measure what it gains on unseen sources."""

from __future__ import annotations

from dataclasses import asdict

import numpy as np
from django.http import HttpResponse

from annotation import audit
from annotation.deferred import pd
from annotation.exports.downloads import attachment
from annotation.kinds.admissibility.comparison import Comparison
from annotation.kinds.admissibility.picks import best_fixed
from annotation.kinds.admissibility.results import SEED
from annotation.models import Campaign, FittedSelector, Person
from annotation.reports.cells import Difference
from annotation.reports.tables import Cell, Coefficient, ReportTable, Share
from annotation.stats.intervals import Estimate, paired_gain, shares
from corpora.errors import Refusal
from generation.ml.selectors import features, files, ranker
from generation.models import Candidate
from generation.overgeneration import selecting

MIN_SOURCES = ranker.FOLDS
# So that a small campaign moves the default's weights, and does not replace them.
PULL_TOWARDS_DEFAULT = 10.0
ROWS = {"fitted": "Fitted selector", "default": "Default selector", "fixed": "Best fixed length"}


def fit(campaign: Campaign, *, by: Person | None) -> FittedSelector:
    comparison = Comparison.of_campaign(campaign)
    judged = _judged(comparison)
    sets = [
        ranker.Judged(
            own["source"].iloc[0], ranker.matrix(own["features"].tolist()), own["yes"].to_numpy()
        )
        for _, own in judged.groupby("candidate_set")
    ]
    _check_enough(comparison, sets)
    default = ranker.Ranker.default()
    picks = {
        "fitted": ranker.held_out_picks(sets, default, PULL_TOWARDS_DEFAULT, SEED),
        "default": [default.pick(one.features) for one in sets],
        "fixed": _held_out_fixed_picks(judged, ranker.folds(sets, SEED).tolist()),
    }
    hits = np.array(
        [[one.admissible[at] for one, at in zip(sets, own, strict=True)] for own in picks.values()]
    ).T.astype(float)
    leads = (hits[:, :1] - hits[:, 1:]).T
    gains = [paired_gain(int((own > 0).sum()), int((own < 0).sum()), len(sets)) for own in leads]
    report = {
        "sources": len(sets),
        "shares": dict(zip(picks, map(asdict, shares(hits, 1, seed=SEED)), strict=True)),
        "gains": dict(zip(("default", "fixed"), map(asdict, gains), strict=True)),
    }
    weights = dict(ranker.fit(sets, default, PULL_TOWARDS_DEFAULT).weights)
    # Pressing the button twice makes no second selector.
    latest = campaign.selectors.order_by("pk").last()
    if latest and (latest.weights, latest.report) == (weights, report):
        return latest
    audit.record("Fitted a selector", by=by, campaign=campaign, detail=f"To {len(sets):,} sources.")
    number = latest.number + 1 if latest else 1
    return campaign.selectors.create(number=number, weights=weights, report=report)


def gains(fitted: FittedSelector) -> ReportTable:
    found, gained = fitted.report["shares"], fitted.report["gains"]
    rows: list[list[Cell]] = [
        [
            label,
            Share(Estimate(**found[name])),
            _in_points(gained[name]) if name in gained else None,
        ]
        for name, label in ROWS.items()
    ]
    note = (
        f"On {fitted.report['sources']:,} sources, in {ranker.FOLDS}-fold cross-validation by "
        "source: the weights and the fixed length are chosen without the sources that they are "
        "scored on. Brackets hold 95% intervals over sources, with the annotators held fixed."
    )
    columns = ("Selector", "Admissible picks", "The fitted one’s gain, in points")
    return ReportTable("fit", "A selector fitted to the verdicts", columns, rows, note)


def download(fitted: FittedSelector) -> HttpResponse:
    name = f"{fitted.campaign.slug}-fit-{fitted.number}.json"
    return attachment(name, files.text_of(fitted.weights))


def reading(fitted: FittedSelector) -> str:
    def verb(other: str) -> str:
        gain = Estimate(**fitted.report["gains"][other])
        if (gain.low or 0) > 0:
            return "picks better than"
        return "picks worse than" if (gain.high or 0) < 0 else "cannot be told from"

    return f"It {verb('default')} the default, and {verb('fixed')} the best fixed length."


def weights(fitted: FittedSelector) -> ReportTable:
    both = (fitted.weights, ranker.Ranker.default().weights)
    rows: list[list[Cell]] = [
        [meaning, *(Coefficient(own.get(name, 0.0), 2) for own in both)]
        for name, meaning in features.MEANINGS.items()
    ]
    return ReportTable("weights", "The selector’s weights", ("Feature", "Fitted", "Default"), rows)


def _judged(comparison: Comparison) -> pd.DataFrame:
    """Candidates with features and a verdict, in sets that have at least two."""
    candidates = comparison.candidates
    verdicts = candidates["admissible"]
    if comparison.votes is not None:
        verdicts = comparison.votes["admissible"].fillna(verdicts)
    known = Candidate.objects.filter(candidate_set__in=comparison.sets, features__isnull=False)
    rows = known.values_list("pk", "features", "candidate_set__document__source")
    texts = pd.DataFrame(list(rows), columns=["pk", "features", "source"]).set_index("pk")
    found = candidates[["candidate_set", "size"]].assign(yes=verdicts).join(texts).dropna()
    return found[found["candidate_set"].duplicated(keep=False)].astype({"yes": bool})


def _check_enough(comparison: Comparison, sets: list[ranker.Judged]) -> None:
    if (left := selecting.progress(comparison.sets).left) and len(sets) < MIN_SOURCES:
        raise Refusal(f"the selectors have yet to read {left:,} sets, which a fit needs")
    if len(sets) < MIN_SOURCES:
        raise Refusal(f"a fit needs verdicts on {MIN_SOURCES} sources, and there are {len(sets)}")
    if all(one.admissible.all() or not one.admissible.any() for one in sets):
        raise Refusal(
            "no source has both admissible and other candidates, so nothing can be learnt"
        )


def _held_out_fixed_picks(judged: pd.DataFrame, folds: list[int]) -> list[int]:
    """In each set, the candidate nearest to the size that is best in the other folds."""
    by_set = judged.groupby("candidate_set")
    fold = np.array(folds)[by_set.ngroup()]
    others = {held: judged[fold != held] if len(set(folds)) > 1 else judged for held in set(folds)}
    best = {held: best_fixed(rest["size"], rest["yes"]) for held, rest in others.items()}
    return [
        int(np.abs(sizes.to_numpy() - best[held]).argmin())
        for (_, sizes), held in zip(by_set["size"], folds, strict=True)
    ]


def _in_points(gain: dict[str, float | None]) -> Coefficient:
    return Difference(Estimate(**{end: n and 100 * n for end, n in gain.items()}), 1)
