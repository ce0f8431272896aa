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

from annotation.accounts.redaction import WITHHELD
from annotation.exports.snapshots import snapshot
from annotation.exports.tables import Options, Row, Table
from annotation.kinds.translation import analysis, reviews
from annotation.models import Campaign
from annotation.releases import card, facts, figures, verifying
from annotation.releases.choices import Choices
from annotation.releases.copies import Copies
from annotation.releases.folder import CARD, FACTS, STATISTICS, SUMS, Folder, table_path
from annotation.releases.kinds import PUBLICATIONS
from annotation.releases.privacy import Redactor
from annotation.releases.publication import Part
from annotation.stats.splits import split_of
from corpora.errors import Refusal
from corpora.formats.turns import dialogue_text
from corpora.formats.writing import PARQUET_GROUP_ROWS, ParquetWriter


def write(campaign: Campaign, name: str, choices: Choices, folder: Path) -> list[str]:
    """Returns what its lead should look at before publishing it."""
    with snapshot():
        notes = _write_records(Campaign.objects.get(pk=campaign.pk), name, choices, folder)
    release = Folder(folder)
    # The tables come from other code than that which checks them, so this is a real test.
    if wrong := list(verifying.in_the_tables(release)):
        raise Refusal(f"its tables disagree, which is a fault in Panch: {wrong[0]}")
    tables = figures.tables(release)
    _write_json(folder / STATISTICS, figures.as_json(tables))
    _write_text(folder / CARD, card.write(release, tables))
    _write_text(folder / SUMS, "".join(f"{release.sha256(one)}  {one}\n" for one in release.paths))
    return notes


def _write_records(campaign: Campaign, name: str, choices: Choices, folder: Path) -> list[str]:
    publication, redactor = (
        PUBLICATIONS[campaign.kind],
        Redactor(campaign, ids_only=choices.ids_only),
    )
    options = Options(pseudonyms=True, seed=choices.seed, shares=choices.shares)
    tables = publication.tables(campaign, redactor)
    for table, part in publication.parts.items():
        own = _hashed(tables[table]) if table == "documents" else tables[table]
        own = _without_sources(own, part, redactor.copies) if redactor.copies else own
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

    def rows(campaign: Campaign, options: Options) -> Iterator[Row]:
        for row in table.rows(campaign, options):
            document = str(row[part.document])
            yield {**row, **{name: cell(document, row[name]) for name in part.summaries}}

    return Table({n: kind for n, kind in table.columns.items() if n not in part.withheld}, rows)


def _hashed(table: Table) -> Table:
    def rows(campaign: Campaign, options: Options) -> Iterator[Row]:
        return ({**row, "source_sha256": _sha256(row)} for row in table.rows(campaign, options))

    return Table({**table.columns, "source_sha256": str}, rows)


def _sha256(document: Any) -> str:
    """Of the text as its owners have it, so before any detokenising."""
    if "turns" in document:
        text = dialogue_text((turn["speaker"], turn["text"]) for turn in document["turns"])
    else:
        text = document["original_source"] or document["source"]
    return hashlib.sha256(text.encode()).hexdigest()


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
                (path := folder / table_path(table, split)).parent.mkdir(
                    parents=True, exist_ok=True
                )
                writers[split] = opened.enter_context(closing(ParquetWriter(columns, path)))
            writers[split].write(waiting.pop(split))

        for row in rows:
            waiting[split := split_for(row[part.document])].append(row)
            if len(waiting[split]) >= PARQUET_GROUP_ROWS:
                flush(split)
        for split in list(waiting):
            flush(split)


def _notes(campaign: Campaign, stated: card.Facts, redactor: Redactor) -> Iterator[str]:
    if redactor.withheld:
        places = get_text_list(sorted(redactor.withheld), "and")
        also = ", or in a translation for a run of x" * (campaign.kind == "translation")
        what = "A name, an e-mail address or a Prolific id"
        what = "A source, a name, an e-mail address or a Prolific id" if redactor.copies else what
        yield f"{what} was taken out of {places}. Look for {WITHHELD}{also}."
    if copies := stated["copies_withheld"]:
        yield f"Texts withheld because they copy a source or a reference: {copies:,}."
    yield from PUBLICATIONS[campaign.kind].notes(campaign)
    if missing := stated["missing_answers"]:
        yield f"Answers that were still missing: {missing:,}."
    if waiting := reviews.queue(campaign).count():
        yield f"Translations left out because they waited for review: {waiting:,}."
    if analysis.JOB.is_active(campaign.pk):
        yield "Tagging was under way, so the entity model may not have seen every chat."
    if not stated["license"]:
        yield "It states no licence."


def _write_json(path: Path, value: object) -> None:
    _write_text(path, json.dumps(value, ensure_ascii=False, indent=1, allow_nan=False) + "\n")


def _write_text(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
