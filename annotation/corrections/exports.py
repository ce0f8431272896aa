"""Exports say which text each answer saw. A campaign with no correction gains nothing."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db.models import F, Min

from annotation.exports.tables import Options, Row, Table
from annotation.models import Campaign, ModelAnswer, Revision, Task

COLUMN = "source_version"
EARLIER = "answers_on_earlier_text"
VERSIONS = "source-versions"
AUTHORS = ("annotator", "translator")
# Tables whose rows sum up several answers, each with the column that holds the document's id.
SUMMING = {"verdicts": "document", "dpo": "document", "references": "id"}


@dataclass(frozen=True)
class Corrected:
    """A source that is corrected and not withdrawn, for a release's facts."""

    document: str
    version: int
    answers_on_earlier_text: int


def extended(campaign: Campaign, tables: Mapping[str, Any]) -> dict[str, Any]:
    """Tables of answers, verdicts and documents gain a column, and one has every version."""
    # `panch export --help` lists the tables of a campaign that is not stored.
    if not (campaign.pk and campaign.source_versions.exists()):
        return dict(tables)
    return {name: _with_column(name, table) for name, table in tables.items()} | {VERSIONS: TABLE}


def corrected(campaign: Campaign) -> list[Corrected]:
    earlier: dict[str, int] = dict.fromkeys(in_force := _in_force(campaign), 0)
    imported = campaign.study_tasks.filter(
        correction__isnull=False, translations__isnull=False, translations__assignment=None
    )
    for document in imported.values_list("document__external_id", flat=True):
        earlier[document] += 1
    for document, _, _, seen in _counted(campaign):
        earlier[document] += seen < in_force[document]
    return [Corrected(name, version, earlier[name]) for name, version in in_force.items()]


def _with_column(name: str, table: Any) -> Any:
    if not isinstance(table, Table) or {COLUMN, EARLIER} & set(table.columns):
        return table
    if name in SUMMING:
        return Table({**table.columns, EARLIER: int}, partial(_summed_rows, table, SUMMING[name]))
    author = next((one for one in AUTHORS if one in table.columns), None)
    if name == "documents":
        return Table({**table.columns, COLUMN: int}, partial(_document_rows, table))
    if author and "document" in table.columns and name != "flags":  # a flag is not an answer
        return Table({**table.columns, COLUMN: int}, partial(_answer_rows, table, author))
    return table


def _document_rows(table: Table, campaign: Campaign, options: Options) -> Iterator[Row]:
    numbers = campaign.source_versions.order_by("number")
    latest = dict(numbers.values_list("document__external_id", "number"))
    for row in table.rows(campaign, options):
        yield {**row, COLUMN: latest.get(str(row["id"]), 1)}


def _answer_rows(table: Table, author: str, campaign: Campaign, options: Options) -> Iterator[Row]:
    names = options.names(campaign)
    judged = ModelAnswer.objects.filter(task__in=campaign.study_tasks.exclude(correction=None))
    by_judges = judged.values_list("task__document__external_id", "task__pair", "judge__name")
    seen: dict[tuple[object, ...], int] = {
        (document, f"{document}/{pair}" if pair else None, name): version
        for document, pair, name, version in (
            *by_judges.annotate(earliest=Min(COLUMN)),
            *((d, pair, names[member], version) for d, pair, member, version in _counted(campaign)),
        )
    }
    for row in table.rows(campaign, options):
        version = seen.get((row["document"], row.get("item"), row[author]), 1)
        yield {**row, COLUMN: None if row.get("equal_texts") else version}


def _summed_rows(table: Table, key: str, campaign: Campaign, options: Options) -> Iterator[Row]:
    in_force = _in_force(campaign)
    earlier = Counter[tuple[object, object]](
        (document, f"{document}/{pair}" if pair else None)
        for document, pair, _, seen in _counted(campaign)
        if seen < in_force[document]
    )
    for row in table.rows(campaign, options):
        yield {**row, EARLIER: earlier[row[key], row.get("item")]}


def _counted(campaign: Campaign) -> list[tuple[str, int, int, int]]:
    """The document, pair, member and version of each counted answer to a corrected source."""
    latest = Revision.objects.filter(
        assignment__seat__task__in=campaign.study_tasks.exclude(correction=None),
        number=F("assignment__revision_number"),
    )
    task = ("assignment__task__document__external_id", "assignment__task__pair")
    return list(latest.values_list(*task, "assignment__member", COLUMN))


def _in_force(campaign: Campaign) -> dict[str, int]:
    tasks = campaign.study_tasks.exclude(correction=None).order_by("document")
    return dict(tasks.values_list("document__external_id", COLUMN))


def _version_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    own = campaign.source_versions.exclude(document__in=campaign.withdrawn)
    previous = None
    for one in own.select_related("document").order_by("document", "number").iterator(100):
        about = {"document": one.document.external_id}
        if one.document_id != previous:
            imported = Task(document=one.document, shows_translation=one.is_translation)
            summary = None if one.summary is None else one.document.summary
            first = {COLUMN: 1, "source": imported.source, "summary": summary}
            yield about | first | {"redone": None, "created_at": None}
        previous = one.document_id
        yield {
            **about,
            **{COLUMN: one.number, "source": one.source, "summary": one.summary},
            **{"redone": one.is_redone, "created_at": one.created_at.isoformat(timespec="seconds")},
        }


TABLE = Table(
    {
        "document": str,
        COLUMN: int,
        "source": str,
        "summary": str,
        "redone": bool,
        "created_at": str,
    },
    _version_rows,
)
