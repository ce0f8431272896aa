"""A translated corpus as a parallel table, as tagged tokens, and as line-aligned files."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from annotation.corrections import exports as corrected
from annotation.exports import documents, flags
from annotation.exports.tables import Folder, Options, Row, Table, Text
from annotation.kinds.translation import current_texts, imported
from annotation.kinds.translation.analysis import tagging
from annotation.kinds.translation.current_texts import CurrentText
from annotation.kinds.translation.machine_translation.changes import Change
from annotation.kinds.translation.versions import one_line
from annotation.models import Assignment, Campaign, Revision, TranslationSetup
from annotation.models.translations import InitialText
from annotation.setup import guidelines
from annotation.stats import splits
from corpora.codemix.export_columns import of_language
from corpora.formats.lines import TURN_SEPARATOR
from corpora.formats.turns import dialogue_text

DIRECTIONS = ("e2e", "h2e", "h2h")
MACHINE_TRANSLATION_COLUMNS = {
    **dict.fromkeys(("draft_group", "draft_model", "draft_revision"), str),
    **dict.fromkeys(("draft_translation", "draft_summary"), str),
    **{"draft_change": float, "draft_change_by_box": str, "draft_unchanged_share": float},
}
PLACES = 4


def _in_chunks(campaign: Campaign, options: Options) -> Iterator[list[CurrentText]]:
    chosen = current_texts.counted(campaign, include_unreviewed=options.include_unreviewed)
    return current_texts.in_chunks(chosen)


def _identity(current: CurrentText, options: Options, seen: Counter[str]) -> dict[str, str]:
    """Readers refuse a repeated id, so a chat's second translation is ID#2."""
    chat = current.translation.task.document.external_id
    seen[chat] += 1
    return {
        "id": chat if seen[chat] == 1 else f"{chat}#{seen[chat]}",
        "document": chat,
        "split": splits.split_of(chat, seed=options.seed, shares=options.shares),
    }


def _rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    names, seen = options.names(campaign), Counter[str]()
    for chunk in _in_chunks(campaign, options):
        firsts = Revision.objects.filter(
            assignment__translation__in=[current.translation for current in chunk], number=1
        )
        guideline = dict(firsts.values_list("assignment", "guideline_version"))
        for current in chunk:
            yield {
                **_identity(current, options, seen),
                "dialogue": dialogue_text((box.speaker, box.source) for box in current.turns),
                "summary": current.summary.source,
                "translation": dialogue_text((box.speaker, box.text) for box in current.turns),
                "translated_summary": current.summary.text,
                "translator": names.get(current.translator_id or 0),
                "status": current.translation.status,
                "version": current.translation.version_number,
                "suggestions_used": sum(box.is_suggested for box in current.boxes),
                "simulated": campaign.is_simulated,
                **_machine_translation(current),
                **_timing(current.translation.assignment),
                "guideline_version": guideline.get(current.translation.assignment_id or 0),
                "references": current.references,
                **of_language(campaign.language),
            }


def _timing(work: Assignment | None) -> Row:
    """Of the first submit."""
    if not (work and work.submitted_at):
        return {"seconds": None, "submitted_at": None}
    seconds = (work.reading_seconds or 0) + (work.answering_seconds or 0)
    at = work.submitted_at.isoformat(timespec="seconds")
    return {"seconds": round(seconds, 2), "submitted_at": at}


def _machine_translation(current: CurrentText) -> Row:
    initial = current.initial_text
    group = initial.group if initial else InitialText.Group.FREE.value
    row: dict[str, object] = dict.fromkeys(MACHINE_TRANSLATION_COLUMNS)
    row["draft_group"] = group if current.translator_id else None
    if not (initial and (machine := initial.machine_translation)):
        return row
    *turns, summary = machine.texts
    speakers, change = (box.speaker for box in current.turns), Change(initial.edits)
    return row | {
        "draft_model": machine.model_name,
        "draft_revision": machine.revision,
        "draft_translation": dialogue_text(zip(speakers, turns, strict=True)),
        "draft_summary": summary,
        "draft_change": round(change.distance or 0.0, PLACES),
        "draft_change_by_box": " ".join(f"{box or 0:.{PLACES}f}" for box in change.by_box),
        "draft_unchanged_share": round(change.unchanged_share or 0.0, PLACES),
    }


