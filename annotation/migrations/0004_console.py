import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0003_codemix"),
        ("corpora", "0002_chats"),
        ("generation", "0002_translation"),
    ]

    operations = [
        migrations.CreateModel(
            name="Adjudication",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("is_latest", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("action", models.CharField(max_length=100)),
                ("detail", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="GoldAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.CharField(max_length=20)),
                ("value", models.SmallIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="GoldReason",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Guideline",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.CharField(max_length=20)),
                ("value", models.SmallIntegerField()),
            ],
        ),
        migrations.AddField(
            model_name="assignment",
            name="gold_use",
            field=models.CharField(
                blank=True,
                choices=[
                    ("example", "Worked example"),
                    ("quiz", "Entry quiz"),
                    ("check", "Hidden check"),
                ],
                db_default="",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="check_rate",
            field=models.FloatField(default=0.1),
        ),
        migrations.AddField(
            model_name="campaign",
            name="consent_text",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="campaign",
            name="guideline_version",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="campaign",
            name="pause_after",
            field=models.PositiveSmallIntegerField(default=3),
        ),
        migrations.AddField(
            model_name="campaign",
            name="pause_below",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="quiz_pass_share",
            field=models.FloatField(default=0.8),
        ),
        migrations.AddField(
            model_name="campaign",
            name="quota",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="state",
            field=models.CharField(
                choices=[
                    ("draft", "Draft"),
                    ("open", "Open"),
                    ("paused", "Paused"),
                    ("closed", "Closed"),
                    ("archived", "Archived"),
                ],
                default="open",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="title",
            field=models.CharField(blank=True, db_default="", max_length=100),
        ),
        migrations.AddField(
            model_name="member",
            name="consented_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="member",
            name="hold",
            field=models.CharField(
                blank=True,
                choices=[
                    ("failed_quiz", "Failed the quiz"),
                    ("failed_checks", "Paused by the gold rule"),
                    ("by_lead", "Paused by a lead"),
                ],
                default="",
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="is_admitted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="member",
            name="origin",
            field=models.CharField(
                blank=True,
                choices=[("prolific", "Prolific"), ("imported", "Imported")],
                default="",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="outside_id",
            field=models.CharField(blank=True, default="", max_length=150),
        ),
        migrations.AddField(
            model_name="member",
            name="resumed_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="person",
            name="may_create_campaigns",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="revision",
            name="guideline_version",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="task",
            name="gold_use",
            field=models.CharField(
                blank=True,
                choices=[
                    ("example", "Worked example"),
                    ("quiz", "Entry quiz"),
                    ("check", "Hidden check"),
                ],
                db_default="",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["campaign", "gold_use"], name="tasks_by_gold_use"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                condition=models.Q(("origin", ""), _negated=True),
                fields=("campaign", "origin", "outside_id"),
                name="one_member_per_outside_id",
            ),
        ),
        migrations.AddField(
            model_name="adjudication",
            name="author",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="adjudication",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="adjudications",
                to="annotation.task",
            ),
        ),
        migrations.AddField(
            model_name="auditentry",
            name="actor",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="auditentry",
            name="campaign",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="audit_entries",
                to="annotation.campaign",
            ),
        ),
        migrations.AddField(
            model_name="auditentry",
            name="member",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="goldanswer",
            name="candidate",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="generation.candidate",
            ),
        ),
        migrations.AddField(
            model_name="goldanswer",
            name="task",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="gold_answers",
                to="annotation.task",
            ),
        ),
        migrations.AddField(
            model_name="goldreason",
            name="candidate",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="generation.candidate",
            ),
        ),
        migrations.AddField(
            model_name="goldreason",
            name="task",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="gold_reasons",
                to="annotation.task",
            ),
        ),
        migrations.AddField(
            model_name="guideline",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="guideline",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="guidelines",
                to="annotation.campaign",
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="adjudication",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rulings",
                to="annotation.adjudication",
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="candidate",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="generation.candidate",
            ),
        ),
        migrations.AddConstraint(
            model_name="adjudication",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_latest", True)),
                fields=("task",),
                name="one_latest_adjudication",
            ),
        ),
        migrations.AddConstraint(
            model_name="goldanswer",
            constraint=models.UniqueConstraint(
                fields=("task", "candidate", "question"), name="one_gold_answer_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="goldreason",
            constraint=models.UniqueConstraint(
                fields=("task", "candidate"), name="one_gold_reason_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="guideline",
            constraint=models.UniqueConstraint(
                fields=("campaign", "number"), name="one_guideline_per_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.UniqueConstraint(
                fields=("adjudication", "candidate", "question"), name="one_ruling_each"
            ),
        ),
    ]
