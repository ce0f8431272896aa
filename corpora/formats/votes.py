"""Votes collected anywhere: one row for each label, or one column for each criterion."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from corpora.formats.files import InputFile
from corpora.formats.labels import plain, yes_or_no
from corpora.formats.rows import (
    OTHER,
    FileError,
    Problem,
    Row,
    RowError,
    clean_text,
    in_file_order,
    plain_heading,
)
from corpora.formats.vote_columns import Layout, criteria_among, other_columns

ONLY_CRITERION = "label"  # what the question is called in a file that names none
MAX_CRITERIA = 50
# How and when a vote was given, by their names in Panch's export.
IMPORT_METADATA = (
    *("shown_position", "revision", "reading_seconds", "answering_seconds"),
    *("submitted_at", "guideline_version"),
)
SEVERAL_SYSTEMS = "an id comes with several systems, so such items are id/system"


@dataclass(frozen=True, slots=True)
class VoteRecord:
    """One annotator's answers on one item. What the file does not give is empty."""

    place: str  # of its first row
    item: str
    annotator: str
    labels: dict[str, str]  # as typed, by criterion, without the blank ones
    source: str = ""
    text: str = ""
    system: str = ""
    same_as: str = ""  # the item that was judged, if this one only repeats its text
    import_metadata: dict[str, str] = field(default_factory=dict)
    is_simulated: bool = False
    email: str = ""  # the annotator's


def read_votes(
    file: InputFile,
    layout: Layout | None = None,
    *,
    check_label: Callable[[str, str], object] = lambda criterion, label: None,
    asked: frozenset[str] = frozenset(),
) -> tuple[list[VoteRecord], list[Problem]]:
    """`check_label` gets each criterion and label. It may raise RowError to skip the row.

    `asked` are the plain headings of known questions, which are read whatever they hold.
    """
    layout = layout or Layout()
    rows, problems = file.table(layout.columns())
    criteria = list(layout.criteria) or _criteria(file, rows, asked)
    has_criterion = any("criterion" in row.cells for row in rows)
    records, blanks = [], 0
    spellings: dict[object, str] = {}
    for row in rows:
        try:
            labels = _labels(row, criteria, has_criterion)
            blanks += 0 if asked and labels else (len(criteria) or 1) - len(labels)
            if has_criterion:  # Fluency and fluency are one question, under its first spelling
                labels = _renamed(file, labels)
                labels = {spellings.setdefault(plain(c), c): label for c, label in labels.items()}
            for criterion, label in labels.items():
                check_label(criterion, label)
            if labels:
                records.append(_record(row, labels))
        except RowError as error:
            problems.append(Problem(row.place, str(error)))
    if blanks:
        file.warnings.add(f"empty labels, taken as missing votes: {blanks:,}")
    names = {name for record in records for name in record.labels}
    if len(names) > MAX_CRITERIA:
        raise FileError(
            f"it has {len(names):,} criteria and the limit is {MAX_CRITERIA}; "
            "if its criterion or question column holds something else, rename it"
        )
    warn_of_look_alikes(file, "criteria", names)
    warn_of_look_alikes(file, "annotators", {record.annotator for record in records})
    warn_of_look_alikes(file, "items", {record.item for record in records})
    merged, repeats = _merged(_with_unique_items(file, records))
    return merged, in_file_order(problems + repeats)


def _criteria(file: InputFile, rows: Sequence[Row], asked: frozenset[str]) -> list[str]:
    """The columns that are criteria; none if there is a label column."""
    others = other_columns(rows, asked)
    is_long = not rows or any("label" in row.cells for row in rows)
    known = [name for name in others if plain_heading(name) in asked]
    found = [] if is_long else [*known, *criteria_among(others, rows)]
    criteria = [name for name in others if name in found]
    if not is_long and not criteria:
        raise FileError(
            "no label column (name it label, vote, rating or answer), "
            "and no other column holds votes"
        )
    if unread := [name for name in others if name not in criteria]:
        file.warnings.add(f"columns not read as votes: {', '.join(map(repr, unread[:20]))}")
    return criteria


def _labels(row: Row, criteria: Sequence[str], has_criterion: bool) -> dict[str, str]:
    if criteria:
        labels = {name: _cell(row, OTHER + name) for name in criteria}
        return {name: label for name, label in labels.items() if label}
    if "label" not in row.cells:
        raise RowError("the label is missing")
    if not (label := _cell(row, "label")):
        return {}
    return {row.required_text("criterion") if has_criterion else ONLY_CRITERION: label}


