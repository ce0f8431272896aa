"""Give each release the choice of a title, and say what those made before it may hold."""

from typing import Any

from django.db import migrations

NOTE = (
    "It was made when releases held the campaign’s title, the names of files and the reasons for "
    "exclusions. Make a new one to publish without them."
)


def add_titles(apps: Any, schema_editor: Any) -> None:
    releases = apps.get_model("annotation", "Release").objects.using(schema_editor.connection.alias)
    for release in releases.all():
        notes = [*release.notes, NOTE] if release.made_at else release.notes
        releases.filter(pk=release.pk).update(choices={"title": ""} | release.choices, notes=notes)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0008_delete_draftbox")]

    operations = [migrations.RunPython(add_titles)]
