"""Queries that the ORM turns into SQL once, and not at each call.

Building and compiling a query costs several times as much as running it, so the queries of an
annotator's cycle are written this way. The decorated function is called once for each kind of
database, with blanks for arguments. It must use them only as values, and read nothing that changes.
"""

from collections.abc import Callable, Mapping
from copy import copy
from datetime import datetime
from functools import cache, wraps
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, Expression, QuerySet
from django.db.models.sql import UpdateQuery

Row = TypeVar("Row")
Change = tuple[QuerySet[Any], Mapping[str, object]]


class Blank(Expression):
    def __init__(self, position: int) -> None:
        super().__init__()
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


def rows(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """The function returns a queryset, and its caller gets the rows."""

    @cache
    def compiled(vendor: str, count: int) -> tuple[Any, Any, str, Any]:
        queryset = build(*map(Blank, range(count)))
        compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        compiler.get_converters = lambda columns: converters
        return queryset, compiler, sql, parameters

    @wraps(build)
    def run(*values: object) -> list[Row]:
        # An id from an address may be of any size, and SQLite would raise.
        if any(isinstance(v, int) and abs(v) > BigIntegerField.MAX_BIGINT for v in values):
            return []
        connection = connections[DEFAULT_DB_ALIAS]
        queryset, compiler, sql, parameters = compiled(connection.vendor, len(values))
        # Copies, since threads share the originals and each has its own connection.
        compiler, queryset = copy(compiler), queryset.all()
        compiler.connection, compiler.as_sql = connection, lambda: (sql, _fill(parameters, values))
        queryset.query.get_compiler = lambda *args, **options: compiler
        return list(queryset)

    return run


def update(build: Callable[..., Change]) -> Callable[..., int]:
    """The function returns rows and their new values, and its caller gets how many matched."""

    @cache
    def compiled(vendor: str, count: int) -> tuple[str, Any]:
        queryset, changes = build(*map(Blank, range(count)))
        query: Any = queryset.query.chain(UpdateQuery)
        query.add_update_values(changes)
        sql, parameters = query.get_compiler(DEFAULT_DB_ALIAS).as_sql()
        return sql, parameters

    @wraps(build)
    def run(*values: object) -> int:
        connection = connections[DEFAULT_DB_ALIAS]
        sql, parameters = compiled(connection.vendor, len(values))
        with connection.cursor() as cursor:
            cursor.execute(sql, _fill(parameters, values))
            return int(cursor.rowcount)

    return run


def _fill(parameters: Any, values: tuple[object, ...]) -> list[Any]:
    adapt = connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value
    adapted = [adapt(value) if isinstance(value, datetime) else value for value in values]
    return [adapted[one.position] if isinstance(one, Blank) else one for one in parameters]