def _record(row: Row, labels: dict[str, str]) -> VoteRecord:
    item, annotator = (_id(row.required_text(name)) for name in ("item", "annotator"))
    source, text, system = (_cell(row, name) for name in ("source", "text", "system"))
    # pandas writes whole numbers as 12.0 in a column with gaps.
    same_as = _cell(row, "same_as").removesuffix(".0")
    meta = {name: cell for name in IMPORT_METADATA if (cell := _optional_cell(row, name))}
    is_simulated = bool(yes_or_no(_cell(row, OTHER + "simulated")))
    email = _optional_cell(row, "email")
    return VoteRecord(
        row.place, item, annotator, labels, source, text, system, same_as, meta, is_simulated, email
    )


def _renamed(file: InputFile, labels: dict[str, str]) -> dict[str, str]:
    """Apply --column to criteria that are named in cells, as it applies to headings."""
    chosen = {plain_heading(old): new for old, new in file.renamed.items()}
    names = {name: chosen.get(plain_heading(name), name) for name in labels}
    if len(file.columns_found) < 2 * MAX_CRITERIA:
        file.columns_found.update({old: new and OTHER + new for old, new in names.items()})
    return {names[name]: label for name, label in labels.items() if names[name]}


def _cell(row: Row, name: str) -> str:
    if (value := row.cells.get(name)) is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list) and (name == "label" or name.startswith(OTHER)):
        value = json.dumps(value, ensure_ascii=False, default=str)  # as a CSV file would hold it
    # Source and text only identify what was judged, so mojibake there does not void the vote.
    return clean_text(value, name.removeprefix(OTHER), may_be_garbled=name in ("source", "text"))


def _optional_cell(row: Row, name: str) -> str:
    """Read metadata. No vote depends on it, so a damaged cell is ignored and its row kept."""
    try:
        return _cell(row, OTHER + name)
    except RowError:
        return ""


def _id(text: str) -> str:
    return unicodedata.normalize("NFC", text)  # keyboards type é as one code point or as two


def warn_of_look_alikes(file: InputFile, noun: str, names: set[str]) -> None:
    """Warn of ids such as Asha and asha. They stay distinct, but are often a typing mistake."""
    first: dict[str, str] = {}
    for name in sorted(names):
        bare = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")
        if (other := first.setdefault(bare, name)) != name:
            file.warnings.add(f"the {noun} {other!r:.200} and {name!r:.200} count as two")
            return


def _with_unique_items(file: InputFile, records: list[VoteRecord]) -> list[VoteRecord]:
    """Add the source or the system to an item's id where the id alone is not unique."""
    sources, systems = defaultdict(set), defaultdict(set)
    for record in records:
        sources[record.item].add(record.source)
        systems[record.item].add(record.system)

    def named(record: VoteRecord) -> VoteRecord:
        if len(sources[record.item]) == len(systems[record.item]) == 1:
            return record
        own_sources = sources[record.item] - {""}
        item, source = record.item, record.source or min(own_sources, default="")
        if len(systems[item] - {""}) > 1:
            file.warnings.add(SEVERAL_SYSTEMS)
            item, source = f"{item}/{record.system}", source or item
        if len(own_sources) > 1:
            file.warnings.add("an id comes with several sources, so such items are source/id")
            item = f"{record.source}/{item}"
        return replace(record, item=item, source=source)

    return list(map(named, records))


def _merged(records: Iterable[VoteRecord]) -> tuple[list[VoteRecord], list[Problem]]:
    """One record for each item and annotator. Of two votes on one criterion, the first stays."""
    merged: dict[tuple[str, str], VoteRecord] = {}
    places: dict[tuple[str, str, str], str] = {}
    problems = []
    for record in records:
        key = (record.item, record.annotator)
        if key in merged and (again := record.labels.keys() & merged[key].labels):
            earlier = places.get((*key, min(again)), merged[key].place)
            cause = f"a second vote by {record.annotator!r:.200} on the item {record.item!r:.200}"
            problems.append(Problem(record.place, f"{cause}; the first is on {earlier}"))
        elif key in merged:
            merged[key].labels.update(record.labels)
            places |= {(*key, name): record.place for name in record.labels}
        else:
            merged[key] = record
    return list(merged.values()), problems
