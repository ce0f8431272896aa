from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("generation", "0006_runs_were_chosen_as_made")]

    operations = [
        migrations.RenameField("output", "was_cut", "source_cut"),
        migrations.AlterField("output", "source_cut", models.BooleanField(null=True)),
        migrations.AddField("output", "summary_cut", models.BooleanField(null=True)),
        migrations.AddField("score", "text_cut", models.BooleanField(null=True)),
    ]
