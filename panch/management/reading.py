"""Read a command's input file, and report its bad rows the same way everywhere."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from annotation.imports import running
from annotation.imports.reports import KEPT, printable
from corpora.errors import Refusal
from corpora.formats.aligned import PAPERS_FILES, PAPERS_SOURCES, ROLES
from corpora.formats.files import FORMATS, InputFile
from corpora.formats.rows import FileError, Problem, Record, plain_heading
from panch.management import arguments
from panch.management.base import PanchCommand
from panch.replacing import replacing

Reader = Callable[[InputFile], tuple[list[Record], list[Problem]]]
STRICT = "refused under --strict, for the rows above"


def add_file_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--format", choices=FORMATS, help="default: by the file's ending")
    add("--encoding", help="for text that is not UTF-8, UTF-16 or cp1252")
    add("--sheet", metavar="NAME", help="of a workbook (default: the first with the columns)")
    add(
        "--column",
        type=_renaming,
        action="append",
        metavar="HEADING=FIELD",
        help="read a column as a field, as in body=source; with no field, leave it out",
    )
    add("--strict", action="store_true", help="refuse the file instead of skipping bad rows")


def add_aligned_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "line-aligned files",
        "FILE has a source on each line, repeated for each of its candidates. A folder stands "
        f"for the paper's {PAPERS_SOURCES}, {', '.join(PAPERS_FILES.values())}.",
    ).add_argument
    add("--summaries", type=Path, metavar="FILE", help="a reference summary on each line")
    add("--candidates", type=Path, metavar="FILE", help="a candidate on each line")
    add("--verdicts", type=Path, metavar="FILE", help="1 or 0 on each line: is it admissible?")
    add("--lengths", type=arguments.lengths, help="of each source's candidates, such as 7-13")
    parser.set_defaults(takes_aligned=True)


def add_document_options(parser: ArgumentParser) -> None:
    add_file_options(parser)
    parser.add_argument(
        "--detokenize",
        action="store_true",
        help='turn "Japan \'s" into "Japan\'s", and keep the original beside it',
    )
    add_aligned_options(parser)


def add_systems_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--as-systems",
        action="store_true",
        default=None,
        help="read unnamed candidates as the systems system-1, system-2 and so on",
    )


def add_import_options(parser: ArgumentParser) -> None:
    parser.add_argument("--preview", action="store_true", help="report, and store nothing")
    parser.add_argument(
        "--problems", type=Path, metavar="CSV", help="also write the problem rows to this file"
    )


def _renaming(text: str) -> tuple[str, str]:
    heading, equals, name = text.rpartition("=")
    if not (equals and heading.strip()):
        raise ArgumentTypeError(f"{text!r} is not like body=source")
    return heading, plain_heading(name)


def input_file(path: Path, options: Mapping[str, Any]) -> InputFile:
    beside, lengths = {}, None
    if options.get("takes_aligned"):
        beside, lengths = (
            {role: options[role] for role in ROLES if options[role]},
            options["lengths"],
        )
        if path.is_dir() and (path / PAPERS_SOURCES).exists() and not beside:
            path, beside = path / PAPERS_SOURCES, {r: path / n for r, n in PAPERS_FILES.items()}
        if "candidates" not in beside and ("verdicts" in beside or lengths):
            raise Refusal("--verdicts and --lengths go with --candidates")
    encoding = options.get("encoding")
    return InputFile(
        path,
        options.get("format"),
        encoding,
        sheet=options.get("sheet"),
        renamed=dict(options.get("column") or ()),
        detokenize=bool(options.get("detokenize")),
        beside={role: InputFile(other, encoding=encoding) for role, other in beside.items()},
        lengths=lengths,
    )


def store(
    command: PanchCommand, importer: running.Importer, path: Path, options: Mapping[str, Any]
) -> None:
    """Import the file, as the pages and the API do."""
    file, strict, preview = input_file(path, options), options["strict"], options["preview"]
    if options["problems"]:
        options["problems"].touch()  # now, so that a wrong folder is no surprise after the import
    found = running.run(importer, file, preview=preview, strict=strict)
    for warning in found.warnings:
        command.tell(f"{file.path}: {warning}")
    for problem in found.problems:
        outcome = "warning" if problem.outcome == KEPT else "" if strict else problem.outcome
        command.tell(f"{file.path}, {problem}" + f" ({outcome})" * bool(outcome))
    if options["problems"]:
        text = printable("".join(found.problem_lines()))
        with replacing(options["problems"]) as problems:
            problems.write(text.encode())
    if found.error:
        raise Refusal(f"{file.path}: {STRICT if strict and found.losses else found.error}")
    command.tell(f"{'Nothing was stored. It would be: ' if preview else ''}{found.summary}")


def read(
    command: PanchCommand, reader: Reader[Record], path: Path, options: Mapping[str, Any]
) -> list[Record]:
    file = input_file(path, options)
    path = file.path
    try:
        records, problems = reader(file)
        if records:
            file.check_renamed()
    except FileError as error:
        raise Refusal(f"{path}: {error}") from error
    for warning in sorted(file.warnings):
        command.tell(f"{path}: {warning}")
    for odd_row in file.row_warnings:
        command.tell(f"{path}, {odd_row} (warning)")
    report(command, path, problems, strict=options["strict"])
    if not records:
        raise Refusal(f"{path}: {running.NO_ROWS}")
    return records


def report(command: PanchCommand, path: Path, problems: Sequence[Problem], *, strict: bool) -> None:
    for problem in problems:
        command.tell(f"{path}, {problem}" if strict else f"{path}, {problem} ({problem.outcome})")
    if problems and strict:
        raise Refusal(f"{path}: {STRICT}")
