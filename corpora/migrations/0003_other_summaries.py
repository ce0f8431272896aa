from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpora", "0002_imports")]

    operations = [
        migrations.AddField("document", "other_summaries", models.JSONField(default=list))
    ]
