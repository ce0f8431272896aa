"""Turn each draft box of the translation editor into edits.

It is a migration of its own, since PostgreSQL refuses to alter a table just after its rows change.
"""

from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db import migrations


def move_draft_boxes(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    Assignment, DraftBox, Edit = (
        apps.get_model("annotation", name) for name in ("Assignment", "DraftBox", "Edit")
    )
    everything = DraftBox.objects.using(database).order_by("assignment", "position")
    for assignment, group in groupby(everything, attrgetter("assignment_id")):
        boxes = list(group)
        # Above every old stamp, so that a page left open has seen none of these versions.
        version = max(box.stamp for box in boxes)
        edits = []
        for box in boxes:
            where = {"assignment_id": assignment, "position": box.position}
            for rival in box.rivals:
                version += 1
                edits.append(Edit(**where, value=rival, version=version))
            version += 1
            latest = Edit(**where, value=box.text, suggestion=box.suggestion, version=version)
            if box.writer == "reviewer":
                latest.origin = "reviewer"
            else:
                latest.writer, latest.sequence = box.writer, box.sequences.get(box.writer, 0)
            edits.append(latest)
        Edit.objects.using(database).bulk_create(edits)
        drafted = Assignment.objects.using(database).filter(pk=assignment)
        drafted.update(draft_version=version)
        drafted.exclude(state="skipped").update(has_draft=True)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0006_edits")]

    operations = [migrations.RunPython(move_draft_boxes)]
