"""A release of translated chats, with the language of every token."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from annotation.exports.tables import Options, Row, Table
from annotation.kinds.translation import current_texts, exports, release_statistics
from annotation.kinds.translation.analysis import tagging
from annotation.models import Campaign, TranslationSetup
from annotation.models.translations import InitialText
from annotation.releases.privacy import Redactor, public_model
from annotation.releases.publication import Part, Publication
from corpora.formats.turns import dialogue_text
from generation.models.candidates import without_path

TOKEN = {"text": str, "start": int, "end": int, "language": str, "entity": str, "corrected": bool}
TURN_COLUMNS = {
    **{"id": str, "document": str, "turn": int, "speaker": str, "source": str, "text": str},
    **{"tokens": [TOKEN], "tagger": str, "entities": str, "simulated": bool},
}
TYPED = ("translation", "translated_summary")
PLACE = "the translations"
SETTINGS = ("tagger", "uses_ner", "trial_size", "review_share", "twice_share")


def _tables(campaign: Campaign, redactor: Redactor) -> Mapping[str, Any]:
    table = exports.TABLES["translations"]
    assert isinstance(table, Table)

    def translations(campaign: Campaign, options: Options) -> Iterator[Row]:
        models = {without_path(model): public_model(model) for model, _ in _draft_models(campaign)}
        for row in table.rows(campaign, options):
            chat, turns, summary = (str(row[name]) for name in ("document", *TYPED))
            if redactor.is_copy(chat, turns):
                lines = (line.partition(":") for line in turns.split("\n"))
                turns = "\n".join(f"{speaker}:{_masked(text)}" for speaker, _, text in lines)
            summary = _masked(summary) if redactor.is_copy(chat, summary) else summary
            yield {
                **row,
                "translation": redactor.typed(turns, PLACE),
                "translated_summary": redactor.typed(summary, PLACE),
                "draft_model": models.get(str(row["draft_model"])),
            }

    return {
        **exports.TABLES,
        "translations": Table(table.columns, translations),
        "turns": Table(TURN_COLUMNS, partial(_turn_rows, redactor)),
    }


def _turn_rows(redactor: Redactor, campaign: Campaign, options: Options) -> Iterator[Row]:
    setup, seen = TranslationSetup.objects.get(campaign=campaign), Counter[str]()
    for chunk in exports.in_chunks(campaign, options):
        for tagged in tagging.read(chunk, setup):
            about = exports.identity(tagged.current, options, seen)
            turns = dialogue_text((box.speaker, box.text) for box in tagged.current.turns)
            copied = [redactor.is_copy(about["document"], turns)] * len(tagged.current.turns)
            copied.append(redactor.is_copy(about["document"], tagged.current.summary.text))
            for at, box in enumerate(tagged.current.boxes):
                text = redactor.typed(_masked(box.text) if copied[at] else box.text, PLACE)
                tokens = [
                    vars(token)
                    | {"text": text[token.start : token.end]}
                    | {"corrected": index in tagged.corrections[at]}
                    for index, token in enumerate(tagged.tokens[at])
                ]
                yield {
                    **{"id": about["id"], "document": about["document"]},
                    "turn": at + 1 if at < len(tagged.current.turns) else None,
                    **{"speaker": box.speaker, "source": box.source, "text": text},
                    **{"tokens": tokens, "tagger": tagged.tagger},
                    "entities": "ner" if tagged.used_ner else "speakers",
                    "simulated": campaign.is_simulated,
                }


def _masked(text: str) -> str:
    """It keeps its length, so that tokens keep their places and their languages."""
    return re.sub(r"[^\W_]", "x", text)


def _draft_models(campaign: Campaign) -> list[tuple[str, str]]:
    released = current_texts.counted(campaign, include_unreviewed=False)
    drafts = InitialText.objects.filter(assignment__translation__in=released).exclude(
        machine_translation=None
    )
    return sorted(
        drafts.values_list("machine_translation__model", "machine_translation__revision").distinct()
    )


def _settings(campaign: Campaign) -> dict[str, Any]:
    setup = TranslationSetup.objects.get(campaign=campaign)
    return {
        "translation": {name: getattr(setup, name) for name in SETTINGS},
        "machine_drafts": [
            {"model": public_model(model), "revision": revision}
            for model, revision in _draft_models(campaign)
        ],
    }


PUBLICATION = Publication(
    title="Code-mixed translations of chats",
    purpose="English chats and their summaries were translated turn by turn into Hinglish, which "
    "is Hindi mixed with English. A tagger gave each token its language, and `corrected` marks "
    "the tags that a reviewer changed. Work that was sent back, or that waited for review, is "
    "left out.",
    task="translation",
    parts={
        "translations": Part(
            "A row for each translation of a chat, with its translator and timing.",
            "document",
            # A model's draft may copy its English word for word.
            ("dialogue", "summary", "draft_translation", "draft_summary", "references"),
        ),
        "turns": Part(
            "The same turn by turn, with tagged tokens. The row without a `turn` is the summary.",
            "document",
            ("source",),
        ),
        "documents": Part(
            "The chats as they were imported.",
            "id",
            ("turns", "summary", "translation", "translated_summary", "references"),
        ),
    },
    raw="translations",
    tables=_tables,
    settings=_settings,
    discrepancies=release_statistics.discrepancies,
    statistics=release_statistics.statistics,
)
