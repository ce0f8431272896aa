from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0015_fill_in_questions")]

    operations = [
        migrations.CreateModel(
            "Answer",
            [
                (
                    "id",
                    models.BigAutoField("ID", auto_created=True, primary_key=True, serialize=False),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        "annotation.revision", models.PROTECT, "answers", db_index=False
                    ),
                ),
                ("candidate", models.ForeignKey("generation.candidate", models.PROTECT, "answers")),
                ("values", models.JSONField()),
            ],
        ),
        migrations.AddConstraint(
            "answer",
            models.UniqueConstraint(fields=("revision", "candidate"), name="one_answer_each"),
        ),
    ]
