"""Votes collected anywhere: one row for each label, or one column for each criterion."""

import json
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from typing import Any, Generic, TypeVar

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
from corpora.formats.vote_columns import (
    Answers,
    Layout,
    criteria_among,
    may_hold_votes,
    other_columns,
)

Value = TypeVar("Value")

ONLY_CRITERION = "label"  # what the question is called in a file that names none
MAX_CRITERIA = 50
# How and when a vote was given, by their names in Panch's export.
IMPORT_METADATA = (
    *("shown_position", "revision", "reading_seconds", "answering_seconds"),
    *("submitted_at", "guideline_version"),
)
SEVERAL_SYSTEMS = "an id comes with several systems, so such items are id/system"
ITEM_FIELDS = frozenset(("item", "source", "text", "system", "same_as"))
VOTER_FIELDS = frozenset(("annotator", OTHER + "simulated", OTHER + "email"))
METADATA_FIELDS = frozenset(OTHER + name for name in IMPORT_METADATA)
REMEMBERED = 20_000  # distinct items, voters and sets of metadata that are not cleaned again


@dataclass(slots=True)
class VoteRecord:
    """One annotator's answers on one item. What the file does not give is empty.

    Records share their `labels` and `import_metadata`, so never change either in place.
    """

    # `place` in two parts, which records can share. Whole, it would be a fifth of their memory.
    place_start: str
    place_end: str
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

    @property
    def place(self) -> str:
        """Of its first row."""
        return self.place_start + self.place_end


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
    table = _Table(layout, asked)
    problems = table.read(file)
    criteria = {name: at for at, name in enumerate(layout.criteria or _criteria(file, table))}
    has_criterion = "criterion" in table.fields
    labelled: dict[Answers, dict[str, str] | RowError] = {}
    spellings: dict[object, str] = {}
    blanks = 0
    for answers in table.distinct:
        try:
            labels = _labels(Row("", answers.cells), criteria, has_criterion)
            blanks += 0 if asked and labels else answers.rows * ((len(criteria) or 1) - len(labels))
            if has_criterion:  # Fluency and fluency are one question, under its first spelling
                labels = _renamed(file, labels)
                labels = {spellings.setdefault(plain(c), c): label for c, label in labels.items()}
            for criterion, label in labels.items():
                check_label(criterion, label)
            labelled[answers] = table.shared_labels(labels)
        except RowError as error:
            labelled[answers] = RowError(str(error))
    records = table.labelled_records(labelled, problems)
    if blanks:
        file.warnings.add(f"empty labels, taken as missing votes: {blanks:,}")
    names = set(chain.from_iterable(map(attrgetter("labels"), records)))
    if len(names) > MAX_CRITERIA:
        raise FileError(
            f"it has {len(names):,} criteria and the limit is {MAX_CRITERIA}; "
            "if its criterion or question column holds something else, rename it"
        )
    warn_of_look_alikes(file, "criteria", names)
    warn_of_look_alikes(file, "annotators", set(map(attrgetter("annotator"), records)))
    warn_of_look_alikes(file, "items", set(map(attrgetter("item"), records)))
    for own in _by_item(records):
        _name_apart(file, own)
    for own in _by_item(records):
        problems += _merge(own, table.shared_labels)
    return [record for record in records if record.labels], in_file_order(problems)


class _Part(Generic[Value]):
    """Reads some of a row's cells. Rows that repeat them share the result, or the error."""

    def __init__(self, names: Iterable[str], convert: Callable[[Row], Value]) -> None:
        self.names, self.convert = tuple(names), convert
        self.values_in = _getter(self.names)
        self.remembered = lru_cache(REMEMBERED)(self.converted)

    def converted(self, values: tuple[object, ...]) -> Value | RowError:
        try:
            return self.convert(Row("", dict(zip(self.names, values, strict=True))))
        except RowError as error:
            return RowError(str(error))  # without the traceback, which holds the row

    def __call__(self, cells: Mapping[str, object]) -> Value | RowError:
        values = self.values_in(cells)
        try:
            return self.remembered(values)
        except TypeError:  # a JSON list or object cannot be a key
            return self.converted(values)


def _getter(names: tuple[str, ...]) -> Callable[[Mapping[str, object]], tuple[object, ...]]:
    if len(names) > 1:
        return itemgetter(*names)
    return (lambda cells: (cells[names[0]],)) if names else (lambda cells: ())


