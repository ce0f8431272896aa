"""A campaign's guidelines. A change adds a version, and each answer records the one in force."""

from collections.abc import Iterator
from importlib.resources import files

from django.db import transaction
from django.db.models import Count

from annotation import audit
from annotation.errors import Conflict
from annotation.exports.tables import Options, Row, Table
from annotation.models import Campaign, Guideline, Person, Revision
from annotation.setup import markup
from corpora.errors import Refusal
from corpora.materials import Material


def default(kind: str, material: Material | None = None) -> str:
    """A kind may have a text for one material, such as guidelines-article.md."""
    folder = files("annotation") / "kinds" / kind
    own = folder / f"guidelines-{material}.md"
    path = own if own.is_file() else folder / "guidelines.md"
    return path.read_text(encoding="utf-8").strip()


def numbered(campaign: Campaign, number: int) -> Guideline:
    """Before version 1 come the kind's default guidelines, which are not stored."""
    stored = campaign.guidelines.select_related("author").filter(number=number).first()
    return stored or Guideline(
        campaign=campaign, number=0, text=default(campaign.kind, campaign.material)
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
    locked = Campaign.objects.select_for_update(no_key=True)
    campaign.guideline_version = locked.get(pk=campaign.pk).guideline_version
    if text == current(campaign).text:
        return False
    if based_on not in (None, campaign.guideline_version):
        raise Conflict(f"version {campaign.guideline_version} was saved while you were editing")
    add_version(campaign, text, by=by)
    detail = f"Version {campaign.guideline_version}"
    audit.record("Changed the guidelines", by=by, campaign=campaign, detail=detail)
    return True


def add_version(campaign: Campaign, text: str, *, by: Person | None) -> None:
    campaign.guideline_version += 1
    campaign.save(update_fields=["guideline_version"])
    campaign.guidelines.create(number=campaign.guideline_version, text=text, author=by)


def history(campaign: Campaign) -> list[tuple[Guideline, int]]:
    """Each version, newest first, with the answers and corrections to study tasks made under it."""
    given = Revision.objects.filter(assignment__member__campaign=campaign, assignment__gold_use="")
    answers = dict(given.values_list("guideline_version").annotate(Count("pk")))
    versions = campaign.guidelines.select_related("author").order_by("-number")
    return [(version, answers.get(version.number, 0)) for version in versions]


def _rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    for version, answers in reversed(history(campaign)):
        yield {
            "version": version.number,
            "created_at": version.created_at.isoformat(timespec="seconds"),
            "answers": answers,
            "text": version.text,
        }


TABLE = Table({"version": int, "created_at": str, "answers": int, "text": str}, _rows)
