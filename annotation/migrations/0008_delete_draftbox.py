from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("annotation", "0007_move_draft_boxes")]

    operations = [migrations.DeleteModel(name="DraftBox")]
