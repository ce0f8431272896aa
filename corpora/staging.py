"""Store an import in short transactions, and yet all or nothing to every reader.

An import is first matched to what is stored, with no transaction and no write. Its new rows are
then staged under a hidden corpus, which no reader reaches. One last transaction checks that the
match still holds, and publishes the rows by giving them their real owner.
"""

import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, Self

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet

from corpora import batches
from corpora.errors import Refusal
from corpora.models import Corpus
from corpora.slugs import checked_slug

UNSAVED = 0  # the id of a corpus or campaign that an import will create, so queries find nothing


class Stale(Refusal):
    """What the rows were matched to has changed, so they must be matched again."""

    def __init__(self) -> None:
        super().__init__("other imports or changes kept coming between; import it again")


def target(slug: str) -> Corpus:
    """The corpus as it is now, or an unsaved one. Read it before anything that it holds."""
    return Corpus.objects.filter(slug=checked_slug(slug)).first() or Corpus(pk=UNSAVED, slug=slug)


@dataclass
class Staging:
    target: Corpus
    hidden: Corpus
    atomic: batches.Transaction = transaction.atomic

    @classmethod
    def begin(cls, target: Corpus) -> Self:
        """A corpus has one staging at a time, so no other import is published until it ends."""
        slug = f"~{secrets.token_hex(8)}"  # which nobody can choose
        try:
            with transaction.atomic():
                hidden = Corpus.objects.create(
                    slug=slug, is_staging=True, stages_for_id=target.pk or None
                )
                # Checked now as well, or staging could overwrite another import's translations.
                own = Corpus.objects.filter(pk=target.pk)
                if own.exclude(import_count=target.import_count).exists():
                    raise Stale
        except IntegrityError as error:
            raise Stale from error
        return cls(target, hidden)

    def batch(self) -> AbstractContextManager[None]:
        return batches.short_transaction(self.atomic)

    def lock(self) -> None:
        """Begin to publish. A new target is the hidden corpus itself, so its rows need not move."""
        target = self.target
        own = Corpus.with_staging.filter(pk=target.pk or self.hidden.pk)
        shown = {} if target.pk else {"slug": target.slug, "is_staging": False}
        try:
            with transaction.atomic():
                as_matched = own.filter(import_count=target.import_count)
                if not as_matched.update(import_count=F("import_count") + 1, **shown):
                    raise Stale
        except IntegrityError as error:  # its slug was taken meanwhile
            raise Stale from error
        target.pk = target.pk or self.hidden.pk
        target.refresh_from_db()

    def publish(self, rows: QuerySet[Any]) -> None:
        """Give the target those of the rows that the hidden corpus has."""
        if self.hidden.pk != self.target.pk:
            rows.filter(corpus=self.hidden).update(corpus=self.target)

    def end(self) -> None:
        """Once it holds nothing."""
        Corpus.with_staging.filter(pk=self.hidden.pk, is_staging=True).delete()


class Part(Protocol):
    """The matched rows of one sort."""

    @property
    def rows(self) -> float:
        """How many it stages, by the weights of `batches.py`."""

    def stage(self, staging: Staging) -> None: ...


@contextmanager
def at_once(slug: str) -> Iterator[Staging]:
    """For a few rows that Panch itself brings: match, stage and publish in one transaction."""
    with transaction.atomic():
        corpus, _ = Corpus.objects.get_or_create(slug=checked_slug(slug))
        corpus.lock()
        staging = Staging.begin(target(slug))
        staging.lock()
        yield staging
        staging.end()
