"""Whether a system's name was typed was not recorded, so one that is its file's counts as that."""

from pathlib import PurePosixPath
from typing import Any

from django.db import migrations


def mark(apps: Any, schema_editor: Any) -> None:
    systems = apps.get_model("generation", "System").objects.using(schema_editor.connection.alias)
    for system in systems.all():
        model = PurePosixPath(system.model)
        of_folder = (model.name, f"{model.name}-{system.direction}") if model.is_absolute() else ()
        if system.name in (system.imported_from.partition(".")[0], *of_folder):
            systems.filter(pk=system.pk).update(is_named_after_file=True)


class Migration(migrations.Migration):
    dependencies = [("generation", "0009_named_after_file")]

    operations = [migrations.RunPython(mark)]
