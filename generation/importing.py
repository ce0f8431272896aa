"""Store what a file held, for the import command and for the pages alike."""

from collections.abc import Sequence

from django.db import transaction
from django.template.defaultfilters import pluralize

from corpora.chats import import_chats
from corpora.formats.chats import ChatRecord
from corpora.formats.outputs import OutputRecord
from corpora.formats.sources import SourceRecord
from corpora.models import Corpus
from generation.overgeneration.candidates import Imported, import_sources
from generation.signals import systems_changed
from generation.systems import scoring
from generation.systems.importing import import_summaries


@transaction.atomic
def import_records(
    slug: str, records: Sequence[SourceRecord | ChatRecord], *, file_name: str
) -> Imported:
    """The records are all sentences or all chats. The corpus is created if it is new."""
    if chats := [record for record in records if isinstance(record, ChatRecord)]:
        stored = import_chats(slug, chats)
        corpus = Corpus.objects.get(slug=slug)
        scoring.forget(stored.given_a_summary)
        summaries = [
            OutputRecord(record.place, chat.external_id, one.system, one.text, [])
            for record, chat in stored.matches
            for one in record.candidates
        ]
        added = import_summaries(corpus, summaries, file_name=file_name) if summaries else None
        stored.problems += added.problems if added else []
        if stored.given_a_summary or stored.translated:
            scoring.catch_up(corpus)
            systems_changed.send(None, corpus=corpus)
        return Imported(corpus, stored, None, summaries=str(added or ""))
    sentences = [record for record in records if isinstance(record, SourceRecord)]
    return import_sources(slug, sentences, file_name=file_name)


def describe(imported: Imported) -> str:
    stored = imported.documents
    counts = f"added, {len(stored.matches) - stored.added:,} there already"
    if given := len(stored.given_a_summary):
        counts += f" ({given:,} with new references)"
    if any(document.is_chat for _, document in stored.matches):
        translations = _counted(stored.translated, "translation")
        done = f"{_counted(stored.added, 'chat')} {counts}, {translations} added."
        return f"{done} {imported.summaries}".rstrip()
    sets = _counted(imported.run.sets.count() if imported.run else 0, "candidate set")
    completed = f", {imported.completed:,} completed" if imported.completed else ""
    return f"{_counted(stored.added, 'document')} {counts}, {sets} added{completed}."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"
