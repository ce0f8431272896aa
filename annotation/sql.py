"""Plain SQL, for the few queries of every claim, reveal and submit. Elsewhere, use the ORM.

The ORM takes several times as long to build one of these as the database takes to run it, which
nearly doubles the CPU time of an annotator's cycle. Each must run on SQLite and on PostgreSQL.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from itertools import islice
from typing import Any

from django.db import connection, models


def execute(statement: str, **values: object) -> int:
    """Run an UPDATE with `%(name)s` parameters, and return how many rows matched."""
    with connection.cursor() as cursor:
        cursor.execute(statement, _for_database(values))
        return int(cursor.rowcount)


def first(query: str, *selected: type[models.Model], **values: object) -> list[Any]:
    """The query's first row, or an empty list.

    `{columns}` in the query stands for the columns of the `selected` models, whose tables it must
    alias by their names in lower case. The row has an instance of each, then any further columns.
    """
    # An id from a URL may be of any size, and SQLite would raise an error.
    if any(isinstance(one, int) and abs(one) >= 2**63 for one in values.values()):
        return []
    with connection.cursor() as cursor:
        cursor.execute(query.format(columns=_columns(selected)), _for_database(values))
        if not (row := cursor.fetchone()):
            return []
    # Django keeps times in UTC, and SQLite returns them without a time zone.
    cells = (cell.replace(tzinfo=UTC) if isinstance(cell, datetime) else cell for cell in row)
    return [*(_instance(model, cells) for model in selected), *cells]


def _for_database(values: dict[str, Any]) -> dict[str, Any]:
    times = {name: one for name, one in values.items() if isinstance(one, datetime)}
    return values | {name: one.astimezone(UTC).replace(tzinfo=None) for name, one in times.items()}


@cache
def _columns(selected: tuple[type[models.Model], ...]) -> str:
    fields = ((model._meta.model_name, field) for model in selected for field in model._meta.fields)
    return ", ".join(f'{table}."{field.column}"' for table, field in fields)


def _instance(model: type[models.Model], cells: Iterator[Any]) -> models.Model | None:
    """None where an outer join found no row."""
    own = list(islice(cells, len(model._meta.fields)))
    if own[0] is None:
        return None
    values = {
        field.attname: field.from_db_value(cell, None, connection)
        if hasattr(field, "from_db_value")
        else field.to_python(cell)
        for field, cell in zip(model._meta.fields, own, strict=True)
    }
    return model.from_db(connection.alias, list(values), list(values.values()))
