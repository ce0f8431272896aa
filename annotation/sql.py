"""Plain SQL, for the few queries of every claim, reveal and submit. Elsewhere, use the ORM.

The ORM takes several times as long to build one of these as the database takes to run it, and
PostgreSQL takes longer to plan one than to run it. So each is built once, and prepared once on a
connection. Each must run on SQLite and on PostgreSQL, and hold no values: those are `%(name)s`.

PostgreSQL may plan a prepared query without its values. Under LIMIT or EXISTS it then expects an
early match, and may scan a whole table. An ORDER BY that follows an index prevents that.
"""

import dataclasses
import json
import re
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS, NotSupportedError, connections, models

Model = TypeVar("Model", bound=models.Model)
Reader = Callable[[Any], Any]

PARAMETER = re.compile(r"%\((\w+)\)s")
# Both databases' drivers give and take these fields' values as Python has them.
AS_IT_IS = (
    *(models.IntegerField, models.FloatField, models.CharField, models.TextField),
    models.ForeignKey,
)
# A plan made for a small table is slow once an import has filled it. PostgreSQL would keep that
# plan until it next analyses the table.
PLAN_SECONDS = 10


@dataclasses.dataclass
class _Backend:
    """PostgreSQL's end of a connection."""

    # A pooler may swap the server's process between queries, so it reports a made-up process id.
    is_direct: bool
    prepared: set[str] = dataclasses.field(default_factory=set)
    planned_at: float = dataclasses.field(default_factory=time.monotonic)


_backends: WeakKeyDictionary[Any, _Backend] = WeakKeyDictionary()


def execute(statement: str, **values: object) -> int:
    """Run an UPDATE or an INSERT, and return how many rows matched."""
    return int(_run(statement, values, lambda cursor: cursor.rowcount))


def rows(query: str, **values: object) -> list[Any]:
    """As the driver gives them, so for numbers and texts."""
    return list(_run(query, values, lambda cursor: cursor.fetchall()))


def first(query: str, *selected: type[models.Model], **values: object) -> list[Any]:
    """The query's first row, or an empty list.

    `{columns}` in the query stands for the columns of the `selected` models, whose tables it must
    alias by their names in lower case. The row has an instance of each, then any further columns.
    """
    # An id from a URL may be of any size, and SQLite would raise an error.
    if any(isinstance(one, int) and abs(one) >= 2**63 for one in values.values()):
        return []
    if not (row := _run(_with_columns(query, selected), values, lambda cursor: cursor.fetchone())):
        return []
    found, start = [], 0
    for model in selected:
        names, readers = _reading(model)
        cells, start = list(row[start : start + len(names)]), start + len(names)
        for place, read in readers:
            if cells[place] is not None:
                cells[place] = read(cells[place])
        # No id means that an outer join found no row.
        found.append(None if cells[0] is None else model.from_db(DEFAULT_DB_ALIAS, names, cells))
    return [*found, *(_aware(cell) if isinstance(cell, datetime) else cell for cell in row[start:])]


def insert(instance: Model) -> Model:
    """As `save` does for a new row."""
    statement, fields = _inserting(type(instance))
    [(instance.pk,)] = rows(statement, **_to_store(instance, fields, is_new=True))
    instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS
    return instance


def update(instance: models.Model, *names: str) -> None:
    """As `save` does with `update_fields`."""
    statement, fields = _updating(type(instance), names)
    execute(statement, id=instance.pk, **_to_store(instance, fields, is_new=False))


def _run(statement: str, values: dict[str, Any], read: Reader) -> Any:
    """`read` takes the result from the cursor."""
    connection = connections[DEFAULT_DB_ALIAS]
    for name, value in values.items():
        if isinstance(value, datetime):
            values[name] = value.astimezone(UTC).replace(tzinfo=None)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            statement = _as_prepared(statement, connection.connection)
        try:
            cursor.execute(statement, values)
        except NotSupportedError:
            # A migration has changed a selected column's type. Only preparing again mends that.
            if connection.vendor == "postgresql":
                _backends[connection.connection].prepared.clear()
            raise
        return read(cursor)


def _as_prepared(statement: str, own: Any) -> str:
    """`own` is psycopg's connection. A prepared statement outlasts a rollback."""
    if own not in _backends:
        with own.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid()")
            _backends[own] = _Backend(is_direct=cursor.fetchone()[0] == own.info.backend_pid)
    backend = _backends[own]
    if not backend.is_direct:
        return statement
    prepare, call = _preparing(statement)
    if time.monotonic() > backend.planned_at + PLAN_SECONDS:
        own.cursor().execute("DISCARD PLANS")
        backend.planned_at = time.monotonic()
    if not backend.prepared:
        own.cursor().execute("DEALLOCATE ALL")
    if statement not in backend.prepared:
        own.cursor().execute(prepare)
        backend.prepared.add(statement)
    return call


@cache
def _preparing(statement: str) -> tuple[str, str]:
    name = f"panch_{sha256(statement.encode()).hexdigest()[:16]}"
    keys = list(dict.fromkeys(PARAMETER.findall(statement)))
    numbered = PARAMETER.sub(lambda found: f"${keys.index(found[1]) + 1}", statement)
    given = f"({', '.join(f'%({key})s' for key in keys)})" if keys else ""
    return f"PREPARE {name} AS {numbered}", f"EXECUTE {name}{given}"


@cache
def _with_columns(query: str, selected: tuple[type[models.Model], ...]) -> str:
    fields = ((model._meta.model_name, field) for model in selected for field in model._meta.fields)
    return query.format(columns=", ".join(f'{table}."{field.column}"' for table, field in fields))


@cache
def _reading(model: type[models.Model]) -> tuple[list[str], list[tuple[int, Reader]]]:
    """The model's attributes, and how to read those cells that are not values already."""
    fields = model._meta.fields
    readers = [(at, _reader(one)) for at, one in enumerate(fields) if not isinstance(one, AS_IT_IS)]
    return [field.attname for field in fields], readers


def _reader(field: Any) -> Reader:
    if isinstance(field, models.DateTimeField):
        return _aware
    if isinstance(field, models.JSONField):
        return json.loads
    read: Reader = bool if isinstance(field, models.BooleanField) else field.to_python
    return read


def _aware(moment: datetime) -> datetime:
    """Django keeps times in UTC, and SQLite returns them without a time zone."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@cache
def _inserting(model: type[models.Model]) -> tuple[str, Sequence[Any]]:
    fields = [field for field in model._meta.fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    places = ", ".join(f"%({field.attname})s" for field in fields)
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({places}) RETURNING id", fields


@cache
def _updating(model: type[models.Model], names: tuple[str, ...]) -> tuple[str, Sequence[Any]]:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    changes = ", ".join(f'"{field.column}" = %({field.attname})s' for field in fields)
    return f"UPDATE {model._meta.db_table} SET {changes} WHERE id = %(id)s", fields


def _to_store(instance: models.Model, fields: Sequence[Any], *, is_new: bool) -> dict[str, Any]:
    values = {}
    for field in fields:
        value = field.pre_save(instance, is_new)
        if isinstance(value, models.Expression):  # it was left to the database's default
            setattr(instance, field.attname, value := field.db_default)
        is_json = value is not None and isinstance(field, models.JSONField)
        values[field.attname] = json.dumps(value) if is_json else field.get_prep_value(value)
    return values
