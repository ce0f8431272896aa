"""English with its Hinglish: translated chats, or a table with a pair on each row."""

from collections.abc import Iterator
from dataclasses import dataclass

from corpora.formats import chats
from corpora.formats.chats import ChatRecord
from corpora.formats.contents import ROWS_TO_LOOK_AT, holds_chats
from corpora.formats.delimited import read_without_header
from corpora.formats.files import InputFile
from corpora.formats.headings import DIALOGUE, ID
from corpora.formats.rows import Columns, FileError, Problem, Row, RowError
from corpora.formats.sources import read_id

SIDES = ("english", "translation")
_HEADINGS = {
    "id": ID,
    "english": ("english", "en_query", "en", "source", "source_text", "src", "text", "sentence"),
    "translation": ("hinglish", "cs_query", "translation", "hi_en", "target", "tgt", "reference"),
}
PAIRS = Columns(_HEADINGS, required=SIDES)
ENGLISH = Columns(_HEADINGS, required=("english",))
_PAIR_OR_CHAT = Columns(
    {**_HEADINGS, "english or dialogue": (*_HEADINGS["english"], *DIALOGUE), "dialogue": DIALOGUE},
    required=("english or dialogue",),
)


@dataclass(frozen=True)
class PairRecord:
    id: str
    english: str
    translation: str  # empty if the file has only English


def read_translated(file: InputFile) -> tuple[list[ChatRecord | PairRecord], list[Problem]]:
    """Read only the chats or pairs that have a translation."""
    records, problems = chats.read_parallel(file) if _holds_chats(file) else _pairs(file, PAIRS)
    return list(records), problems


def read_english(file: InputFile) -> tuple[list[ChatRecord | PairRecord], list[Problem]]:
    """Read chats or lines, with or without a translation."""
    records, problems = chats.read_chats(file) if _holds_chats(file) else _pairs(file, ENGLISH)
    return list(records), problems


def pairs_of(record: ChatRecord | PairRecord) -> list[tuple[str, str]]:
    """(English, Hinglish) for each turn and summary that has both."""
    if isinstance(record, PairRecord):
        return [(record.english, record.translation)]
    turns = zip((turn.text for turn in record.turns), record.translation or [], strict=False)
    return [pair for pair in (*turns, (record.summary, record.translated_summary)) if all(pair)]


def _holds_chats(file: InputFile) -> bool:
    return not _lacks_header(file) and holds_chats(file, _PAIR_OR_CHAT, "english")


def _lacks_header(file: InputFile) -> bool:
    """Whether most lines are two cells with a tab between, and none at the top names a column."""
    if file.read_as not in ("tsv", "text") or file.renamed:
        return False
    rows = [line.rstrip().split("\t") for line in file.lines() if line.strip()]
    top = [cells for cells in rows[:ROWS_TO_LOOK_AT] if len(cells) > 1]
    is_named = any(len(_heading_places(cells)) > (at > 0) for at, cells in enumerate(top))
    return not is_named and sum(len(cells) == len(SIDES) for cells in rows) > len(rows) / 2


def _heading_places(cells: list[str]) -> set[int]:
    """The indexes of the cells that are known headings."""
    try:
        return set(_PAIR_OR_CHAT.match(cell.strip('" ') for cell in cells).values())
    except FileError:  # the same word twice: a text that is its own translation, not a header
        return set()


def _pairs(file: InputFile, columns: Columns) -> tuple[list[PairRecord], list[Problem]]:
    records, problems = [], []
    for number, row in enumerate(_rows(file, columns), start=1):
        if isinstance(row, Problem):
            problems.append(row)
            continue
        read = row.required_text if "translation" in columns.required else row.text
        try:
            english = row.required_text("english")
            records.append(PairRecord(read_id(row) or str(number), english, read("translation")))
        except RowError as error:
            problems.append(Problem(row.place, str(error)))
    return records, problems


def _rows(file: InputFile, columns: Columns) -> Iterator[Row | Problem]:
    if not _lacks_header(file):
        return file.records(columns, lambda row: row)
    file.warnings.add("it has no header, so its columns are read as English and then Hinglish")
    return read_without_header(file.lines(), SIDES)
