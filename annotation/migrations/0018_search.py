from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0017_trained_models"),
    ]

    operations = [
        migrations.AddField(
            model_name="tryout",
            name="search",
            field=models.CharField(db_default="paper", default="paper", max_length=10),
        ),
    ]
