from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("annotation", "0015_answers")]

    operations = [migrations.DeleteModel("Judgment"), migrations.DeleteModel("Rating")]
