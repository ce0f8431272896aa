"""Maynez et al.'s error spans through Panch's own import, with the figures checked by pandas.

    python -m benchmarks.xsum_spans xsum_spans.csv.gz [--home FOLDER]

The file has no articles, so a line that names each one stands in for it. With --home, the campaign
stays there for `panch serve`.
"""

import argparse
import json
import os
import re
import tempfile
from itertools import combinations
from pathlib import Path
from typing import Any

import django
import numpy as np
import pandas as pd
from django.core.management import call_command

LABELS = ["intrinsic", "extrinsic"]
QUESTIONS = [{"key": "errors", "type": "spans", "text": "Mark what is wrong.", "labels": LABELS}]
SUMMARY = ["id", "system"]
TOLERANCE = 1e-6


def read(path: Path) -> pd.DataFrame:
    """The published offsets often miss their quote, so take its occurrence nearest to them."""
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    rows.columns = pd.Index([*SUMMARY, "summary", "label", "quote", "start", "end", "annotator"])
    for column in ("summary", "quote"):  # Panch refuses the "Â" that a wrong encoding left
        rows[column] = rows[column].str.replace("Â ", "").str.replace("Â", "").str.strip()

    def located(row: Any) -> dict[str, Any] | None:
        quote = row.quote.replace("\\n", " ").strip()
        starts = [one.start() for one in re.finditer(re.escape(quote), row.summary)]
        if row.label == "NULL" or not (quote and starts):
            return None
        start = min(starts, key=lambda one: abs(one - int(row.start)))
        return {"start": start, "end": start + len(quote), "label": row.label}

    rows["span"] = pd.Series([located(row) for row in rows.itertuples()], dtype=object)
    lost = (rows["span"].isna() & (rows["label"] != "NULL")).sum()
    print(f"Spans: {rows['span'].count():,}. Left out, as their quote is not in the text: {lost}.")
    answers = rows.groupby([*SUMMARY, "summary", "annotator"])["span"].agg(
        lambda s: list(s.dropna())
    )
    return answers.rename("errors").reset_index()


def store(answers: pd.DataFrame, out: Path) -> None:
    summaries = answers[[*SUMMARY, "summary"]].drop_duplicates()
    summaries["article"] = "The BBC article " + summaries["id"] + ".\n\nIts text is not included."
    summaries.to_csv(out / "summaries.csv", index=False)
    answers.drop(columns="summary").to_json(out / "answers.jsonl", orient="records", lines=True)
    (out / "questions.json").write_text(json.dumps({"questions": QUESTIONS}))
    call_command("import", str(out / "summaries.csv"), "--corpus", "xsum", "--strict")
    call_command(
        *("campaign", "create", "xsum", "--kind", "rating", "--corpus", "xsum", "--sample", "500"),
        *("--questions", str(out / "questions.json")),
    )
    call_command("votes", "import", str(out / "answers.jsonl"), "--campaign", "xsum")


def word_votes(answers: pd.DataFrame, labels: list[str]) -> pd.DataFrame:
    """A row for each word, and a column for each annotator that says whether they marked it."""
    rows = [
        (row["id"], row["system"], word.start(), row["annotator"], is_marked)
        for row in answers.to_dict("records")
        for word in re.finditer(r"\S+", row["summary"])
        for own in [[one for one in row["errors"] if one["label"] in labels]]
        for is_marked in [any(s["start"] < word.end() and word.start() < s["end"] for s in own)]
    ]
    votes = pd.DataFrame(rows, columns=[*SUMMARY, "word", "annotator", "marked"])
    return votes.pivot(index=[*SUMMARY, "word"], columns="annotator", values="marked").astype(float)


def check(answers: pd.DataFrame) -> bool:
    from annotation.models import Campaign
    from annotation.questions.span_results import ANY, CampaignSpans

    found = CampaignSpans(Campaign.objects.get(slug="xsum"))
    results = found.results(found.questions[0])
    print("", results.finding, *(table.markdown() for table in results.tables), sep="\n")
    rates: Any = results.tables[0].plain()
    agreement: Any = results.tables[1].plain()
    # Panch takes a person's answers on a source only if they cover all its summaries.
    whole = answers[answers.groupby(["id", "annotator"])["system"].transform("size") == 5]
    gaps = []
    for name, labels in {ANY: LABELS, **{one: [one] for one in LABELS}}.items():
        votes = word_votes(whole, labels)
        marked, people = votes.sum(axis=1), votes.count(axis=1)
        direct = (marked[people == 3] >= 2).groupby(SUMMARY).any().groupby("system").mean()
        gaps += [rates[system][name]["value"] - share for system, share in direct.items()]
        gaps.append(agreement[name]["Krippendorff’s α"]["value"] - alpha(marked, people))
        gaps.append(agreement[name]["Pairwise F1"]["value"] - mean_f1(votes))
    print(f"{len(gaps)} figures, largest gap {np.abs(gaps).max():.1e}")
    return bool(np.abs(gaps).max() <= TOLERANCE)


def alpha(marked: "pd.Series[float]", people: "pd.Series[int]") -> float:
    """By the coincidence matrix, as Krippendorff gives it."""
    counts = np.column_stack([marked, people - marked])
    coincidences = (counts / (people.to_numpy()[:, None] - 1)).T @ counts
    totals = counts.sum(axis=0)
    return float(1 - coincidences[0, 1] * (totals.sum() - 1) / totals.prod())


def mean_f1(votes: pd.DataFrame) -> float:
    scores = []
    for one, other in combinations(votes.columns, 2):
        pair = votes[[one, other]].dropna()
        both, either = (own.groupby(SUMMARY).sum() for own in (pair.prod(axis=1), pair.sum(axis=1)))
        scores.append((2 * both / either).dropna())
    return float(pd.concat(scores).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--home", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)
        os.environ["PANCH_HOME"] = str(given.home or Path(scratch) / "home")
        os.environ["DJANGO_SETTINGS_MODULE"] = "panch.settings"
        django.setup()
        store(answers := read(given.file), Path(scratch))
        passed = check(answers)
    raise SystemExit(None if passed else "Some figures differ.")


if __name__ == "__main__":
    main()
