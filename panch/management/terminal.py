"""Lay out a table for a terminal."""

import re
from collections.abc import Iterable

from tabulate import tabulate

CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # in a name, they could move the cursor


def table(rows: Iterable[Iterable[str]], *, align: str = "right") -> str:
    """The first column names the rows and is set to the left. `align` is for the others."""
    text: str = tabulate(
        [[CONTROL_CODES.sub(" ", cell) for cell in row] for row in rows],
        tablefmt="plain",
        colglobalalign=align,
        colalign=["left"],
        disable_numparse=True,
        preserve_whitespace=True,
    )
    return text
