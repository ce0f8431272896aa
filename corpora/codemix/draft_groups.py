"""Group translations by whether they began as a machine translation (`drafted`) or not."""

from corpora.formats.files import InputFile
from corpora.formats.rows import Columns, Problem, Row

DRAFTED, FREE, CONTROL = GROUPS = ("drafted", "free", "control")
# The groups that each value of `draft_group` counts in. The control group is part of `free`.
COUNTS_IN = {DRAFTED: (DRAFTED,), FREE: (FREE,), CONTROL: (FREE, CONTROL)}
COLUMNS = Columns({"draft_group": ("draft_group",)}, required=())


def read(file: InputFile) -> dict[str, tuple[str, ...]]:
    """The groups of each chat in an export, by its place in the file."""

    def convert(row: Row) -> tuple[str, tuple[str, ...]]:
        return row.place, COUNTS_IN.get(row.text("draft_group"), ())

    return dict(row for row in file.records(COLUMNS, convert) if not isinstance(row, Problem))
