from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpora", "0003_other_summaries"),
        ("generation", "0017_endpoint_runs"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="candidateset",
            index=models.Index(
                condition=models.Q(("state", "failed")), fields=["run"], name="failed_sets"
            ),
        ),
    ]
