"""Write a campaign's release into a folder."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from django.utils.text import get_text_list

from annotation.exports.snapshots import snapshot
from annotation.exports.tables import Options, Row, Table
from annotation.models import Campaign
from annotation.releases import card, facts, statistics, verifying
from annotation.releases.choices import Choices
from annotation.releases.copies import Copies
from annotation.releases.folder import CARD, FACTS, STATISTICS, SUMS, Facts, Folder, table_path
from annotation.releases.privacy import Redactor
from annotation.releases.publication import Part, publication_of
from annotation.stats.splits import split_of
from corpora.errors import Refusal
from corpora.formats.turns import dialogue_text
from corpora.formats.writing import PARQUET_GROUP_ROWS, ParquetWriter


def write(campaign: Campaign, name: str, choices: Choices, folder: Path) -> list[str]:
    """Returns the notes that the lead should read before publishing it."""
    with snapshot():
        notes = _write_records(Campaign.objects.get(pk=campaign.pk), name, choices, folder)
    release = Folder(folder)
    # A self-check, which works because the exports and the verifier compute these separately.
    if wrong := list(verifying.discrepancies(release)):
        raise Refusal(f"its tables disagree, which is a fault in Panch: {wrong[0]}")
    tables = statistics.tables(release)
    _write_json(folder / STATISTICS, statistics.as_json(tables))
    _write_text(folder / CARD, card.write(release, tables))
    _write_text(folder / SUMS, "".join(f"{release.sha256(one)}  {one}\n" for one in release.paths))
    return notes


def _write_records(campaign: Campaign, name: str, choices: Choices, folder: Path) -> list[str]:
    publication = publication_of(campaign.kind)
    with_translations = not publication.has_imported_translations
    copies = Copies(campaign, with_translations=with_translations) if choices.ids_only else None
    redactor = Redactor(campaign, copies)
    options = Options(pseudonyms=True, seed=choices.seed, shares=choices.shares)
    tables = publication.tables(campaign, redactor)
    for table, part in publication.parts.items():
        if (own := tables.get(table)) is None:
            continue
        if table == "documents":
            own = own.changed(_with_hash, {**own.columns, "source_sha256": str})
        own = _without_sources(own, part, copies) if copies else own
        _write_table(folder, table, part, own.columns, own.rows(campaign, options), options)
    if not (folder / "data" / publication.raw).exists():
        raise Refusal(f"the campaign has no {publication.raw} to release")
    for version in campaign.guidelines.all():
        text = redactor.prose(version.text, f"version {version.number} of the guidelines")
        _write_text(folder / facts.guidelines_path(version.number), f"{text}\n")
    stated = facts.of(campaign, name, choices, redactor)
    _write_json(folder / FACTS, stated)
    return list(_notes(campaign, stated, redactor))


def _without_sources(table: Table, part: Part, copies: Copies) -> Table:
    def cell(document: str, value: Any) -> Any:
        if isinstance(value, list):
            return [cell(document, one) for one in value]
        if isinstance(value, str):
            return copies.summary(document, value)
        if (text := copies.summary(document, value["text"])) == value["text"]:
            return value
        return value | {"text": text, "tokens": None, "original_text": None}

    def masked(row: Row) -> Row:
        return {**row, **{n: cell(str(row[part.document]), row[n]) for n in part.summaries}}

    return table.changed(masked, {n: t for n, t in table.columns.items() if n not in part.withheld})


def _with_hash(document: Any) -> Row:
    """The hash is of the text as its owners have it, before any detokenising."""
    if "turns" in document:
        text = dialogue_text((turn["speaker"], turn["text"]) for turn in document["turns"])
    else:
        text = document["original_source"] or document["source"]
    return {**document, "source_sha256": hashlib.sha256(text.encode()).hexdigest()}


def _write_table(
    folder: Path, table: str, part: Part, columns: Any, rows: Iterable[Row], options: Options
) -> None:
    """A split without rows gets no file, since `datasets` refuses an empty one."""
    split_for = lru_cache(1)(partial(split_of, seed=options.seed, shares=options.shares))
    waiting: defaultdict[str, list[Row]] = defaultdict(list)
    writers: dict[str, ParquetWriter] = {}
    with ExitStack() as opened:

        def flush(split: str) -> None:
            if split not in writers:
                path = folder / table_path(table, split)
                path.parent.mkdir(parents=True, exist_ok=True)
                writers[split] = opened.enter_context(closing(ParquetWriter(columns, path)))
            writers[split].write(waiting.pop(split))

        for row in rows:
            waiting[split := split_for(row[part.document])].append(row)
            if len(waiting[split]) >= PARQUET_GROUP_ROWS:
                flush(split)
        for split in list(waiting):
            flush(split)


def _notes(campaign: Campaign, stated: Facts, redactor: Redactor) -> Iterator[str]:
    publication = publication_of(campaign.kind)
    if redactor.withheld:
        places = get_text_list(sorted(redactor.withheld), "and")
        what = "A name, an e-mail address or a Prolific id"
        what = "A source, a name, an e-mail address or a Prolific id" if redactor.copies else what
        yield f"{what} was taken out of {places}. Look for {publication.withheld_mark}."
    if copies := stated["copies_withheld"]:
        yield f"Texts withheld because they copy a source or a reference: {copies:,}."
    yield from publication.notes(campaign)
    if missing := stated["missing_answers"]:
        yield f"Answers that were still missing: {missing:,}."
    yield from publication.omissions(campaign)
    if not stated["license"]:
        yield "It states no licence."


def _write_json(path: Path, value: object) -> None:
    _write_text(path, json.dumps(value, ensure_ascii=False, indent=1, allow_nan=False) + "\n")


def _write_text(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
