"""Write many rows without keeping anyone waiting. SQLite has one writer at a time."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection, models, transaction

Row = TypeVar("Row")
Transaction = Callable[[], AbstractContextManager[Any]]

ROWS = 5000  # that one transaction may write: about 50 ms with `insert`
MAX_PARAMETERS = 999  # in one statement, on any build of SQLite


def chunks(rows: Iterable[Row], size: int) -> Iterator[list[Row]]:
    rest = iter(rows)
    while chunk := list(islice(rest, size)):
        yield chunk


def weighed(rows: Iterable[Row], weight: Callable[[Row], float]) -> Iterator[list[Row]]:
    """Chunks that each come to about `ROWS`, where one item stands for `weight` rows."""
    chunk, total = [], 0.0
    for row in rows:
        chunk.append(row)
        if (total := total + weight(row)) >= ROWS:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


@contextmanager
def short_transaction(atomic: Transaction = transaction.atomic) -> Iterator[None]:
    """One of many in a row. Inside another transaction it is only a part of that.

    SQLite's waiting writers poll and do not queue, so the lock then stays free for as long as it
    was held.
    """
    with atomic():
        start = time.monotonic()
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(min(time.monotonic() - start, 0.25))


def insert(like: models.Model, fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> list[int]:
    """Add rows that are `like` an unsaved instance but for `fields`, and return their ids.

    It is several times as fast as `bulk_create`. The values are numbers, texts or None, and the
    caller has turned JSON into text.
    """
    quote, meta = connection.ops.quote_name, like._meta
    given = [field for name in fields for field in meta.fields if field.name == name]
    same = {}
    for field in (one for one in meta.fields if not one.primary_key and one not in given):
        value = field.pre_save(like, add=True)
        if not hasattr(value, "resolve_expression"):  # otherwise the database's default
            same[field] = field.get_db_prep_save(value, connection)
    columns = [quote(str(field.column)) for field in (*given, *same)]
    head = f"INSERT INTO {quote(meta.db_table)} ({', '.join(columns)}) VALUES "
    places, rest = f"({', '.join(['%s'] * len(columns))})", list(same.values())
    ids: list[int] = []
    with connection.cursor() as cursor:
        for chunk in chunks(rows, MAX_PARAMETERS // len(columns)):
            values = list(chain.from_iterable((*row, *rest) for row in chunk))
            cursor.execute(f"{head}{', '.join([places] * len(chunk))} RETURNING id", values)
            # Ids rise with the rows, but SQLite may return them in any order.
            ids += sorted(pk for (pk,) in cursor.fetchall())
    return ids
