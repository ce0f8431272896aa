import django.db.models.deletion
from django.db import migrations, models

import annotation.models.prolific


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0004_console"),
    ]

    operations = [
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("study_id", models.CharField(blank=True, max_length=64)),
                ("session_id", models.CharField(max_length=64)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("completed", "Completed"),
                            ("screened_out", "Screened out"),
                            ("failed_checks", "Failed checks"),
                            ("no_consent", "No consent"),
                            ("no_work", "Did no task"),
                        ],
                        max_length=20,
                    ),
                ),
                ("code", models.CharField(blank=True, max_length=40)),
                ("left_at", models.DateTimeField(null=True)),
                ("waiting_since", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="ProlificStudy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_on", models.BooleanField(default=False)),
                (
                    "key",
                    models.CharField(
                        default=annotation.models.prolific.new_key, max_length=32, unique=True
                    ),
                ),
                ("study_id", models.CharField(blank=True, max_length=64)),
                ("completed_code", models.CharField(blank=True, max_length=40)),
                ("screened_out_code", models.CharField(blank=True, max_length=40)),
                ("failed_checks_code", models.CharField(blank=True, max_length=40)),
                ("no_consent_code", models.CharField(blank=True, max_length=40)),
                ("max_participants", models.PositiveIntegerField(blank=True, null=True)),
                ("requires_signature", models.BooleanField(default=False)),
                ("workspace_id", models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("origin", "prolific"), _negated=True),
                    ("role", "annotator"),
                    _connector="OR",
                ),
                name="participants_only_annotate",
            ),
        ),
        migrations.AddField(
            model_name="participant",
            name="member",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="participant",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="prolificstudy",
            name="campaign",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="prolific_study",
                to="annotation.campaign",
            ),
        ),
    ]
