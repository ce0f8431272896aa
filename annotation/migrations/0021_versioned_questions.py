from typing import Any

from django.db import migrations, models


def note_the_questions(apps: Any, schema_editor: Any) -> None:
    """Until now a campaign's questions never changed, so every version had today's."""
    versions = apps.get_model("annotation", "Guideline").objects
    for campaign in apps.get_model("annotation", "Campaign").objects.all():
        versions.filter(campaign=campaign).update(
            stored_questions=campaign.stored_questions, hides_source=campaign.hides_source
        )
    versions.filter(number=1, author=None).update(is_default=True)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0020_material")]

    operations = [
        migrations.AddField(
            "campaign", "questions_version", models.PositiveIntegerField(db_default=0, default=0)
        ),
        migrations.AddField(
            "guideline", "is_default", models.BooleanField(db_default=False, default=False)
        ),
        migrations.AddField(
            "guideline", "stored_questions", models.JSONField(db_default=[], default=list)
        ),
        migrations.AddField(
            "guideline", "hides_source", models.BooleanField(db_default=False, default=False)
        ),
        migrations.RunPython(note_the_questions, migrations.RunPython.noop),
    ]