class _Table:
    """A file's rows as records that have no labels yet.

    Which columns are votes is known only after the last row. Until then each record has its
    `Answers` beside it, and no row is kept.
    """

    def __init__(self, layout: Layout, asked: frozenset[str]) -> None:
        self.layout, self.asked = layout, asked
        self.fields: dict[str, None] = {}  # in the order of their first appearance
        self.is_export = False
        self.records: list[VoteRecord] = []
        self.answers: list[Answers] = []
        self.distinct: list[Answers] = []
        self.errors: dict[int, RowError] = {}  # by a record's index; reported if it has votes
        self._answers: dict[object, Answers] = {}
        self._labels: dict[tuple[tuple[str, str], ...], dict[str, str]] = {}
        self._texts: dict[str, str] = {}

    def read(self, file: InputFile) -> list[Problem]:
        problems, parts_for = [], lru_cache(100)(self._parts)
        no_labels: dict[str, str] = {}
        for row in file.records(self.layout.columns(), lambda row: row):
            if isinstance(row, Problem):
                problems.append(row)
                continue
            cells = row.cells
            item_in, voter_in, metadata_in, names, answers_in = parts_for(tuple(cells))
            about, voter = item_in(cells), voter_in(cells)
            start, end = sys.intern(row.place[:-3]), sys.intern(row.place[-3:])
            if isinstance(about, RowError) or isinstance(voter, RowError):
                self.errors[len(self.records)] = about if isinstance(about, RowError) else voter
                item, annotator = (str(cells.get(name) or "") for name in ("item", "annotator"))
                record = VoteRecord(start, end, item, annotator, no_labels)
            else:
                record = VoteRecord(
                    start, end, about[0], voter[0], no_labels, about[1], about[2], about[3],
                    about[4], metadata_in(cells), voter[1], voter[2],
                )  # fmt: skip
            self.records.append(record)
            self.answers.append(self._shared_answers(names, answers_in(cells)))
        self._answers.clear()
        self._texts.clear()
        return problems

    def labelled_records(
        self, labelled: Mapping[Answers, dict[str, str] | RowError], problems: list[Problem]
    ) -> list[VoteRecord]:
        """Give up the records that have votes, and add to `problems` the rows that are skipped."""
        for at, (record, answers) in enumerate(zip(self.records, self.answers, strict=True)):
            labels = labelled[answers]
            if isinstance(labels, RowError):
                problems.append(Problem(record.place, str(labels)))
            elif labels and at in self.errors:
                problems.append(Problem(record.place, str(self.errors[at])))
            else:
                record.labels = labels
        self.answers.clear()
        records, self.records = self.records, []
        return [record for record in records if record.labels]

    def shared_labels(self, labels: dict[str, str]) -> dict[str, str]:
        return self._labels.setdefault(tuple(labels.items()), labels)

    def owned(self, owner: str) -> Iterator[tuple[object, Answers]]:
        return zip(map(attrgetter(owner), self.records), self.answers, strict=True)

    def _parts(self, fields: tuple[str, ...]) -> Any:
        """How to read rows that have these fields. JSON records may each have their own."""
        if not self.fields:
            self.is_export = {"same_as", OTHER + "shown_position"} <= set(fields)
        self.fields.update(dict.fromkeys(fields))
        votes = tuple(name for name in fields if self._may_be_vote(name))
        return (
            _Part(ITEM_FIELDS.intersection(fields), self._item),
            _Part(VOTER_FIELDS.intersection(fields), self._voter),
            _Part(METADATA_FIELDS.intersection(fields), self._metadata),
            votes,
            _getter(votes),
        )

    def _may_be_vote(self, name: str) -> bool:
        if not name.startswith(OTHER):
            return name in ("label", "criterion")
        heading = name.removeprefix(OTHER)
        return heading in self.layout.criteria or may_hold_votes(heading, self.asked)

    def _shared_answers(self, names: tuple[str, ...], values: tuple[object, ...]) -> Answers:
        key: object = (names, values)
        try:
            answers = self._answers.get(key)
        except TypeError:  # a JSON list or object cannot be a key
            answers = self._answers.get(key := (names, repr(values)))
        if answers is None:
            values = tuple(self._shared(one) if isinstance(one, str) else one for one in values)
            if len(self._answers) > REMEMBERED:
                self._answers.clear()
            answers = self._answers[key] = Answers(names, values)
            self.distinct.append(answers)
        answers.rows += 1
        return answers

    def _shared(self, text: str) -> str:
        return self._texts.setdefault(text, text)

    def _item(self, row: Row) -> tuple[str, ...]:
        item = _id(row.required_text("item"))
        source, text, system = (_cell(row, name) for name in ("source", "text", "system"))
        # pandas writes whole numbers as 12.0 in a column with gaps.
        same_as = _cell(row, "same_as").removesuffix(".0")
        return tuple(map(self._shared, (item, source, text, system, same_as)))

    def _voter(self, row: Row) -> tuple[str, bool, str]:
        annotator = self._shared(_id(row.required_text("annotator")))
        is_simulated = bool(yes_or_no(_cell(row, OTHER + "simulated")))
        return annotator, is_simulated, self._shared(_optional_cell(row, "email"))

    def _metadata(self, row: Row) -> dict[str, str]:
        cells = ((name, _optional_cell(row, name)) for name in IMPORT_METADATA)
        return {name: self._shared(cell) for name, cell in cells if cell}


