from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("generation", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="subject",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["subject", "task", "state"], name="jobs_by_subject"),
        ),
    ]
