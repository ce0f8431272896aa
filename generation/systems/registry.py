"""Add, rename and remove a corpus's systems, and rename its imported metrics."""

from django.db import transaction

from corpora.errors import Refusal
from corpora.materials import Material
from corpora.models import Corpus
from generation.models import Metric, System
from generation.models.systems import MAX_NAME_LENGTH
from generation.signals import systems_changed
from generation.systems import discarding

# Every pair of systems gets a significance test, so the cost grows as the square.
MAX_SYSTEMS = 50


def add(corpus: Corpus, name: str, **fields: object) -> System:
    """The caller holds the corpus's lock."""
    check_new(name, count=corpus.systems.count())
    return corpus.systems.create(name=name, **fields)


def check_new(name: str, *, count: int) -> None:
    """For a corpus that has `count` systems."""
    _check_name(name, "system")
    if count >= MAX_SYSTEMS:
        raise Refusal(f"a corpus takes up to {MAX_SYSTEMS} systems, and {name!r} would be one more")


@transaction.atomic
def rename(named: System | Metric, name: str) -> str:
    """Return a message for the user. Ratings and scores refer to ids, so they are kept."""
    noun, name = "system" if isinstance(named, System) else "metric", name.strip()
    _check_name(name, noun)
    named.corpus.lock()
    siblings = type(named).objects.filter(corpus=named.corpus)
    if name != named.name and siblings.filter(name=name).exists():
        raise Refusal(f"another {noun} is named {name!r}")
    if isinstance(named, System):
        System.objects.filter(pk=named.pk, first_name="").update(first_name=named.name)
    if not siblings.filter(pk=named.pk).update(name=name, is_named_after_file=False):
        raise Refusal(f"the {noun} {named.name!r} has been removed")
    return f"The {noun} {named.name} is now named {name}."


@transaction.atomic
def remove(system: System) -> None:
    """Delete it with its summaries and scores, unless people have begun to rate it."""
    system.corpus.lock()
    systems_changed.send(None, corpus=system.corpus, leaving=system)
    discarding.discard_system(system)


def check_direction(direction: str, material: Material) -> None:
    if direction not in ("", System.Direction.E2E) and not material.is_chat:
        raise Refusal(f"the direction {direction} is for Hinglish chats, not {material.plural}")


def is_name(name: str) -> bool:
    return 0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()


def _check_name(name: str, noun: str) -> None:
    if not is_name(name):
        raise Refusal(
            f"a {noun}'s name is 1 to {MAX_NAME_LENGTH} printable characters, not {name!r:.120}"
        )
