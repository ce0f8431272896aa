import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("generation", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="candidate",
            name="admissible",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="candidate",
            name="features",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="candidate",
            name="rouge1",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="candidate",
            name="rouge2",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="candidate",
            name="rouge_l",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="candidateset",
            name="predicted_length",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="candidateset",
            name="selection_asked_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="fast",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="run",
            name="selector",
            field=models.TextField(blank=True, db_default=""),
        ),
        migrations.AddField(
            model_name="run",
            name="selector_weights",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="candidateset",
            name="run",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sets",
                to="generation.run",
            ),
        ),
        migrations.CreateModel(
            name="Training",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("out", models.TextField()),
                ("settings", models.JSONField()),
                ("notes", models.JSONField(default=list)),
                ("losses", models.JSONField(null=True)),
                ("seconds_left", models.PositiveIntegerField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="generation.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Selection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "by",
                    models.CharField(
                        choices=[
                            ("normalised", "Length normalisation"),
                            ("length", "Best length"),
                            ("quality", "Best quality"),
                            ("own", "The run’s own selector"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "candidate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="selections",
                        to="generation.candidate",
                    ),
                ),
                (
                    "candidate_set",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="selections",
                        to="generation.candidateset",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("candidate_set", "by"), name="one_pick_per_selector"
                    )
                ],
            },
        ),
    ]
