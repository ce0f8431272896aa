"""What `panch agreement --models` adds: the alternative annotator test of each model."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from annotation.reports.prose import counted, listed
from annotation.reports.tables import Cell, Coefficient, ReportTable
from annotation.stats import alternative_annotator as alt
from annotation.stats.ballots import Ballots, Codes, label_name
from panch.management.agreement_tables import aligned
from panch.management.votes_files import Votes

VERDICTS = {True: "passes", False: "does not pass", None: "too few items"}


class ModelTests:
    def __init__(self, votes: Votes, models: Sequence[str], epsilon: float) -> None:
        self.epsilon = epsilon
        self.assumed_ratings = [name for name, own in votes.questions.items() if own.if_ordered]
        self.criteria: dict[str, dict[str, alt.Outcome]] = {model: {} for model in models}
        self.constants: dict[str, Any] = {}  # by criterion, a label that passes unread
        duels: dict[str, list[pd.DataFrame]] = {model: [] for model in models}
        for name, question in votes.questions.items():
            for model, people, labels in _apart(question.if_ordered or question.ballots, models):
                duels[model].append(alt.duels(people, labels))
                found = self.criteria[model][name] = alt.outcome(duels[model][-1], epsilon)
                if found.passes and self.constants.get(name) is None:
                    self.constants[name] = alt.passing_constant(people, labels, epsilon)
        self.pooled = {model: alt.outcome(pd.concat(own), epsilon) for model, own in duels.items()}

    def as_json(self) -> dict[str, Any]:
        models = {
            model: _json(own) | {"criteria": {n: _json(o) for n, o in self.criteria[model].items()}}
            for model, own in self.pooled.items()
        }
        return {"epsilon": self.epsilon, "models": models}

    def as_text(self) -> str:
        return f"{aligned([self.table.columns, *self.table.rows])}\n\n{self.table.note}"

    @property
    def table(self) -> ReportTable:
        rows: list[Sequence[Cell]] = []
        for model, each in self.criteria.items():
            named = [*each.items(), *[("Pooled", self.pooled[model])] * (len(each) > 1)]
            for name, own in named:
                figures = Coefficient(own.winning_rate, 2), Coefficient(own.advantage, 2)
                rows.append([model, name, len(own.rivals), *figures, VERDICTS[own.passes]])
        return ReportTable(
            name="alternative-annotator-test",
            title="The alternative annotator test",
            columns=["Model", "Criterion", "People", "Winning rate", "Advantage", "Result"],
            rows=rows,
            note=f"Epsilon is {self.epsilon:g}. The winning rate is the share of the people whom "
            f"the model is shown to match, and it passes at {alt.PASS_MARK}. The advantage is how "
            "often it is at least as close to the other people as the one left out.",
        )

    @property
    def warnings(self) -> list[str]:
        said = [f"Model {name}: {one}" for name, own in self.pooled.items() for one in _doubts(own)]
        said += [
            f"{name}: A model that always answered {label_name(label)} would pass too."
            for name, label in self.constants.items()
            if label is not None
        ]
        if self.assumed_ratings:
            said.append(
                f"{listed(self.assumed_ratings)}: The models are tested as if the labels were "
                "ratings. If they are categories, give --level nominal."
            )
        return said


def _apart(everyone: Ballots, models: Sequence[str]) -> Iterator[tuple[str, Ballots, Codes]]:
    """Each model, with the people's votes and its label for each of them."""
    voters = everyone.annotator_ids[everyone.annotators]
    people = everyone.where(~np.isin(voters, models))
    for model in dict.fromkeys(models):
        own = voters == model
        labels = [everyone.scale[code] for code in everyone.labels[own]]
        answers = dict(zip(everyone.item_ids[everyone.items[own]], labels, strict=True))
        yield model, people, alt.model_labels(people, answers)


def _doubts(found: alt.Outcome) -> Iterator[str]:
    tested = len(found.rivals)
    if not tested:
        most = max(found.untested, default=0)
        yield (
            f"Too few items to test it. A person needs {alt.MIN_ITEMS} that the model and another "
            f"person answered too, and the most that anyone has is {most}."
        )
        return
    if found.untested:
        few = counted(len(found.untested), "annotator")
        yield f"It is not tested against {few} with fewer than {alt.MIN_ITEMS} shared items."
    if tested < alt.ADVISED_PEOPLE:
        yield f"It is tested against only {counted(tested, 'annotator')}; three are advised."
    if found.passes and not found.passes_over_sources:
        yield "It would not pass if the test allowed for items that share a source."


def _json(found: alt.Outcome) -> dict[str, Any]:
    return {
        "winning_rate": found.winning_rate,
        "advantage": found.advantage,
        "passes": found.passes,
        "by_annotator": {
            one.annotator: {name: v for name, v in asdict(one).items() if name != "annotator"}
            for one in found.rivals
        },
    }
