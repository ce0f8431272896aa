"""A real database for each test, copied from a migrated one, which other processes can open too."""

import os
import shutil
from contextlib import closing, contextmanager
from itertools import count
from subprocess import run

import psycopg2
import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connections
from filelock import FileLock

from panch import settings
from tests.support.services import postgres_program

_numbers = count()


@contextmanager
def connected_to(url):
    def switch(config):
        connections.close_all()
        connections.settings["default"] = config
        connections["default"] = connections.create_connection("default")

    before = connections.settings["default"]
    config = settings.database(url)
    if url.startswith("sqlite"):  # a test's data need not survive a power cut
        config["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    switch(connections.configure_settings({"default": config})["default"])
    try:
        yield url
    finally:
        switch(before)


def administer(server, statement):
    with closing(psycopg2.connect(f"{server}/postgres")) as connection:
        connection.autocommit = True
        connection.cursor().execute(statement)


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """One folder for all the workers of a test run, so that only one of them need migrate."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


def _migrate(url):
    with connected_to(url):
        call_command("migrate", verbosity=0)


@pytest.fixture(scope="session")
def sqlite_template(shared_folder):
    path = shared_folder / "panch.sqlite3"
    with FileLock(shared_folder / "sqlite.lock"):
        if not path.exists():
            unfinished = path.with_suffix(".part")
            _migrate(f"sqlite:///{unfinished}")
            unfinished.rename(path)
    return path


@pytest.fixture(scope="session")
def postgres_template(postgres_server, shared_folder):
    administer(postgres_server, "CREATE DATABASE migrated")
    url, dump = f"{postgres_server}/migrated", shared_folder / "postgres.dump"
    with FileLock(shared_folder / "postgres.lock"):
        if dump.exists():
            run([postgres_program("pg_restore"), f"--dbname={url}", dump], check=True)
        else:
            _migrate(url)
            run([postgres_program("pg_dump"), "--format=custom", f"--file={dump}", url], check=True)
    return "migrated"


@pytest.fixture
def sqlite(sqlite_template, tmp_path):
    with connected_to(f"sqlite:///{shutil.copy(sqlite_template, tmp_path)}") as url:
        yield url


@pytest.fixture
def other_sqlite(sqlite_template, tmp_path):
    """The address of a second database, to which the test is not connected."""
    return f"sqlite:///{shutil.copy(sqlite_template, tmp_path / 'other.sqlite3')}"


@pytest.fixture
def postgresql(postgres_server, postgres_template):
    name = f"test_{next(_numbers)}"
    administer(postgres_server, f"CREATE DATABASE {name} TEMPLATE {postgres_template}")
    with connected_to(f"{postgres_server}/{name}") as url:
        yield url
    administer(postgres_server, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def database(request):
    return request.getfixturevalue(request.param)


def everything_stored():
    """Every row of every table, as one text in lower case."""
    rows = (row for model in apps.get_models() for row in model.objects.values_list())
    cells = (bytes(cell) if isinstance(cell, memoryview) else cell for row in rows for cell in row)
    return "\n".join(map(str, cells)).lower()
