from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0027_resolve_adjudicated_flags"),
    ]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="correcting_seconds",
            field=models.FloatField(null=True),
        ),
    ]
