"""The layout of a backup, which is a zip."""

from collections.abc import Iterable
from typing import Any

from django.db.migrations.loader import MigrationLoader

FORMAT = 1
MANIFEST = "backup.json"
HOME = "home/"  # before the files of PANCH_HOME

Migration = tuple[str, str]  # an app and a name


def table_path(table: str) -> str:
    return f"tables/{table}.jsonl"


def models_after(loader: MigrationLoader, applied: Iterable[Migration]) -> dict[str, Any]:
    """By table, the models as those migrations leave them, whatever today's code says."""
    apps = loader.project_state(list(applied), at_end=True).apps
    found = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in found if not model._meta.proxy}
