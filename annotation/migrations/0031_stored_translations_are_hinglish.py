from typing import Any

from django.db import migrations

HINGLISH = "hi-Latn"


def record_language(apps: Any, schema_editor: Any) -> None:
    campaigns, corpora = (
        apps.get_model(*name).objects.using(schema_editor.connection.alias)
        for name in (("annotation", "Campaign"), ("corpora", "Corpus"))
    )
    campaigns.filter(kind="translation").update(stored_language=HINGLISH)
    corpora.filter(documents__has_translation=True).update(stored_language=HINGLISH)


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0030_languages"),
        ("corpora", "0004_languages"),
    ]

    operations = [migrations.RunPython(record_language, migrations.RunPython.noop)]
