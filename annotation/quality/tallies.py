"""Yes and no votes, counted for each candidate and question."""

import pandas as pd

from annotation import kinds
from annotation.models import Campaign

KEYS = ["task", "candidate", "question"]


def tally(campaign: Campaign, answers: pd.DataFrame) -> pd.DataFrame:
    """From rows of `frames.answers`: the columns `yes` and `no`, indexed by KEYS."""
    fields = [question.field for question in kinds.of(campaign).questions]
    groups = answers.groupby(["task", "candidate"])
    yes = groups[fields].sum().rename_axis(columns="question")
    return pd.DataFrame({"yes": yes.stack(), "no": yes.rsub(groups.size(), axis=0).stack()})
