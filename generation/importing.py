"""Store what a file held, for the import command and for the pages alike."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.template.defaultfilters import pluralize

from corpora.chats import import_chats
from corpora.errors import Refusal
from corpora.formats.chats import ChatRecord
from corpora.formats.outputs import OutputRecord
from corpora.formats.sources import SourceRecord
from corpora.models import Corpus
from corpora.slugs import checked_slug
from generation.overgeneration.candidates import Imported, import_sources
from generation.signals import systems_changed
from generation.systems import scoring
from generation.systems.importing import import_summaries


@transaction.atomic
def import_records(
    slug: str, records: Sequence[SourceRecord | ChatRecord], *, file_name: str
) -> Imported:
    """The records are all chats, or none is. The corpus is created if it is new."""
    corpus, _ = Corpus.objects.get_or_create(slug=checked_slug(slug))
    corpus.lock()
    _check_one_material(corpus, records)
    if chats := [record for record in records if isinstance(record, ChatRecord)]:
        imported = Imported(corpus, import_chats(slug, chats), None)
    else:
        texts = [record for record in records if isinstance(record, SourceRecord)]
        imported = import_sources(slug, texts, file_name=file_name)
    stored = imported.documents
    scoring.forget(stored.given_a_summary)
    summaries = [
        OutputRecord(record.place, document.external_id, one.system, one.text, [])
        for record, document in stored.matches
        for one in record.outputs
    ]
    added = import_summaries(corpus, summaries, file_name=file_name) if summaries else None
    stored.problems += added.problems if added else []
    if stored.given_a_summary or stored.translated:
        scoring.catch_up(corpus)
        systems_changed.send(None, corpus=corpus)
    return replace(imported, summaries=str(added or ""))


def _check_one_material(corpus: Corpus, records: Sequence[SourceRecord | ChatRecord]) -> None:
    """Systems summarise a corpus's chats if it has any, and must not turn to other documents."""
    held = corpus.material()
    if held.is_chat and any(isinstance(one, SourceRecord) and one.outputs for one in records):
        raise Refusal(
            f"the systems of the corpus {corpus.slug!r} summarise its chats, "
            "so other texts with summaries need another corpus"
        )
    has_chats = any(isinstance(one, ChatRecord) for one in records)
    if has_chats and not held.is_chat and corpus.systems.exists():
        raise Refusal(
            f"the systems of the corpus {corpus.slug!r} summarise its {held.plural}, "
            "so chats need another corpus"
        )


def describe(imported: Imported) -> str:
    stored = imported.documents
    counts = f"added, {len(stored.matches) - stored.added:,} there already"
    if given := len(stored.given_a_summary):
        counts += f" ({given:,} with new references)"
    if any(document.is_chat for _, document in stored.matches):
        translations = _counted(stored.translated, "translation")
        done = f"{_counted(stored.added, 'chat')} {counts}, {translations} added."
        return f"{done} {imported.summaries}".rstrip()
    if imported.summaries and not imported.run:
        return (
            f"{_counted(stored.added, imported.corpus.material())} {counts}. {imported.summaries}"
        )
    sets = _counted(imported.run.sets.count() if imported.run else 0, "candidate set")
    completed = f", {imported.completed:,} completed" if imported.completed else ""
    done = f"{_counted(stored.added, 'document')} {counts}, {sets} added{completed}."
    return f"{done} {imported.summaries}".rstrip()


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"
