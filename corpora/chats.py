"""Store chats with their turns and existing translations. Stored text never changes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from django.db import transaction

from corpora import documents
from corpora.formats.chats import ChatRecord
from corpora.formats.rows import Problem
from corpora.models import Corpus, Document, Utterance
from corpora.signals import chats_stored
from corpora.slugs import checked_slug

BATCH_SIZE = 2000


@transaction.atomic
def import_chats(slug: str, records: Sequence[ChatRecord]) -> documents.Stored[ChatRecord]:
    """Store new chats, and give stored ones the translation or summary that they lack."""
    corpus, _ = Corpus.objects.get_or_create(slug=checked_slug(slug))
    corpus.lock()
    stored = documents.store(corpus, records)
    has_translations = any(record.translation for record in records)
    known = _stored_translations(corpus) if has_translations else {}
    new = {chat.pk for chat in stored.new}

    to_write, completed = [], []
    for record, chat in stored.matches:
        if differing := _differing_translation(record, chat, known.get(chat.pk)):
            cause = f"the id {chat.external_id!r} is already stored with another {differing}"
            stored.problems.append(Problem(record.place, cause, "the stored one is kept"))
            continue
        gains_translation = bool(record.translation) and not chat.has_translation
        if gains_translation or (record.translated_summary and not chat.translated_summary):
            chat.has_translation |= gains_translation
            chat.translated_summary = chat.translated_summary or record.translated_summary
            completed.append(chat)
        if gains_translation or chat.pk in new:
            to_write.append((record, chat))
        stored.translated += gains_translation

    Document.objects.bulk_update(completed, ["has_translation", "translated_summary"], 500)
    utterances = (turn for record, chat in to_write for turn in _utterances(record, chat))
    while batch := list(islice(utterances, BATCH_SIZE)):
        # The turns of a stored chat are there already, and take only their translation.
        Utterance.objects.bulk_create(
            batch,
            update_conflicts=True,
            unique_fields=["document", "position"],
            update_fields=["translation"],
        )
    if to_write:
        chats_stored.send(None, corpus=corpus)
    return stored


def _stored_translations(corpus: Corpus) -> dict[int, list[str]]:
    turns = Utterance.objects.filter(document__corpus=corpus, document__has_translation=True)
    texts = defaultdict(list)
    for chat_id, text in turns.order_by("position").values_list("document", "translation"):
        texts[chat_id].append(text)
    return texts


def _differing_translation(
    record: ChatRecord, chat: Document, known: list[str] | None
) -> str | None:
    if known and record.translation and known != record.translation:
        return "translation"
    if len({chat.translated_summary, record.translated_summary} - {""}) > 1:
        return "translated summary"
    return None


def _utterances(record: ChatRecord, chat: Document) -> Iterator[Utterance]:
    for position, turn in enumerate(record.turns):
        yield Utterance(
            document_id=chat.pk,
            position=position,
            speaker=turn.speaker,
            text=turn.text,
            translation=record.translation[position] if record.translation else "",
        )
