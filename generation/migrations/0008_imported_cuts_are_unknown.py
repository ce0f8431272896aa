from typing import Any

from django.db import migrations


def clear(apps: Any, schema_editor: Any) -> None:
    outputs = apps.get_model("generation", "Output").objects.using(schema_editor.connection.alias)
    outputs.filter(system__model="").update(source_cut=None)


class Migration(migrations.Migration):
    dependencies = [("generation", "0007_cuts")]

    operations = [migrations.RunPython(clear)]
