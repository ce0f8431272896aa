"""A campaign's answers as data frames, read fast enough for a page."""

from typing import Any

import numpy as np
import pandas as pd
from django.db import connection
from django.db.models import BigIntegerField, F, QuerySet
from django.db.models.functions import Coalesce

from annotation import kinds
from annotation.models import Assignment, Campaign


def frame(rows: QuerySet[Any], **columns: str) -> pd.DataFrame:
    """Whole-number columns, named by the keywords. The ORM's conversions would be the cost."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*columns.values()).query.sql_with_params())
        return pd.DataFrame(
            np.array(cursor.fetchall(), np.int64).reshape(-1, len(columns)), columns=list(columns)
        )


def answers(campaign: Campaign, **only: Any) -> pd.DataFrame:
    """The latest answers, one row for each person and candidate shown.

    The columns are `assignment`, `task`, `member`, `counted`, `candidate` and one for each
    question. `only` filters the assignments. Gold, late and excluded answers are not `counted`.
    """
    kind = kinds.of(campaign)
    submitted = Assignment.objects.filter(
        member__campaign=campaign, state=Assignment.State.SUBMITTED, **only
    )
    latest = submitted.filter(revisions__number=F("revision_number"))
    assignments = frame(
        latest.annotate(seat_id=Coalesce("seat__pk", 0, output_field=BigIntegerField())),
        assignment="pk",
        task="task",
        member="member",
        counted="seat_id",
        revision="revisions",
    ).astype({"counted": bool})
    given = frame(
        kind.answer_rows.filter(revision__assignment__in=submitted),
        revision="revision",
        candidate="candidate",
        **{q.field: q.field for q in kind.questions},
    )
    # Sorted, so that seeded statistics do not depend on the order in which the database replies.
    merged = assignments.merge(given, on="revision").drop(columns="revision")
    return merged.sort_values(["task", "candidate", "member"], ignore_index=True)