def _criteria(file: InputFile, table: _Table) -> list[str]:
    """The columns that are criteria; none if there is a label column."""
    others = other_columns(table.fields, table.asked)
    is_long = not table.records or "label" in table.fields
    found: set[str] = set()
    if not is_long:
        found.update(name for name in others if plain_heading(name) in table.asked)
        if len(found) < len(others):
            owned = map(table.owned, ("item", "annotator"))
            found.update(criteria_among(others, table.distinct, owned, is_export=table.is_export))
        if not found:
            raise FileError(
                "no label column (name it label, vote, rating or answer), "
                "and no other column holds votes"
            )
    if unread := [name for name in others if name not in found]:
        file.warnings.add(f"columns not read as votes: {', '.join(map(repr, unread[:20]))}")
    return [name for name in others if name in found]


def _labels(row: Row, criteria: Mapping[str, int], has_criterion: bool) -> dict[str, str]:
    """`criteria` has the rank of each column that is one."""
    if criteria:
        own = criteria.keys() & (n.removeprefix(OTHER) for n in row.cells if n.startswith(OTHER))
        labels = {name: _cell(row, OTHER + name) for name in sorted(own, key=criteria.__getitem__)}
        return {name: label for name, label in labels.items() if label}
    if "label" not in row.cells:
        raise RowError("the label is missing")
    if not (label := _cell(row, "label")):
        return {}
    return {row.required_text("criterion") if has_criterion else ONLY_CRITERION: label}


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
    first: dict[int, str] = {}  # by hash, since ids may be whole texts and there may be millions
    for name in sorted(names):
        other = first.setdefault(hash(_bare(name)), name)
        if other != name and _bare(other) == _bare(name):
            file.warnings.add(f"the {noun} {other!r:.200} and {name!r:.200} count as two")
            return


def _bare(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")


def _by_item(records: list[VoteRecord]) -> Iterator[list[VoteRecord]]:
    """The records of each item, in the file's order. Sorting takes less memory than an index."""
    item = attrgetter("item")
    return (list(own) for _, own in groupby(sorted(records, key=item), key=item))


def _name_apart(file: InputFile, records: list[VoteRecord]) -> None:
    """Add the source or the system to an item's id where the id alone is not unique."""
    sources, systems = {one.source for one in records}, {one.system for one in records}
    if len(sources) == len(systems) == 1:
        return
    sources.discard("")
    systems.discard("")
    first_source = min(sources, default="")
    for record in records:
        item, source = record.item, record.source or first_source
        if len(systems) > 1:
            file.warnings.add(SEVERAL_SYSTEMS)
            item, source = f"{item}/{record.system}", source or item
        if len(sources) > 1:
            file.warnings.add("an id comes with several sources, so such items are source/id")
            item = f"{record.source}/{item}"
        record.item, record.source = sys.intern(item), source


def _merge(
    records: list[VoteRecord], shared: Callable[[dict[str, str]], dict[str, str]]
) -> Iterator[Problem]:
    """Move all of an annotator's labels on one item into their first record.

    Of two votes on one criterion, the first stays.
    """
    firsts: dict[str, VoteRecord] = {}
    places: dict[tuple[str, str], str] = {}
    for record in records:
        if (first := firsts.setdefault(record.annotator, record)) is record:
            continue
        if again := record.labels.keys() & first.labels:
            earlier = places.get((record.annotator, min(again)), first.place)
            cause = f"a second vote by {record.annotator!r:.200} on the item {record.item!r:.200}"
            yield Problem(record.place, f"{cause}; the first is on {earlier}")
        else:
            first.labels = shared(first.labels | record.labels)
            places |= {(record.annotator, name): record.place for name in record.labels}
        record.labels = shared({})
