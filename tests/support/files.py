"""Files in each format, written by the libraries that users have. All the text is model-written."""

import io
import json
from pathlib import Path

import pyarrow.parquet
from openpyxl import Workbook

from corpora.formats.contents import read_contents
from corpora.formats.files import InputFile


def file_of(name, data, **options):
    return InputFile(Path(name), data=data.encode() if isinstance(data, str) else data, **options)


def inspected(file):
    """The records as `panch inspect` prints them, and the problems."""
    records, problems = read_contents(file)
    return [record.as_json() for record in records], list(map(str, problems))


def workbook(edit=lambda book: None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    edit(book)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def parquet(**columns):
    pyarrow.parquet.write_table(pyarrow.table(columns), buffer := io.BytesIO())
    return buffer.getvalue()


def label_studio(*tasks):
    """In the shape that version 1.23 exports. A task is its data and then its annotations."""
    return json.dumps(
        [
            {"id": 100 + number, "annotations": annotations, "predictions": [], "data": data}
            for number, (data, *annotations) in enumerate(tasks, start=1)
        ]
    )


def annotation(by, about="summary", *, was_cancelled=False, **answers):
    def result(name, answer):
        kind, value = "textarea", {"text": answer}
        if isinstance(answer, str):
            kind, value = "choices", {"choices": [answer]}
        elif isinstance(answer, int):
            kind, value = "rating", {"rating": answer}
        shown = about(name) if callable(about) else about
        return {"type": kind, "value": value, "to_name": shown, "from_name": name}

    return {
        "completed_by": by,
        "result": [result(*pair) for pair in answers.items()],
        "was_cancelled": was_cancelled,
        "created_at": "2026-03-02T10:15:01.083768Z",
        "lead_time": 11.5,
    }
