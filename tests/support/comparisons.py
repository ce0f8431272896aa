"""Comparisons of simulated ratings, made without a database."""

from itertools import product

import pandas as pd

from annotation.kinds.rating.cuts import Cuts
from annotation.kinds.rating.measures import Measure, Ratings
from annotation.kinds.rating.tables import Tables
from annotation.questions.types import criteria_of, numbers_of
from generation.models import Metric, System


def compared(questions, names, answers, *, sources=6, raters=3, metrics=(), **more):
    """`answers` takes the numbers of a source and a rater, and a system's name."""
    summaries = list(product(range(sources), range(len(names))))
    given = pd.DataFrame(
        [
            (str(source), pk, rater, *numbers_of(questions, answers(source, rater, names[system])))
            for pk, (source, system) in enumerate(summaries)
            for rater in range(raters)
        ],
        columns=["chat", "candidate", "member", *(one.field for one in criteria_of(questions))],
    )
    rows = [(pk, str(source), system, pk) for pk, (source, system) in enumerate(summaries)]
    shown = pd.DataFrame(rows, columns=["candidate", "chat", "system", "shown"])
    systems = [System(pk=pk, name=name, direction="e2e") for pk, name in enumerate(names)]
    options = {"is_simulated": False, "cuts": Cuts(), **more}
    return Tables(systems, list(metrics), Ratings(questions, given, shown), **options)


def metric(label, names, score, *, sources=6, is_imported=False):
    """`score` takes a source's number and a system's name."""
    rows = {str(source): [score(source, name) for name in names] for source in range(sources)}
    grid = pd.DataFrame.from_dict(rows, orient="index", dtype=float).sort_index()
    stored = Metric(name=label, scoring_id=None if is_imported else 1)
    return Measure(label, label, grid, stored, better="neither" if is_imported else "higher")
