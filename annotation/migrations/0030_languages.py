import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0029_source_versions"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="stored_language",
            field=models.CharField(db_default="", default="", max_length=20),
        ),
        migrations.AddField(
            model_name="translationsetup",
            name="counts_imported",
            field=models.BooleanField(null=True),
        ),
        migrations.CreateModel(
            name="WordTag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("word", models.TextField()),
                ("language", models.CharField(blank=True, max_length=5)),
                ("covers_names", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="word_tags",
                        to="annotation.member",
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="word_tags",
                        to="annotation.campaign",
                    ),
                ),
            ],
        ),
    ]
