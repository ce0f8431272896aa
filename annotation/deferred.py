"""pandas, imported at its first use. With pyarrow it takes 65 MB, and no annotator needs it.

A module that takes `pd` from here needs `from __future__ import annotations`, or its type hints
would be that first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["pd"]


class _Pandas:
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # tools that walk a module's globals ask for such names
            raise AttributeError(name)
        return getattr(import_module("pandas"), name)


if TYPE_CHECKING:
    import pandas as pd
else:
    pd = _Pandas()
