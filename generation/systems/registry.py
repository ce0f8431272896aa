"""Add and remove a corpus's systems."""

from django.db import transaction

from corpora.errors import Refusal
from corpora.models import Corpus
from generation.models import System
from generation.models.systems import MAX_NAME_LENGTH
from generation.signals import systems_changed

# Every pair of them is tested.
MAX_SYSTEMS = 50


def add(corpus: Corpus, name: str, **fields: object) -> System:
    """The caller holds the corpus's lock."""
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise Refusal(
            f"a system's name is 1 to {MAX_NAME_LENGTH} printable characters, not {name!r:.120}"
        )
    if corpus.systems.count() >= MAX_SYSTEMS:
        raise Refusal(f"a corpus takes up to {MAX_SYSTEMS} systems, and {name!r} would be one more")
    return corpus.systems.create(name=name, **fields)


@transaction.atomic
def remove(system: System) -> None:
    """With its summaries and their scores. One that people have begun to rate is refused."""
    system.corpus.lock()
    systems_changed.send(None, corpus=system.corpus, leaving=system)
    System.objects.filter(pk=system.pk).delete()
