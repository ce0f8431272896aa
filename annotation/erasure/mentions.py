"""A person's name in the titles, guidelines, notes and logs that others wrote."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q, QuerySet

from annotation import naming
from annotation.models import (
    Adjudication,
    Assignment,
    AuditEntry,
    Campaign,
    Comment,
    Flag,
    GoldReason,
    Guideline,
    Member,
    Person,
    Review,
)
from annotation.releases.making import DELETED
from generation.models import Run, System

# Each text's model and field, and the way to its campaign.
PROSE: tuple[tuple[Any, str, str], ...] = (
    (Campaign, "title", "pk"),
    (Guideline, "text", "campaign"),
    (Adjudication, "note", "task__campaign"),
    (GoldReason, "text", "task__campaign"),
    (Assignment, "skip_reason", "member__campaign"),
    (Flag, "reason", "assignment__member__campaign"),
    (Review, "note", "reviewer__campaign"),
    (Comment, "text", "review__reviewer__campaign"),
    (Run, "imported_from", "corpus__campaigns"),
    (System, "imported_from", "corpus__campaigns"),
)


def campaigns_of(person: Person) -> QuerySet[Campaign]:
    joined, wrote_for = (
        Q(pk__in=rows.values("campaign"))
        for rows in (person.memberships.all(), Guideline.objects.filter(author=person))
    )
    return Campaign.objects.filter(joined | wrote_for).order_by("pk")


def names_of(person: Person) -> set[str]:
    outside = person.memberships.values_list("outside_id", flat=True)
    return {person.username, person.get_full_name(), *outside, *ids_of(person)} - {""}


def ids_of(person: Person) -> set[str]:
    """Their e-mail addresses and Prolific ids, which are never ordinary words."""
    prolific = person.memberships.filter(origin=Member.Origin.PROLIFIC)
    ids = {
        one for row in prolific.values_list("outside_id", "participant__session_id") for one in row
    }
    names = (person.username, *person.memberships.values_list("outside_id", flat=True))
    return set(filter(None, {*ids, person.email, *(name for name in names if "@" in name)}))


def count(person: Person, names: set[str]) -> int:
    return sum(1 for _ in _rewritten(person, names))


def withhold(person: Person, names: set[str]) -> None:
    for row, change in list(_rewritten(person, names)):
        row.update(**change)


def _rewritten(person: Person, names: set[str]) -> Iterator[tuple[QuerySet[Any], dict[str, str]]]:
    pattern = naming.any_of(names)
    for rows, field in _texts(person):
        longest = rows.model._meta.get_field(field).max_length
        for pk, text in rows.exclude(**{field: ""}).values_list("pk", field).distinct():
            if spans := list(naming.telling(text, naming.found(pattern, text))):
                yield (
                    rows.model.objects.filter(pk=pk),
                    {field: naming.without(text, spans)[:longest]},
                )


def _texts(person: Person) -> Iterator[tuple[QuerySet[Any], str]]:
    near = campaigns_of(person)
    for model, field, to_campaign in PROSE:
        yield model.objects.filter(**{f"{to_campaign}__in": near}), field
    # A deleted release's name has to stay reserved.
    yield AuditEntry.objects.filter(campaign__in=near).exclude(action=DELETED), "detail"
    # An entry that is just an account's name is about that account, which may be a namesake's.
    accounts = Person.objects.values("username")
    yield AuditEntry.objects.filter(campaign=None).exclude(detail__in=accounts), "detail"
