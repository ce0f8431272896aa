from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("generation", "0010_names_that_came_from_files")]

    operations = [migrations.AddField("candidateset", "source_cut", models.BooleanField(null=True))]
