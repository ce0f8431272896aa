from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0013_plain_names")]

    operations = [
        migrations.AddField("campaign", "stored_questions", models.JSONField(default=list))
    ]
