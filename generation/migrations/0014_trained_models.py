from typing import Any

from django.db import migrations, models


def move_to_their_queue(apps: Any, editor: Any) -> None:
    trainings = apps.get_model("generation", "Job").objects.filter(task="generation.train")
    trainings.update(queue="training", sent_at=None)


class Migration(migrations.Migration):
    dependencies = [
        ("corpora", "0003_other_summaries"),
        ("generation", "0013_output_views"),
    ]

    operations = [
        migrations.AddField(
            model_name="system",
            name="learnt_from",
            field=models.ManyToManyField(related_name="+", to="corpora.document"),
        ),
        migrations.AddField(
            model_name="training",
            name="deleted_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.RunPython(move_to_their_queue, migrations.RunPython.noop),
    ]
