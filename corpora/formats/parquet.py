"""Parquet, whose rows are read like JSON objects."""

import io
from collections.abc import Iterator
from dataclasses import replace
from math import isnan

from corpora.formats import limits
from corpora.formats.json_rows import row_of
from corpora.formats.rows import Columns, FileError, Problem, Row

# Small, since a long text that many rows repeat is stored once and unpacks many times.
ROWS_AT_ONCE = 256


def read_parquet(data: bytes, columns: Columns, max_bytes: int) -> Iterator[Row | Problem]:
    import pyarrow.parquet  # here, since most processes never need its memory

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        about, headings = file.metadata, tuple(file.schema_arrow.names)
        limits.check_rows(about.num_rows)
        if len(headings) > limits.COLUMNS:
            raise FileError(limits.TOO_WIDE)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_size(sum(group.total_byte_size for group in groups), max_bytes)
        if missing := columns.missing(found := columns.match(headings)):
            raise FileError(f"{missing}. Its columns are {', '.join(headings):.200}")
        number = size = 0
        for batch in file.iter_batches(ROWS_AT_ONCE, use_threads=False):
            limits.check_size(size := size + batch.nbytes, max_bytes)
            for record in batch.select(sorted(set(found.values()))).to_pylist():
                number += 1
                row = row_of(f"row {number}", _as_text(record, columns.nan_is_gap), columns)
                yield replace(row, headings=headings) if isinstance(row, Row) else row
    except (pyarrow.ArrowException, OSError, UnicodeError, OverflowError) as error:
        raise FileError(f"it is not a whole Parquet file: {error!s:.200}") from error


def _as_text(value: object, nan_is_gap: bool) -> object:
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, dict):
        return {name: _as_text(inner, nan_is_gap) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_as_text(inner, nan_is_gap) for inner in value]
    if isinstance(value, float):
        # pandas stores whole numbers as floats in a column with gaps.
        return None if isnan(value) and nan_is_gap else repr(value).removesuffix(".0")
    return value if isinstance(value, bytes) else str(value)