def tagged_translations(
    campaign: Campaign, options: Options
) -> Iterator[tuple[dict[str, str], tagging.Tagged]]:
    """Each translation's ids and how it was tagged, with its tags."""
    setup, seen = TranslationSetup.objects.get(campaign=campaign), Counter[str]()
    for chunk in _in_chunks(campaign, options):
        for tagged in tagging.read(chunk, setup):
            how = {"tagger": tagged.tagger, "entities": "ner" if tagged.used_ner else "speakers"}
            yield _identity(tagged.current, options, seen) | how, tagged


def _conll(campaign: Campaign, options: Options) -> Iterator[str]:
    simulated = "true" if campaign.is_simulated else ""
    has_corrections = campaign.source_versions.exists()
    for about, tagged in tagged_translations(campaign, options):
        del about["document"]
        if has_corrections:
            about[corrected.COLUMN] = str(tagged.current.translation.version_seen)
        yield from _conll_blocks(
            tagged, about | {"simulated": simulated} | of_language(campaign.language)
        )


def _conll_blocks(tagged: tagging.Tagged, about: dict[str, str]) -> Iterator[str]:
    for at, box in enumerate(tagged.current.boxes):
        if not tagged.tokens[at]:
            continue
        turn = "summary" if at == len(tagged.current.turns) else str(at + 1)
        comments = about | {"turn": turn, "speaker": box.speaker, "text": box.text}
        lines = [f"# {name} = {one_line(value)}" for name, value in comments.items() if value]
        for index, token in enumerate(tagged.tokens[at]):
            origin = "corrected" if index in tagged.corrections[at] else "_"
            # Numbered, so that a hashtag does not begin a line and pass for a comment.
            cells = (str(index + 1), token.text, token.language, token.entity or "_", origin)
            lines.append("\t".join(cells))
        yield "\n".join(lines) + "\n\n"


def _aligned(campaign: Campaign, options: Options) -> dict[str, str]:
    every = product(DIRECTIONS, splits.NAMES, ("source", "target"))
    files: dict[str, list[str]] = {f"{way}/{split}.{side}": [] for way, split, side in every}
    table = corrected.extended(campaign, {"translations": TRANSLATIONS})["translations"]
    for row in table.rows(campaign, options):
        english, mixed = (
            TURN_SEPARATOR.join(str(row[column]).split("\n"))
            for column in ("dialogue", "translation")
        )
        examples = {
            "h2e": (mixed, str(row["summary"])),
            "h2h": (mixed, str(row["translated_summary"])),
        }
        if row["id"] == row["document"]:  # the English is the same for both translations
            examples["e2e"] = (english, str(row["summary"]))
        for way, (source, target) in examples.items():
            if target:
                files[f"{way}/{row['split']}.source"].append(one_line(source))
                files[f"{way}/{row['split']}.target"].append(one_line(target))
                if way != "e2e" and (seen := row.get(corrected.COLUMN)):
                    files.setdefault(f"{way}/{row['split']}.version", []).append(str(seen))
    return {path: "".join(f"{line}\n" for line in lines) for path, lines in files.items()}


def _documents(campaign: Campaign, options: Options) -> Iterator[Row]:
    foreign = imported.foreign_ids(campaign)
    untranslated: Row = {"translation": [], "translated_summary": ""}
    for row in documents.CHATS.rows(campaign, options):
        yield {**row, **untranslated} if row["id"] in foreign else row


TRANSLATIONS = Table(
    columns={
        **dict.fromkeys(("id", "document", "split", "dialogue", "summary"), str),
        **dict.fromkeys(("translation", "translated_summary", "translator", "status"), str),
        **{"version": int, "suggestions_used": int, "simulated": bool},
        **MACHINE_TRANSLATION_COLUMNS,
        **{"seconds": float, "submitted_at": str, "guideline_version": int},
        "references": [str],
    },
    rows=_rows,
)


def tables(campaign: Campaign) -> dict[str, Table | Text | Folder]:
    columns = {**TRANSLATIONS.columns, **dict.fromkeys(of_language(campaign.language), str)}
    return {
        "translations": replace(TRANSLATIONS, columns=columns),
        "tags": Text(formats=("conll",), write=_conll),
        "aligned": Folder(write=_aligned),
        "documents": replace(documents.CHATS, rows=_documents),
        "guidelines": guidelines.TABLE,
        "flags": flags.TABLE,
    }
