from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("generation", "0014_trained_models"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="search",
            field=models.CharField(db_default="paper", default="paper", max_length=10),
        ),
    ]
