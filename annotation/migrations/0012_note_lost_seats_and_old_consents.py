"""Note which answers without a seat came in time, and ask again where a consent is outdated."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Q, Subquery


def note_lost_seats(apps: Any, schema_editor: Any) -> None:
    work = apps.get_model("annotation", "Assignment").objects.using(schema_editor.connection.alias)
    set_aside = Q(member__status="excluded") | ~Q(gold_use="") | ~Q(task__gold_use="")
    for campaign in _campaigns(apps, schema_editor):
        answers = work.filter(set_aside, member__campaign=campaign, state="submitted", seat=None)
        closing = campaign.audit_entries.filter(action="Closed the campaign").order_by("pk").last()
        if closing and campaign.state in ("closed", "archived"):
            answers = answers.filter(submitted_at__lt=closing.created_at)
        answers.update(would_count=True)


def ask_again(apps: Any, schema_editor: Any) -> None:
    own = apps.get_model("annotation", "Consent").objects.filter(member=OuterRef("pk"))
    latest = Subquery(own.order_by("-pk").values("text")[:1])
    for campaign in _campaigns(apps, schema_editor).exclude(consent_text=""):
        outdated = campaign.members.alias(text=latest).exclude(text=campaign.consent_text)
        outdated.update(consented_at=None)


def _campaigns(apps: Any, schema_editor: Any) -> Any:
    return apps.get_model("annotation", "Campaign").objects.using(schema_editor.connection.alias)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0011_aliases_and_lost_seats")]

    operations = [
        migrations.RunPython(note_lost_seats, migrations.RunPython.noop),
        migrations.RunPython(ask_again, migrations.RunPython.noop),
    ]
