import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0002_selectors"),
    ]

    operations = [
        migrations.CreateModel(
            name="MachineDraft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model", models.TextField()),
                ("revision", models.TextField()),
                ("texts", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("coherence", models.PositiveSmallIntegerField()),
                ("consistency", models.PositiveSmallIntegerField()),
                ("fluency", models.PositiveSmallIntegerField()),
                ("relevance", models.PositiveSmallIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Start",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "group",
                    models.CharField(
                        choices=[("drafted", "Drafted"), ("control", "Control"), ("free", "Free")],
                        max_length=10,
                    ),
                ),
                ("edits", models.JSONField(default=list)),
            ],
        ),
        migrations.AddField(
            model_name="task",
            name="shows_translation",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="translationsetup",
            name="draft_model",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="translationsetup",
            name="draft_share",
            field=models.FloatField(default=1.0),
        ),
        migrations.CreateModel(
            name="Lineup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sample_size", models.PositiveIntegerField(default=100)),
                ("seed", models.PositiveBigIntegerField(default=0)),
                (
                    "shown",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "Hinglish if every system read that, and otherwise English"),
                            ("english", "English"),
                            ("hinglish", "Hinglish"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lineup",
                        to="annotation.campaign",
                    ),
                ),
            ],
        ),
    ]
