import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0002_selectors"),
        ("generation", "0003_systems"),
    ]

    operations = [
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
                ("chosen", models.ManyToManyField(related_name="+", to="generation.system")),
                ("systems", models.ManyToManyField(related_name="lineups", to="generation.system")),
            ],
        ),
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
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="machine_drafts",
                        to="annotation.task",
                    ),
                ),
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
                (
                    "candidate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ratings",
                        to="generation.candidate",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ratings",
                        to="annotation.revision",
                    ),
                ),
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
                (
                    "assignment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="start",
                        to="annotation.assignment",
                    ),
                ),
                (
                    "machine_draft",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="starts",
                        to="annotation.machinedraft",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="machinedraft",
            constraint=models.UniqueConstraint(
                fields=("task", "model", "revision"), name="one_machine_draft_per_revision"
            ),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(
                fields=("revision", "candidate"), name="one_rating_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("coherence__range", (1, 5)),
                    ("consistency__range", (1, 5)),
                    ("fluency__range", (1, 5)),
                    ("relevance__range", (1, 5)),
                ),
                name="ratings_are_on_the_scale",
            ),
        ),
        migrations.AddConstraint(
            model_name="start",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("group", "drafted"), ("machine_draft__isnull", False)),
                    models.Q(
                        models.Q(("group", "drafted"), _negated=True),
                        ("machine_draft__isnull", True),
                    ),
                    _connector="OR",
                ),
                name="drafted_starts_have_a_draft",
            ),
        ),
    ]
