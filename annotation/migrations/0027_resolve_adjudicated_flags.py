from typing import Any

from django.db import migrations


def resolve(apps: Any, schema_editor: Any) -> None:
    """Until now, adjudicating a set was the only way to be done with its flags."""
    flags, adjudications, members = (
        apps.get_model("annotation", name).objects.using(schema_editor.connection.alias)
        for name in ("Flag", "Adjudication", "Member")
    )
    latest = adjudications.filter(is_latest=True, task__in=flags.values("assignment__task"))
    for one in latest.select_related("task"):
        lead = members.filter(campaign=one.task.campaign_id, person=one.author_id).first()
        seen = flags.filter(assignment__task=one.task_id, created_at__lte=one.created_at)
        seen.update(resolved_at=one.created_at, resolved_by=lead)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0026_flag_answers_and_notices")]

    operations = [migrations.RunPython(resolve, migrations.RunPython.noop)]
