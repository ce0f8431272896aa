from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpora", "0003_other_summaries"),
    ]

    operations = [
        migrations.AddField(
            model_name="corpus",
            name="stored_language",
            field=models.CharField(db_default="", default="", max_length=20),
        ),
    ]
