"""Read a command's input file, and report its bad rows the same way everywhere."""

from argparse import ArgumentParser
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from corpora.errors import Refusal
from corpora.formats.aligned import PAPERS_FILES, read_aligned
from corpora.formats.files import READERS, InputFile
from corpora.formats.rows import FileError, Problem
from corpora.formats.sources import SourceRecord
from panch.management import arguments
from panch.management.base import PanchCommand

Record = TypeVar("Record")
Reader = Callable[[InputFile], tuple[list[Record], list[Problem]]]


def add_file_options(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=list(READERS), help="default: by the file's ending")
    parser.add_argument("--encoding", help="for text that is not UTF-8, UTF-16 or cp1252")
    parser.add_argument(
        "--strict", action="store_true", help="refuse the file instead of skipping bad rows"
    )


def add_aligned_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "line-aligned files",
        "FILE has a source on each line, repeated for each of its candidates. "
        f"A folder stands for the paper's {', '.join(PAPERS_FILES)}.",
    ).add_argument
    add("--candidates", type=Path, metavar="FILE", help="a candidate on each line")
    add("--verdicts", type=Path, metavar="FILE", help="1 or 0 on each line: is it admissible?")
    add("--lengths", type=arguments.lengths, help="of each source's candidates, such as 7-13")


def read_or_align(
    command: PanchCommand, reader: Reader[Record], path: Path, options: Mapping[str, Any]
) -> Sequence[Record | SourceRecord]:
    """By the reader, unless the options or a folder name line-aligned files."""
    others = [options[name] for name in ("candidates", "verdicts") if options[name]]
    if path.is_dir() and (path / PAPERS_FILES[0]).exists() and not others:
        path, *others = (path / name for name in PAPERS_FILES)
    elif not options["candidates"]:
        if others or options["lengths"]:
            raise Refusal("--verdicts and --lengths go with --candidates")
        return read(command, reader, path, options)
    return read(
        command, partial(read_aligned, others=others, lengths=options["lengths"]), path, options
    )


def read(
    command: PanchCommand, reader: Reader[Record], path: Path, options: Mapping[str, Any]
) -> list[Record]:
    file = InputFile(path, options["format"], options["encoding"])
    try:
        records, problems = reader(file)
    except FileError as error:
        raise Refusal(f"{path}: {error}") from error
    for warning in sorted(file.warnings):
        command.tell(f"{path}: {warning}")
    for odd_row in file.row_warnings:
        command.tell(f"{path}, {odd_row} (warning)")
    report(command, path, problems, strict=options["strict"])
    if not records:
        raise Refusal(f"{path}: it holds no usable rows")
    return records


def report(command: PanchCommand, path: Path, problems: Sequence[Problem], *, strict: bool) -> None:
    for problem in problems:
        command.tell(f"{path}, {problem}" if strict else f"{path}, {problem} ({problem.outcome})")
    if problems and strict:
        raise Refusal(f"{path}: refused under --strict, for the rows above")
