"""A campaign's guidelines. A change adds a version, and each answer records the one in force."""

import json
from collections.abc import Iterator
from typing import cast

from django.db import transaction
from django.db.models import Count

from annotation import audit, sql
from annotation.errors import Conflict
from annotation.exports.tables import Options, Row, Table
from annotation.models import Campaign, Guideline, Person, Revision
from annotation.questions.definitions import definition_of
from annotation.setup import default_guidelines, markup
from corpora.errors import Refusal

NUMBERED = """
    SELECT {columns} FROM annotation_guideline AS guideline
    WHERE campaign_id = %(campaign)s AND number = CAST(%(number)s AS bigint)"""


def numbered(campaign: Campaign, number: int) -> Guideline:
    """Before version 1 come the kind's default guidelines, which are not stored."""
    if stored := sql.first(NUMBERED, Guideline, campaign=campaign.pk, number=number):
        return cast(Guideline, stored[0])
    return Guideline(
        campaign=campaign, number=0, text=default_guidelines.of(campaign), is_default=True
    )


def current(campaign: Campaign) -> Guideline:
    return numbered(campaign, campaign.guideline_version)


@transaction.atomic
def revise(
    campaign: Campaign, text: str, *, by: Person | None = None, based_on: int | None = None
) -> bool:
    """Put a text in force, and say whether it was new. `based_on` is the version edited."""
    text = markup.checked(text)
    if not text:
        raise Refusal("the guidelines cannot be empty")
    campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True))
    if text == (in_force := current(campaign).text):
        return False
    # A version that changed only the questions is no conflict.
    same = campaign.guidelines.filter(text=in_force).values_list("number", flat=True)
    if based_on not in (None, campaign.guideline_version, *same):
        raise Conflict(f"version {campaign.guideline_version} was saved while you were editing")
    add_version(campaign, text, by=by)
    detail = f"Version {campaign.guideline_version}"
    audit.record("Changed the guidelines", by=by, campaign=campaign, detail=detail)
    return True


def add_version(
    campaign: Campaign, text: str, *, by: Person | None, is_default: bool = False
) -> None:
    campaign.guideline_version += 1
    campaign.save(update_fields=["guideline_version"])
    campaign.guidelines.create(
        number=campaign.guideline_version,
        text=text,
        is_default=is_default,
        stored_questions=campaign.stored_questions,
        hides_source=campaign.hides_source,
        author=by,
    )


def history(campaign: Campaign) -> list[tuple[Guideline, int]]:
    """Each version, newest first, with the answers and corrections to study tasks made under it."""
    given = Revision.objects.filter(assignment__member__campaign=campaign, assignment__gold_use="")
    answers = dict(given.values_list("guideline_version").annotate(Count("pk")))
    versions = campaign.guidelines.select_related("author").order_by("-number")
    return [(version, answers.get(version.number, 0)) for version in versions]


def _rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    for version, answers in reversed(history(campaign)):
        row: Row = {
            "version": version.number,
            "created_at": version.created_at.isoformat(timespec="seconds"),
            "answers": answers,
            "text": version.text,
        }
        asked = json.dumps(list(map(definition_of, version.questions)), ensure_ascii=False)
        yield {**row, "questions": asked} if campaign.questions else row


TABLE = Table({"version": int, "created_at": str, "answers": int, "text": str}, _rows)
WITH_QUESTIONS = Table({**TABLE.columns, "questions": str}, _rows)
