from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("generation", "0011_selectors_cut")]

    operations = [
        migrations.AddField(
            model_name="system",
            name="first_name",
            field=models.TextField(blank=True, db_default=""),
        ),
    ]
