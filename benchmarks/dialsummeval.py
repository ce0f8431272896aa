"""DialSummEval through Panch's own import, with every figure checked against pandas and SciPy.

    python -m benchmarks.dialsummeval VOTES_FOLDER [--home FOLDER]

The folder holds dialsummeval_students.jsonl.gz, dialsummeval_crowd.csv and
dialsummeval_metrics.csv. With --home, the campaigns stay there for `panch serve`.
"""

import argparse
import io
import json
import os
import tempfile
import time
import warnings
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import django
import numpy as np
import pandas as pd
from django.core.management import call_command
from django.test import Client
from scipy import stats

CRITERIA = ["coherence", "consistency", "fluency", "relevance"]
KEYS = ["id", "model_id"]
REFERENCE = "A"
# The tables round to six places.
TOLERANCE = 1e-6
Checks = Iterator[tuple[str, float, float]]  # what, Panch's figure, the direct one


def reshape(folder: Path, out: Path) -> dict[str, pd.DataFrame]:
    """Write the chats with their summaries. Returns each group's ratings, a row for each."""
    rows = pd.read_json(folder / "dialsummeval_students.jsonl.gz", lines=True, dtype=False)
    rows["dialogue"] = rows["dialogue"].str.removeprefix("| ").str.replace(" | ", "\n")
    references = rows[rows["model_id"] == REFERENCE].set_index("id")["summary"]
    rows["reference"] = rows["id"].map(references)
    rows[[*KEYS, "dialogue", "summary", "reference"]].to_csv(out / "chats.csv", index=False)
    each = rows.explode("annotations", ignore_index=True)
    students = each[KEYS].join(pd.DataFrame(each["annotations"].tolist()))
    crowd = pd.read_csv(folder / "dialsummeval_crowd.csv", dtype={"id": str})[KEYS + CRITERIA]
    # Crowd workers rated single summaries, and Panch takes whole chats. So each summary's first
    # rating goes to one name, its second to another, and so on. The crowd's p over raters is
    # therefore only a check of arithmetic. No other figure depends on names.
    return {
        name: own.assign(annotator=f"{name}-" + (own.groupby(KEYS).cumcount() + 1).astype(str))
        for name, own in (("students", students), ("crowd", crowd))
    }


def tables(campaign: str, *arguments: str) -> Any:
    printed = io.StringIO()
    call_command(
        "compare", campaign, *arguments, format="json", stdout=printed, stderr=io.StringIO()
    )
    return json.loads(printed.getvalue())


def check_means(found: Any, both: pd.DataFrame, metrics: list[str]) -> Checks:
    for system, means in both.groupby("model_id").mean().iterrows():
        for name in (*CRITERIA, "sum"):
            yield "mean ratings", found["ratings"][system][name.capitalize()]["value"], means[name]
        for name in metrics:
            yield "mean scores", found["metrics-e2e"][system][name]["value"], means[name]


def signed_rank(gaps: "pd.Series[float]") -> tuple[float, float]:
    """W and p. Up to 50 differences, p counts the sign patterns by multiplying polynomials."""
    gaps = gaps[gaps != 0]
    test = stats.wilcoxon(gaps, method="asymptotic")
    if len(gaps) > 50:
        return test.statistic, test.pvalue
    patterns = np.ones(1)
    for doubled in (2 * gaps.abs().rank()).astype(int):
        patterns = np.convolve(patterns, [1, *[0] * (doubled - 1), 1])
    return test.statistic, min(
        1, 2 * patterns[: int(2 * test.statistic) + 1].sum() / patterns.sum()
    )


def over_raters(gaps: pd.DataFrame) -> float:
    """p, from a full grid of chats by raters."""
    by_chat, by_rater = (stats.sem(gaps.mean(axis=axis)) ** 2 for axis in (1, 0))
    plain = stats.sem(gaps.to_numpy().ravel()) ** 2
    by_rater, (chats, raters) = max(by_rater, plain), gaps.shape
    variance = by_chat + by_rater - plain
    freedom = max(variance**2 / (by_chat**2 / (chats - 1) + by_rater**2 / (raters - 1)), raters - 1)
    p = 2 * stats.t.sf(abs(gaps.mean().mean()) / variance**0.5, freedom)
    return float(max(p, 2 * 0.5 ** (gaps.sum(axis=1) != 0).sum()))


def check_tests(campaign: str, both: pd.DataFrame, ratings: pd.DataFrame, name: str) -> Checks:
    found = tables(campaign, "--table", "tests", "--test", name)["tests"]
    grid, deciding = both[name].unstack(), []
    for one, other in combinations(grid.columns, 2):
        row = found.get(f"{one} − {other}") or found[f"{other} − {one}"]
        statistic, p = signed_rank((grid[one] - grid[other]).round(9))
        yield "Wilcoxon's W", row["W"]["value"], statistic
        yield "Wilcoxon's p, as a logarithm", np.log(row["p"]["value"]), np.log(p)
        if name in ratings:
            own = ratings.set_index(["model_id", "id", "annotator"])[name]
            p = over_raters((own[one] - own[other]).unstack())
            yield "p over raters, as a logarithm", np.log(row["p over raters"]["value"]), np.log(p)
        deciding.append((p, row["Holm’s p"]["value"]))
    highest = 0.0
    for rank, (p, adjusted) in enumerate(sorted(deciding)):
        highest = max(highest, min(1, p * (len(deciding) - rank)))
        yield "Holm's p, as a logarithm", np.log(adjusted), np.log(highest)


