"""A person's name in the guidelines and notes of their campaigns.

Releases withhold only the names that Panch knows, so an erased one left here would be published.
"""

import re
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from annotation.models import (
    Adjudication,
    Assignment,
    AuditEntry,
    Comment,
    Flag,
    GoldReason,
    Guideline,
    Person,
    Review,
)
from annotation.releases import privacy

# Each text's model and field, and the way to its campaign.
PROSE: tuple[tuple[Any, str, str], ...] = (
    (Guideline, "text", "campaign"),
    (AuditEntry, "detail", "campaign"),
    (Adjudication, "note", "task__campaign"),
    (GoldReason, "text", "task__campaign"),
    (Assignment, "skip_reason", "member__campaign"),
    (Flag, "reason", "assignment__member__campaign"),
    (Review, "note", "reviewer__campaign"),
    (Comment, "text", "review__reviewer__campaign"),
)


def count(person: Person) -> int:
    return sum(1 for _ in _rewritten(person))


def withhold(person: Person) -> None:
    for row, change in list(_rewritten(person)):
        row.update(**change)


def _rewritten(person: Person) -> Iterator[tuple[QuerySet[Any], dict[str, str]]]:
    names = [person.username, person.email, person.get_full_name()]
    for outside_id, session_id in person.memberships.values_list(
        "outside_id", "participant__session_id"
    ):
        names += [outside_id, session_id or ""]
    pattern = re.compile(privacy.any_name(names), re.IGNORECASE)
    for model, field, to_campaign in PROSE:
        near = model.objects.filter(**{f"{to_campaign}__members__person": person})
        for pk, text in near.exclude(**{field: ""}).values_list("pk", field):
            if pattern.search(text):
                yield model.objects.filter(pk=pk), {field: pattern.sub(privacy.WITHHELD, text)}
