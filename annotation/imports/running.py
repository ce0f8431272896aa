"""Read a file and store it whole, or say why not and store nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.db import transaction

from annotation import engine
from annotation.imports.reports import KEPT, Report
from corpora.errors import Refusal
from corpora.formats.files import InputFile
from corpora.formats.rows import FileError, Problem, in_file_order

NO_ROWS = "it holds no usable rows"


@dataclass(frozen=True)
class Outcome:
    summary: str
    is_any: bool = True  # whether some row was new, or was there already
    problems: Sequence[Problem] = ()
    warnings: Sequence[str] = field(default_factory=list)


@dataclass(frozen=True)
class Importer:
    read: Callable[[InputFile], tuple[Sequence[Any], list[Problem]]]
    # A preview runs this too, and then rolls the transaction back.
    store: Callable[[InputFile, Sequence[Any]], Outcome]
    describe: Callable[[Sequence[Any], Report], None] = lambda records, report: None


def run(
    importer: Importer,
    file: InputFile,
    *,
    preview: bool = False,
    strict: bool = False,
    when_stored: Callable[[Report], None] = lambda report: None,
) -> Report:
    """Under `strict`, any row that would be left out refuses the file.

    `when_stored` runs inside the transaction, so what it saves commits together with the rows.
    """
    report = Report()
    try:
        records = _read(importer, file, report)
        engine.expire_leases()  # first, since it takes its locks in another order
        with transaction.atomic():
            _note(importer.store(file, records), report)
            if strict and report.losses:
                raise Refusal("some of its rows have problems, so nothing is imported")
            if preview:
                transaction.set_rollback(True)
            else:
                when_stored(report)
    except (FileError, Refusal) as error:
        report.error, report.summary = str(error), ""
        report.columns = report.columns or dict.fromkeys(file.headings(), "")
    return report


def _read(importer: Importer, file: InputFile, report: Report) -> Sequence[Any]:
    records, problems = importer.read(file)
    file.forget()
    odd = [replace(row, outcome=KEPT) for row in file.row_warnings]
    report.problems = in_file_order([*problems, *odd])
    report.warnings, report.columns = sorted(file.warnings), file.columns_found
    if not records:
        raise FileError(NO_ROWS)
    file.check_renamed()
    importer.describe(records, report)
    return records


def _note(outcome: Outcome, report: Report) -> None:
    report.summary = outcome.summary
    report.warnings += outcome.warnings
    report.problems = in_file_order([*report.problems, *outcome.problems])
    if not outcome.is_any:
        raise Refusal("none of its rows could be stored")