def check_correlations(found: Any, both: pd.DataFrame, metrics: list[str]) -> Checks:
    systems, pool = both.groupby("model_id").mean().round(9), both.round(9)
    within: Any = pool.groupby("id").corr(method="spearman").groupby(level=1).mean()
    for metric in metrics:
        for name in (*CRITERIA, "sum"):
            for level, direct in (
                ("summary-level", stats.spearmanr(pool[metric], pool[name]).statistic),
                ("within-chats", within.loc[metric, name]),
                ("system-level", stats.spearmanr(systems[metric], systems[name]).statistic),
            ):
                yield f"Spearman, {level}", found[level][metric][name.capitalize()]["value"], direct


def check_alpha(found: Any, ratings: pd.DataFrame) -> Checks:
    """By the coincidence matrix, as Krippendorff gives it."""
    for name in CRITERIA:
        counts = pd.crosstab([ratings[key] for key in KEYS], ratings[name]).to_numpy()
        weighted = counts / (counts.sum(axis=1, keepdims=True) - 1)
        totals = counts.sum(axis=0)
        middles = totals.cumsum() - totals / 2
        distances = np.subtract.outer(middles, middles) ** 2
        expected = (np.outer(totals, totals) * distances).sum() / (totals.sum() - 1)
        alpha = 1 - (weighted.T @ counts * distances).sum() / expected
        row = found["agreement"]["Krippendorff’s α, ordinal"]
        yield "ordinal alpha", row[name.capitalize()]["value"], alpha


def check(campaign: str, ratings: pd.DataFrame, scores: pd.DataFrame) -> bool:
    ratings = ratings.assign(sum=ratings[CRITERIA].sum(axis=1))
    both = ratings.groupby(KEYS)[[*CRITERIA, "sum"]].mean().join(scores)
    metrics, found = list(scores.columns), tables(campaign)
    rows = [
        *check_means(found, both, metrics),
        *(
            row
            for name in (*CRITERIA, "sum", metrics[0])
            for row in check_tests(campaign, both, ratings, name)
        ),
        *check_correlations(found, both, metrics),
        *check_alpha(found, ratings),
    ]
    figures = pd.DataFrame(rows, columns=["what", "panch", "direct"])
    gaps = (figures["panch"] - figures["direct"]).abs().fillna(np.inf)
    print(f"\n{campaign}")
    for what, own in gaps.groupby(figures["what"], sort=False):
        print(f"  {what:<32}{len(own):>5} figures, largest gap {own.max():.1e}")
    print("  alpha:", *(f"{alpha:.3f}" for _, alpha, _ in rows[-len(CRITERIA) :]))
    return bool(gaps.max() <= TOLERANCE)


def time_page(campaign: str) -> None:
    from annotation.accounts import members
    from annotation.models import Campaign

    client = Client(headers={"host": "localhost"})
    client.force_login(members.add(Campaign.objects.get(slug=campaign), "lead", role="lead").person)
    for label in ("first", "again"):
        began = time.perf_counter()
        status = client.get(f"/campaigns/{campaign}/results/").status_code
        print(f"  the page, {label}: {status} in {time.perf_counter() - began:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--home", type=Path)
    given = parser.parse_args()
    warnings.simplefilter("ignore", stats.ConstantInputWarning)
    with tempfile.TemporaryDirectory() as scratch:
        out, scores_file = Path(scratch), given.folder / "dialsummeval_metrics.csv"
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)
        os.environ["PANCH_HOME"] = str(given.home or out / "home")
        os.environ["DJANGO_SETTINGS_MODULE"] = "panch.settings"
        django.setup()
        groups, corpus = reshape(given.folder, out), ("--corpus", "dialsummeval")
        call_command("import", str(out / "chats.csv"), *corpus)
        call_command("systems", "import-scores", str(scores_file), *corpus, "--strict")
        scores = pd.read_csv(scores_file, dtype={"id": str}, index_col=KEYS)
        passed = True
        for name, ratings in groups.items():
            ratings.to_csv(out / "ratings.csv", index=False)
            overlap = ("--overlap", str(ratings["annotator"].nunique()))
            call_command("campaign", "create", name, "--kind", "rating", *corpus, *overlap)
            call_command(
                "votes", "import", str(out / "ratings.csv"), "--campaign", name, "--strict"
            )
            passed &= check(name, ratings, scores)
            time_page(name)
    raise SystemExit(None if passed else "Some figures differ.")


if __name__ == "__main__":
    main()
