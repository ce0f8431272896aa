"""A campaign's documents as a table, in the form that an import reads."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from django.db.models import QuerySet

from annotation.exports.tables import Options, Row, Table
from annotation.models import Campaign
from corpora.formats.references import joined
from corpora.models import Document
from generation.models import Candidate

DOCUMENTS_PER_QUERY = 500
CANDIDATE = {
    "text": str,
    "length": int,
    "score": float,
    "order": [int],
    "tokens": [str],
    "admissible": bool,
    "original_text": str,
}
TEXTS = ("source", "summary", "original_source", "original_summary")


def _without_gold(campaign: Campaign) -> QuerySet[Document]:
    """Leave out gold documents, including those whose gold sets are corrupted copies.

    A gold pair's document stays, since its other pairs need it.
    """
    gold = campaign.tasks.filter(variant=0, pair=0).exclude(gold_use="")
    return campaign.corpus.documents.exclude(pk__in=gold.values("document")).order_by("pk")


def _sentences(campaign: Campaign, options: Options) -> Iterator[Row]:
    own = _without_gold(campaign).filter(is_chat=False)
    remaining = own.values("pk", "external_id", "other_summaries", *TEXTS).iterator()
    while batch := list(islice(remaining, DOCUMENTS_PER_QUERY)):
        tasks = campaign.tasks.filter(variant=0, document__in=[one["pk"] for one in batch])
        judged = Candidate.objects.filter(candidate_set__in=tasks.values("candidate_set"))
        candidates = defaultdict(list)
        for row in judged.order_by("position").values("candidate_set__document", *CANDIDATE):
            candidates[row.pop("candidate_set__document")].append(row)
        for one in batch:
            yield {
                "id": one["external_id"],
                **{name: one[name] for name in TEXTS},
                "candidates": candidates[one["pk"]],
                "simulated": campaign.is_simulated,
                "references": joined(one["summary"], one["other_summaries"]),
            }


def _texts(campaign: Campaign, options: Options) -> Iterator[Row]:
    for document in _without_gold(campaign).filter(is_chat=False).iterator(DOCUMENTS_PER_QUERY):
        yield {
            "id": document.external_id,
            **{name: getattr(document, name) for name in TEXTS},
            "simulated": campaign.is_simulated,
            "references": document.references,
        }


def _chats(campaign: Campaign, options: Options) -> Iterator[Row]:
    own = _without_gold(campaign).filter(is_chat=True)
    for chat in own.prefetch_related("utterances").iterator(DOCUMENTS_PER_QUERY):
        turns = sorted(chat.utterances.all(), key=lambda turn: turn.position)
        translated = [{"speaker": turn.speaker, "text": turn.translation} for turn in turns]
        yield {
            "id": chat.external_id,
            "turns": [{"speaker": turn.speaker, "text": turn.text} for turn in turns],
            "summary": chat.summary,
            "translation": translated if chat.has_translation else [],
            "translated_summary": chat.translated_summary,
            "simulated": campaign.is_simulated,
            "references": chat.references,
        }


SENTENCES = Table(
    {
        "id": str,
        **dict.fromkeys(TEXTS, str),
        "candidates": [CANDIDATE],
        "simulated": bool,
        "references": [str],
    },
    _sentences,
)
# Without candidates, since systems' summaries have a table of their own.
SUMMARISED = Table({n: t for n, t in SENTENCES.columns.items() if n != "candidates"}, _texts)
CHAT_TEXTS = ("turns", "summary", "translation", "translated_summary", "references")
_TURNS = [{"speaker": str, "text": str}]
CHATS = Table(
    {
        "id": str,
        "turns": _TURNS,
        "summary": str,
        "translation": _TURNS,
        "translated_summary": str,
        "simulated": bool,
        "references": [str],
    },
    _chats,
)
