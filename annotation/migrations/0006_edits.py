import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_erasure")]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="draft_version",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="assignment",
            name="draft_resets",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="assignment",
            name="draft_notice_version",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="assignment",
            name="draft_timing",
            field=models.JSONField(db_default={}, default=dict),
        ),
        migrations.AddField(
            model_name="assignment",
            name="has_draft",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("has_draft", True)), fields=["member"], name="drafts_by_member"
            ),
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("value", models.JSONField(null=True)),
                ("suggestion", models.TextField(blank=True)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("typed", "Typed"),
                            ("reviewer", "Reviewer"),
                            ("stored", "Stored"),
                        ],
                        default="typed",
                        max_length=10,
                    ),
                ),
                ("writer", models.CharField(blank=True, max_length=40)),
                ("sequence", models.PositiveBigIntegerField(default=0)),
                ("version", models.PositiveIntegerField()),
                ("closed_version", models.PositiveIntegerField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("submitted", "Submitted"),
                            ("replaced", "Replaced"),
                            ("discarded", "Discarded"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="edits",
                        to="annotation.assignment",
                    ),
                ),
            ],
        ),
    ]
