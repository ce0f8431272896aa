from typing import Any

from django.db import migrations, models


def note_sentences(apps: Any, schema_editor: Any) -> None:
    """Until now, rating and translation took only chats, and every other kind only sentences."""
    campaigns = apps.get_model("annotation", "Campaign").objects
    campaigns.exclude(kind__in=("rating", "translation")).update(stored_material="sentence")


class Migration(migrations.Migration):
    dependencies = [("annotation", "0019_own_questions")]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="stored_material",
            field=models.CharField(db_default="chat", default="chat", max_length=10),
        ),
        migrations.RunPython(note_sentences, migrations.RunPython.noop),
    ]
