"""What a campaign's export says of each translation, beyond its texts."""

from typing import NamedTuple

from corpora.codemix.draft_groups import COUNTS_IN
from corpora.codemix.languages import Language
from corpora.formats.files import InputFile
from corpora.formats.rows import Columns, Problem, Row

LANGUAGE_COLUMN = "translation_language"
COLUMNS = Columns({name: (name,) for name in ("draft_group", LANGUAGE_COLUMN)}, required=())


class About(NamedTuple):
    groups: tuple[str, ...] = ()
    language: str = ""


def of_language(language: Language) -> dict[str, str]:
    """Left out for Hinglish, which is what a file without it holds."""
    return {} if language.is_hinglish else {LANGUAGE_COLUMN: language.tag}


def read(file: InputFile) -> dict[str, About]:
    """By each chat's place in the file."""

    def convert(row: Row) -> tuple[str, About]:
        groups = COUNTS_IN.get(row.text("draft_group"), ())
        return row.place, About(groups, row.text(LANGUAGE_COLUMN))

    return dict(row for row in file.records(COLUMNS, convert) if not isinstance(row, Problem))
