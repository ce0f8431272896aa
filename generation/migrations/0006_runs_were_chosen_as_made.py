from typing import Any

from django.db import migrations
from django.db.models import F


def fill(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("generation", "Run").objects.using(schema_editor.connection.alias)
    runs.update(chosen_at=F("created_at"))


class Migration(migrations.Migration):
    dependencies = [("generation", "0005_run_chosen_at")]

    operations = [migrations.RunPython(fill)]
