import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpora", "0003_other_summaries"),
        ("generation", "0015_search"),
    ]

    operations = [
        migrations.CreateModel(
            name="Budget",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token_cap", models.PositiveBigIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(unique=True)),
                ("url", models.TextField()),
                ("model", models.TextField()),
                ("key_env", models.CharField(blank=True, max_length=100)),
                ("concurrency", models.PositiveSmallIntegerField(default=4)),
                ("timeout_seconds", models.PositiveSmallIntegerField(default=180)),
                ("parameters", models.JSONField(blank=True, default=dict)),
                ("token_cap", models.PositiveBigIntegerField(blank=True, null=True)),
                ("test_result", models.JSONField(null=True)),
                ("tested_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="EndpointUse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("system", "System"),
                            ("trial", "Trial"),
                            ("generator", "Generator"),
                            ("drafter", "Drafter"),
                            ("judge", "Judge"),
                        ],
                        max_length=10,
                    ),
                ),
                ("model", models.TextField()),
                ("served_model", models.TextField(blank=True)),
                ("prompt", models.TextField()),
                ("settings", models.JSONField(default=list)),
                ("requests", models.PositiveIntegerField(default=0)),
                ("prompt_tokens", models.PositiveBigIntegerField(default=0)),
                ("completion_tokens", models.PositiveBigIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "budget",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="uses",
                        to="generation.budget",
                    ),
                ),
                (
                    "endpoint",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="uses",
                        to="generation.endpoint",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="system",
            name="endpoint_use",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="generation.endpointuse",
            ),
        ),
        migrations.CreateModel(
            name="PromptTrial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "direction",
                    models.CharField(
                        choices=[
                            ("e2e", "English to English"),
                            ("h2e", "Hinglish to English"),
                            ("h2h", "Hinglish to Hinglish"),
                        ],
                        max_length=3,
                    ),
                ),
                ("documents", models.JSONField()),
                ("summaries", models.JSONField(default=dict)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="prompt_trials",
                        to="corpora.corpus",
                    ),
                ),
                (
                    "use",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="generation.endpointuse",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Fault",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("item", models.BigIntegerField()),
                ("label", models.TextField()),
                ("cause", models.TextField()),
                ("is_partial", models.BooleanField(default=False)),
                (
                    "use",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="faults",
                        to="generation.endpointuse",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("use", "item"), name="one_fault_per_item")
                ],
            },
        ),
    ]
