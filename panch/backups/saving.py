"""Write a backup while the site is in use."""

import json
import os
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotation.exports.snapshots import snapshot
from corpora.errors import Refusal
from corpora.formats.writing import encoded
from generation.ml.training import curves
from generation.systems import learnt
from panch import home
from panch.backups import archive
from panch.replacing import replacing

ROWS_AT_ONCE = 2000


def save(path: Path, *, with_models: bool) -> dict[str, Any]:
    """The file appears only when it is whole, and only its owner can read it."""
    with (
        replacing(path, mode=0o600) as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as zipped,
    ):
        with snapshot():
            manifest = _write_tables(zipped)
        manifest["files"] = 0
        for own in _home_files(with_models):
            name = archive.HOME + own.relative_to(home.location()).as_posix()
            with suppress(FileNotFoundError):  # a training has just ended, or was deleted
                zipped.write(own, name, ZIP_STORED)  # weights do not shrink
                manifest["files"] += 1
        zipped.writestr(archive.MANIFEST, json.dumps(manifest, indent=1))
    return manifest


def _write_tables(zipped: ZipFile) -> dict[str, Any]:
    loader = MigrationLoader(connection)
    applied = sorted(loader.applied_migrations)
    if not applied:
        raise Refusal("there is no site to back up; check PANCH_HOME and DATABASE_URL")
    if unknown := [key for key in applied if key not in loader.graph.nodes]:
        raise Refusal(f"a newer Panch has used this database ({'.'.join(unknown[0])}); use that")
    manifest = {
        "format": archive.FORMAT,
        "panch": version("panch"),
        "made_at": timezone.now().isoformat(timespec="seconds"),
        "models_folder": str(settings.MODELS_FOLDER),
        "migrations": applied,
    }
    tables = {}
    for table, model in archive.models_after(loader, applied).items():
        fields = model._meta.concrete_fields
        columns = [field.attname for field in fields]
        is_heavy = any(isinstance(field, models.BinaryField) for field in fields)
        rows = model._base_manager.order_by("pk").values_list(*columns)
        lines = map(_line, rows.iterator(1 if is_heavy else ROWS_AT_ONCE))
        with zipped.open(archive.table_path(table), "w", force_zip64=True) as entry:
            entry.writelines(map(str.encode, lines) if is_heavy else encoded(lines))
        tables[table] = {"columns": columns, "rows": rows.count()}
    return manifest | {"tables": tables}


def _as_text(value: object) -> str:
    """Encode a value so that `to_python` reads it back. Django's own encoder drops microseconds."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


_as_json = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode


def _line(row: tuple[object, ...]) -> str:
    return _as_json(row) + "\n"


def _home_files(with_models: bool) -> Iterator[Path]:
    if (key := home.location() / home.SECRET_KEY).exists():
        yield key
    for folder, inner, names in os.walk(settings.MODELS_FOLDER, followlinks=True):
        # Checkpoints change while they are read. Without them, a restored training starts again.
        inner[:] = [name for name in inner if name != curves.TRAINER_FOLDER]
        kept = (name for name in sorted(names) if not name.startswith(curves.CHECKPOINT))
        # Even without a model, results must go on saying which of their sources it was trained on.
        yield from (Path(folder, name) for name in kept if with_models or name == learnt.FILE)
