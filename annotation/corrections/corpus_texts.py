"""A corpus's documents as one campaign has them, for whatever reads them without their tasks."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.db.models import QuerySet, prefetch_related_objects

from annotation.models import Campaign, SourceVersion
from corpora.formats.references import joined
from corpora.formats.turns import dialogue_text
from corpora.models import Document

DOCUMENTS_PER_QUERY = 500


@dataclass
class Corrected:
    pk: int
    id: str
    source: str
    summary: str
    other_summaries: list[str]
    original_source: str
    original_summary: str
    turns: list[tuple[str, str]]
    translation: list[str] | None
    translated_summary: str

    @property
    def references(self) -> list[str]:
        return joined(self.summary, self.other_summaries)


def of(campaign: Campaign, documents: QuerySet[Document]) -> Iterator[Corrected]:
    """In their order, with the campaign's corrections, and without those that it withdrew."""
    versions = defaultdict(list)
    for version in campaign.source_versions.order_by("number"):
        versions[version.document_id].append(version)
    remaining = documents.exclude(pk__in=campaign.withdrawn).iterator(DOCUMENTS_PER_QUERY)
    while batch := list(islice(remaining, DOCUMENTS_PER_QUERY)):
        prefetch_related_objects([one for one in batch if one.is_chat], "utterances")
        for document in batch:
            text = _as_imported(document)
            for version in versions.get(document.pk, ()):
                _apply(version, text)
            yield text


def _as_imported(document: Document) -> Corrected:
    stored = document.utterances.all() if document.is_chat else []
    turns = sorted(stored, key=lambda turn: turn.position)
    return Corrected(
        pk=document.pk,
        id=document.external_id,
        source=document.source,
        summary=document.summary,
        other_summaries=document.other_summaries,
        original_source=document.original_source,
        original_summary=document.original_summary,
        turns=[(turn.speaker, turn.text) for turn in turns],
        translation=[turn.translation for turn in turns] if document.has_translation else None,
        translated_summary=document.translated_summary,
    )


def _apply(version: SourceVersion, text: Corrected) -> None:
    fits = len(version.turns) == len(text.turns)
    if version.is_translation:
        if fits:
            pairs = list(zip(version.turns, text.turns, strict=True))
            text.translation = [translated for (_, translated), _ in pairs]
            text.turns = [(speaker, english) for (speaker, _), (_, english) in pairs]
            text.source = dialogue_text(text.turns)
        return
    if version.is_redone or not fits:  # an imported translation is of the old text
        text.translation, text.translated_summary = None, ""
    if version.source != text.source:
        text.source, text.original_source = version.source, ""
    text.turns = [(speaker, line) for speaker, line in version.turns]
    if version.summary not in (None, text.summary):
        text.summary, text.original_summary = version.summary or "", ""
