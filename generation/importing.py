"""Store what a file held, for the import command and for the pages alike."""

from collections.abc import Sequence

from django.db import transaction

from corpora.chats import import_chats
from corpora.formats.chats import ChatRecord
from corpora.formats.sources import SourceRecord
from corpora.models import Corpus
from generation.candidates import Imported, import_sources


@transaction.atomic
def import_records(
    slug: str, records: Sequence[SourceRecord | ChatRecord], *, file_name: str
) -> Imported:
    """The records are all sentences or all chats. The corpus is created if it is new."""
    if chats := [record for record in records if isinstance(record, ChatRecord)]:
        stored = import_chats(slug, chats)
        return Imported(Corpus.objects.get(slug=slug), stored, None)
    sentences = [record for record in records if isinstance(record, SourceRecord)]
    return import_sources(slug, sentences, file_name=file_name)


def describe(imported: Imported) -> str:
    stored = imported.documents
    counts = f"added, {len(stored.matches) - stored.added:,} there already"
    if any(document.is_chat for _, document in stored.matches):
        return f"{stored.added:,} chats {counts}, {stored.translated:,} translations added."
    sets = imported.run.sets.count() if imported.run else 0
    completed = f", {imported.completed:,} completed" if imported.completed else ""
    return f"{stored.added:,} documents {counts}, {sets:,} candidate sets added{completed}."
