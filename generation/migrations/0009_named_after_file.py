from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("generation", "0008_imported_cuts_are_unknown"),
    ]

    operations = [
        migrations.AddField(
            model_name="metric",
            name="is_named_after_file",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="system",
            name="is_named_after_file",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
