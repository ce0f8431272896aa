from django.db import migrations, models

BY_TASK = (
    "UPDATE annotation_seat SET position = task_id",
    "UPDATE annotation_member SET seat_cursor = 0",
    """UPDATE annotation_campaign SET last_seat_position = coalesce(
        (SELECT max(id) FROM annotation_task WHERE campaign_id = annotation_campaign.id), 0)""",
)


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0031_stored_translations_are_hinglish"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="coming_overlap",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="is_redrawing",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="rewinds",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="member",
            name="rewinds",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.RunSQL(BY_TASK, migrations.RunSQL.noop),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.CheckConstraint(
                condition=models.Q(position=models.F("task")), name="position_is_the_task_id"
            ),
        ),
    ]
