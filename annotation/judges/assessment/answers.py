"""People's counted votes and one judge's answers, read from the database.

An *item* is what one answer is about: a distinct summary, or a pair. It goes by the id of the
candidate that holds its answers.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

from annotation.deferred import pd
from annotation.models import Judge
from annotation.questions import answer_store, equal_texts
from annotation.questions.types import numbers_of
from generation.models import Candidate

TIE = 1  # a preference counts as 0 for a, 1 for a tie and 2 for b


@dataclass(frozen=True)
class Answers:
    # By candidate: its `item`, `task`, `source`, `system`, `text` and `words`, and whether it
    # `is_b` of a pair. A source goes by its imported id, so that a seed draws alike on any site.
    summaries: pd.DataFrame
    # These have a number for each criterion.
    votes: pd.DataFrame  # by item and member
    labels: pd.DataFrame  # the judge's, by item
    orders: tuple[pd.DataFrame, pd.DataFrame] | None  # of pairs: with a shown first, and with b
    failed: int  # items that have a fault and no label

    @classmethod
    def of(cls, judge: Judge) -> Self:
        summaries = _summaries(judge)
        items = set(summaries["item"])
        labels, swapped = (_labels(judge, items, is_swapped) for is_swapped in (False, True))
        orders = None
        if judge.campaign.asks_about_pairs:
            orders = labels.align(swapped, join="inner")
            # A choice that does not survive the swap is no preference between the texts.
            labels = orders[0].where(orders[0] == orders[1], TIE)
        faults = set(judge.use.faults.values_list("item", flat=True))
        failed = len(faults & items - set(labels.index))
        return cls(summaries, _votes(judge, summaries), labels, orders, failed)

    @property
    def items(self) -> pd.DataFrame:
        """The rows of `summaries` that hold answers."""
        return self.summaries[self.summaries["item"] == self.summaries.index]


def _summaries(judge: Judge) -> pd.DataFrame:
    tasks = "candidate_set__tasks"
    own = Candidate.objects.filter(
        **{f"{tasks}__campaign": judge.campaign, f"{tasks}__gold_use": ""}
    )
    rows = own.order_by("position").values_list(
        "pk", tasks, f"{tasks}__document__external_id", "output__system__name", "text"
    )
    is_pair = judge.campaign.asks_about_pairs
    held_by = equal_texts.judged_as((pk, (task, is_pair or text)) for pk, task, *_, text in rows)
    found = pd.DataFrame(list(rows), columns=["candidate", "task", "source", "system", "text"])
    found["item"] = found["candidate"].map(held_by)
    found["is_b"] = (found["item"] != found["candidate"]) & is_pair
    found["words"] = [len(text.split()) for text in found["text"]]
    return found.set_index("candidate").sort_index()


def _votes(judge: Judge, summaries: pd.DataFrame) -> pd.DataFrame:
    given = answer_store.table(judge.campaign, seat__isnull=False)
    given = given[given["candidate"].isin(summaries.index)]
    items = given["candidate"].map(summaries["item"])
    # An imported study may have had a repeated text rated again. One vote of each person counts.
    order = (items != given["candidate"]).sort_values(kind="stable").index
    index = pd.MultiIndex.from_arrays([items[order], given["member"][order]])
    votes = given.loc[order, [one.field for one in judge.campaign.criteria]].set_axis(index)
    return votes[~index.duplicated()].sort_index()


def _labels(judge: Judge, items: set[int], is_swapped: bool) -> pd.DataFrame:
    questions, fields = judge.campaign.questions, [one.field for one in judge.campaign.criteria]
    rows = judge.answers.filter(is_swapped=is_swapped).values_list("candidate", "values")
    numbers = {item: numbers_of(questions, values) for item, values in rows if item in items}
    return pd.DataFrame(list(numbers.values()), list(numbers), fields, dtype=int).sort_index()
