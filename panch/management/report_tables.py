"""Print tables of results."""

import json
from argparse import ArgumentParser
from collections.abc import Sequence

from annotation.reports import escaping
from annotation.reports.tables import ReportTable
from corpora.errors import Refusal
from panch.management.base import PanchCommand

WRITERS = {"markdown": ReportTable.markdown, "latex": ReportTable.latex, "csv": ReportTable.csv}


def add_format(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=[*WRITERS, "json"], default="markdown")


def write(command: PanchCommand, tables: Sequence[ReportTable], format: str) -> None:
    if format == "csv" and len(tables) > 1:
        names = ", ".join(table.name for table in tables)
        raise Refusal(f"a CSV file holds one table; choose --table from {names}")
    if format == "json":
        plain = {table.name: table.plain() for table in tables}
        command.stdout.write(json.dumps(plain, ensure_ascii=False, indent=2))
    else:
        command.stdout.write("\n".join(map(WRITERS[format], tables)), ending="")


def write_paragraph(command: PanchCommand, name: str, text: str, format: str) -> None:
    if format == "csv":
        raise Refusal(f"--{name} prints a paragraph, so choose markdown, latex or json")
    if format == "json":
        command.stdout.write(json.dumps({name: text}, ensure_ascii=False, indent=2))
    else:
        command.stdout.write(escaping.latex(text) if format == "latex" else escaping.markdown(text))
