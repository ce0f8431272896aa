"""A text's reference summaries: one, a list, or a series of columns such as reference_2."""

from collections.abc import Iterable

from corpora.formats.json_rows import value_in_cell
from corpora.formats.rows import Row, RowError, clean_text

MAX_REFERENCES = 100
LISTS = ("references", "summaries")
STEMS = ("reference", "reference_summary", "ref", "target", "gold")
# In a file of systems' outputs summary_2 may be another output, so that reader uses only STEMS.
SERIES = {"references": ("summary", *STEMS)}
# Where a reference is required, the first column of a series satisfies that.
FIRSTS = tuple(f"{stem}{number}" for stem in SERIES["references"] for number in ("_1", "1"))


def read_references(row: Row, first: str) -> list[str]:
    """The references in the field `first`, then those in `references` and its numbered columns."""
    own, others = (
        row.cells.get(first),
        [c for n, c in row.cells.items() if n.startswith("references")],
    )
    # If there is also a `references` list, `first` is one text even if it looks like a list.
    is_text = isinstance(own, str) and "references" in row.cells and own not in others
    given = [*([own] if is_text else listed(own)), *(t for c in others for t in listed(c))]
    found = distinct(given, first, may_be_garbled=row.may_be_garbled)
    if len(found) > MAX_REFERENCES:
        raise RowError(f"it has {len(found):,} references; the limit is {MAX_REFERENCES}")
    return found


def listed(cell: object) -> list[object]:
    is_spelt_out = isinstance(cell, str) and cell.lstrip().startswith(('["', "['", "[]"))
    value = value_in_cell(str(cell).strip()) if is_spelt_out else cell
    return value if isinstance(value, list) else [cell]


def distinct(texts: Iterable[object], name: str, *, may_be_garbled: bool = False) -> list[str]:
    cleaned = (clean_text(one, name, may_be_garbled=may_be_garbled) for one in texts)
    return list(dict.fromkeys(filter(None, cleaned)))


def joined(first: str, others: Iterable[str]) -> list[str]:
    return [first, *others] if first else []
