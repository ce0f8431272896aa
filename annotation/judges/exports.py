"""The judges' answers, in the columns of the tables of people's."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from annotation.exports import spans
from annotation.exports.tables import Options, Row, Table
from annotation.models import Campaign, Judge, ModelAnswer, Task
from annotation.models.work import for_listing
from annotation.questions import equal_texts
from annotation.questions.types import Spans
from corpora.formats.writing import Types

TASKS_PER_QUERY = 500


def is_of_judges(table: str) -> bool:
    return table.startswith("model-")


def by_task(campaign: Campaign) -> Iterator[tuple[Task, list[ModelAnswer]]]:
    """Every task but gold, with the answers that were given to today's questions."""
    judges = {one.pk: one for one in campaign.judges.all() if one.is_current}
    tasks = for_listing(campaign.study_tasks).prefetch_related("candidate_set__candidates")
    remaining = tasks.order_by("document", "pair").iterator(TASKS_PER_QUERY)
    while judges and (batch := list(islice(remaining, TASKS_PER_QUERY))):
        given = defaultdict(list)
        own = ModelAnswer.objects.filter(judge__in=judges, task__in=batch)
        for answer in own.order_by("judge", "is_swapped"):
            answer.judge = judges[answer.judge_id]
            given[answer.task_id].append(answer)
        yield from ((task, given[task.pk]) for task in batch)


def about(campaign: Campaign, judge: Judge) -> Row:
    """A judge is no person, so it needs no pseudonym."""
    return {
        **{"annotator": judge.name, "guideline_version": judge.guideline_version},
        **{"simulated": campaign.is_simulated, "imported": False},
    }


def votes_table(columns: Types) -> Table:
    def rows(campaign: Campaign, options: Options) -> Iterator[Row]:
        for row in _whole_rows(campaign):
            yield {name: row.get(name) for name in columns}

    return Table(columns, rows)


def _whole_rows(campaign: Campaign) -> Iterator[Row]:
    systems = campaign.system_names()
    for task, answers in by_task(campaign):
        shown = equal_texts.judged_as((one.pk, one.text) for one in task.candidates)
        for candidate in task.candidates:
            first = shown[pk := candidate.pk]
            for answer in (one for one in answers if one.candidate_id == first):
                yield {
                    **{"document": task.document.external_id, "candidate": pk},
                    **{"system": systems.get(pk, ""), "text": candidate.text},
                    **answer.values,
                    "same_as": None if first == pk else first,
                    **about(campaign, answer.judge),
                }


def _span_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    fields = [one.field for one in campaign.questions if isinstance(one, Spans)]
    for vote in _whole_rows(campaign):
        yield from spans.rows_of(vote, fields)


SPANS = Table(spans.TABLE.columns, _span_rows)
