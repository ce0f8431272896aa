from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0024_judge_seconds"),
    ]

    operations = [
        migrations.AddField(
            model_name="initialtext",
            name="completed_words",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="translationsetup",
            name="completes_words",
            field=models.BooleanField(db_default=False, default=True),
        ),
    ]
