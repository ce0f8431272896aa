"""Make a draft campaign from an uploaded file."""

from dataclasses import dataclass
from itertools import count
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from annotation import access, campaigns
from annotation.models import Campaign, Person
from annotation.setup import uploads
from annotation.setup.generators import Generator
from corpora.errors import Refusal
from corpora.models import Corpus
from corpora.slugs import MAX_SLUG_LENGTH
from generation import runs, selecting
from generation.importing import import_records
from generation.ml.selectors.files import Selector


@dataclass(frozen=True)
class Plan:
    key: UUID  # the same when a form is sent again
    title: str
    kind: str
    overlap: int | None = None
    generator: Generator | None = None  # otherwise the candidates that are there
    selector: Selector | None = None


def made_with(key: UUID, person: Person) -> Campaign | None:
    member = access.memberships(person).filter(campaign__creation_key=key).first()
    return member.campaign if member else None


@transaction.atomic
def from_file(contents: uploads.Contents, plan: Plan, *, by: Person) -> Campaign:
    """The plan's key is the upload's id. The campaign gets a corpus of its own."""
    # The second of two submits waits here, and then finds the campaign of the first.
    Person.objects.select_for_update(no_key=True).get(pk=by.pk)
    if made := made_with(plan.key, by):
        return made
    if contents.error:
        raise Refusal(f"the file cannot be used: {contents.error}")
    uploads.discard(by.uploads.filter(pk=plan.key))
    corpus = _new_corpus(plan.title)
    imported = import_records(corpus.slug, contents.records, file_name=contents.file.path.name)
    if imported.run:
        selecting.configure(imported.run, selector=plan.selector)
    run = runs.start(corpus, **vars(plan.generator))[0] if plan.generator else None
    return campaigns.create(
        corpus.slug,
        kind=plan.kind,
        corpus=corpus,
        overlap=plan.overlap,
        run=run,
        state=Campaign.State.DRAFT,
        title=plan.title,
        by=by,
        creation_key=plan.key,
    )


def _new_corpus(title: str) -> Corpus:
    while True:
        try:
            with transaction.atomic():
                return Corpus.objects.create(slug=_free_slug(title))
        except IntegrityError:  # someone else took it just now, and their corpus is theirs
            continue


def _free_slug(title: str) -> str:
    stem = slugify(title)[: MAX_SLUG_LENGTH - 8].strip("-") or "campaign"
    taken = {
        slug
        for model in (Campaign, Corpus)
        for slug in model.objects.filter(slug__startswith=stem).values_list("slug", flat=True)
    }
    return next(s for n in count(1) if (s := f"{stem}-{n}" if n > 1 else stem) not in taken)
