import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("generation", "0004_imports")]

    operations = [
        migrations.AddField(
            model_name="run",
            name="chosen_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
    ]
