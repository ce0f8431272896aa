"""Put a backup into an empty site: at the backup's own schema, which is then migrated."""

import json
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from corpora.errors import Refusal
from panch import home
from panch.backups import archive

ROWS_AT_ONCE = 2000
# A site with no row in these has nothing to lose.
IN_USE = ("annotation_person", "corpora_corpus", "generation_job")
# Columns that may hold the path of a folder in PANCH_HOME/models, which may be another now.
MODEL_COLUMNS = ("model", "selector", "draft_model", "out")


def restore(path: Path) -> dict[str, Any]:
    """If it fails, the site is as empty as it was."""
    try:
        with ZipFile(path) as zipped:
            manifest = _manifest(zipped)
            tables = _empty_tables([(app, name) for app, name in manifest["migrations"]])
            with transaction.atomic():
                _load(zipped, manifest, tables)
                _restore_files(zipped)
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise Refusal(f"{path} is not a whole Panch backup: {error}") from error
    except (DataError, IntegrityError) as error:
        raise Refusal(f"{path} holds a row that this database refuses: {error}") from error
    return manifest


def _manifest(zipped: ZipFile) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(zipped.read(archive.MANIFEST))
    known = MigrationLoader(None).graph.nodes
    if manifest["format"] > archive.FORMAT or any(
        tuple(key) not in known for key in manifest["migrations"]
    ):
        raise Refusal(f"the backup is from a newer Panch, {manifest['panch']}; upgrade first")
    return manifest


def _empty_tables(wanted: list[archive.Migration]) -> dict[str, Any]:
    """Leave an unused site with empty tables as of these migrations, and return their models."""
    loader = MigrationLoader(connection)
    applied = [key for key in loader.applied_migrations if key in loader.graph.nodes]
    tables = archive.models_after(loader, applied) if applied else {}
    if any(tables[name]._base_manager.exists() for name in IN_USE if name in tables):
        raise Refusal(
            "this site is in use, and a restore never overwrites one; "
            "give a new PANCH_HOME, or the DATABASE_URL of an empty database"
        )
    if set(loader.applied_migrations) == set(wanted):  # migrating from nothing would take seconds
        flush = connection.ops.sql_flush(no_style(), list(tables), reset_sequences=True)
        connection.ops.execute_sql_flush(flush)
        return tables
    with connection.schema_editor() as editor:
        for model in tables.values():
            if not model._meta.auto_created:  # those go with their owners
                editor.delete_model(model)
        if applied:
            MigrationRecorder(connection).flush()
    MigrationExecutor(connection).migrate([*dict(wanted).items()])  # each app's last
    return archive.models_after(loader, wanted)


def _load(zipped: ZipFile, manifest: dict[str, Any], tables: dict[str, Any]) -> None:
    """Tables load in any order, since foreign keys are checked at commit."""
    for table, model in tables.items():
        stated = manifest["tables"][table]
        fields = [model._meta.get_field(column) for column in stated["columns"]]
        for field in fields:  # these models are copies, which nothing else uses
            field.auto_now = field.auto_now_add = False
        is_heavy = any(isinstance(field, models.BinaryField) for field in fields)
        rows = _rows(zipped, model, fields, manifest["models_folder"])
        while batch := list(islice(rows, 1 if is_heavy else ROWS_AT_ONCE)):
            model._base_manager.bulk_create(batch)
        if (count := model._base_manager.count()) != stated["rows"]:
            raise ValueError(f"{table} has {count:,} rows of {stated['rows']:,}")
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)


def _rows(zipped: ZipFile, model: Any, fields: list[Any], old_folder: str) -> Iterator[Any]:
    with zipped.open(archive.table_path(model._meta.db_table)) as lines:
        for line in lines:
            pairs = zip(fields, json.loads(line), strict=True)
            row = {field.attname: field.to_python(value) for field, value in pairs}
            for column in MODEL_COLUMNS:
                if column in row:
                    row[column] = _moved(row[column], old_folder)
            if model._meta.db_table == "generation_training" and "base" in row["settings"]:
                row["settings"]["base"] = _moved(row["settings"]["base"], old_folder)
            yield model(**row)


def _moved(model: str, old_folder: str) -> str:
    if not Path(model).is_relative_to(old_folder):
        return model
    return str(settings.MODELS_FOLDER / Path(model).relative_to(old_folder))


def _restore_files(zipped: ZipFile) -> None:
    names = [name for name in zipped.namelist() if name.startswith(archive.HOME)]
    with TemporaryDirectory(dir=home.create(), prefix=".restoring-") as scratch:
        zipped.extractall(scratch, names)
        unpacked = Path(scratch, archive.HOME)
        for file in [one for one in unpacked.rglob("*") if one.is_file()]:
            target = home.location() / file.relative_to(unpacked)
            target.parent.mkdir(parents=True, exist_ok=True)
            file.chmod(0o600 if target.name == home.SECRET_KEY else 0o644)
            file.replace(target)
