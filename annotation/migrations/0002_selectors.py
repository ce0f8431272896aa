import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0001_initial"),
        ("corpora", "0001_initial"),
        ("generation", "0002_selectors"),
    ]

    operations = [
        migrations.CreateModel(
            name="FittedSelector",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("weights", models.JSONField()),
                ("report", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="GoldDraft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("original", models.TextField()),
                ("is_vouched", models.BooleanField()),
                ("corruptions", models.JSONField()),
                ("is_open", models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name="Tryout",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.TextField()),
                ("model", models.TextField()),
                ("lengths", models.JSONField()),
                ("beam", models.PositiveSmallIntegerField(null=True)),
                ("fast", models.BooleanField()),
                ("summaries", models.JSONField(null=True)),
                ("error", models.TextField(blank=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="task",
            name="one_task_per_document",
        ),
        migrations.AddField(
            model_name="task",
            name="variant",
            field=models.PositiveSmallIntegerField(db_default=0, default=0),
        ),
        migrations.AlterField(
            model_name="task",
            name="gold_use",
            field=models.CharField(
                blank=True,
                choices=[
                    ("example", "Worked example"),
                    ("quiz", "Entry quiz"),
                    ("check", "Hidden check"),
                    ("aside", "Set aside"),
                ],
                db_default="",
                max_length=10,
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(
                fields=("campaign", "document", "variant"), name="one_task_per_variant"
            ),
        ),
        migrations.AddField(
            model_name="fittedselector",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="selectors",
                to="annotation.campaign",
            ),
        ),
        migrations.AddField(
            model_name="golddraft",
            name="task",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="gold_draft",
                to="annotation.task",
            ),
        ),
        migrations.AddField(
            model_name="tryout",
            name="author",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="tryout",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tryouts",
                to="annotation.campaign",
            ),
        ),
        migrations.AddField(
            model_name="tryout",
            name="job",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="generation.job",
            ),
        ),
    ]
