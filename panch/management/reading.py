"""Read a command's input file, and report its bad rows the same way everywhere."""

from argparse import ArgumentParser
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from corpora.errors import Refusal
from corpora.formats.files import READERS, InputFile
from corpora.formats.rows import FileError, Problem
from panch.management.base import PanchCommand

Record = TypeVar("Record")
Reader = Callable[[InputFile], tuple[list[Record], list[Problem]]]


def add_file_options(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=list(READERS), help="default: by the file's ending")
    parser.add_argument("--encoding", help="for text that is not UTF-8, UTF-16 or cp1252")
    parser.add_argument(
        "--strict", action="store_true", help="refuse the file instead of skipping bad rows"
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
