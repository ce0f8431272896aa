"""The files of a release, read alike from a folder and from a zip."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from importlib.resources.abc import Traversable
from typing import Any

from annotation.deferred import pd
from annotation.stats import splits
from corpora.codemix import languages
from corpora.codemix.export_columns import LANGUAGE_COLUMN
from corpora.errors import Refusal

FORMAT = 2  # format 1 had other paired tests; see `Publication.as_published`
CARD, FACTS, STATISTICS, SUMS = "README.md", "release.json", "statistics.json", "SHA256SUMS"
TABLE_FILE = re.compile(rf"data/(\w+)/({'|'.join(splits.NAMES)})\.parquet")
SUM_LINE = re.compile(r"([0-9a-f]{64}) [ *](?:\./)?(.+)")
Facts = Mapping[str, Any]  # the contents of release.json


def table_path(table: str, split: str) -> str:
    return f"data/{table}/{split}.parquet"


class Folder:
    def __init__(self, root: Traversable) -> None:
        inside = [one for one in root.iterdir() if not _is_ignored(one.name)]
        # A zip holds one folder, and unzipping it may have made another around that.
        self.root = inside[0] if len(inside) == 1 and inside[0].is_dir() else root

    @property
    def paths(self) -> list[str]:
        return sorted(_paths(self.root))

    def text(self, path: str) -> str:
        if not (self.root / path).is_file():
            raise Refusal(f"it has no {path}, so it is no whole release")
        return (self.root / path).read_text(encoding="utf-8-sig")

    def json(self, path: str) -> Any:
        return json.loads(self.text(path))

    @cached_property
    def facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = self.json(FACTS)
        if facts["format"] > FORMAT:
            raise Refusal(f"it was made by the newer Panch {facts['panch']}; upgrade to read it")
        return facts

    @property
    def language(self) -> languages.Language:
        """What its translations mix with English."""
        return languages.parse(str(self.facts.get(LANGUAGE_COLUMN, languages.HINGLISH.tag)))

    def sha256(self, path: str) -> str:
        file: Any
        with (self.root / path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def stated_sums(self) -> dict[str, str]:
        lines = list(filter(None, self.text(SUMS).splitlines()))
        found = [match for line in lines if (match := SUM_LINE.fullmatch(line))]
        if len(found) < len(lines):
            raise Refusal(f"{SUMS} has a line that is not a checksum and a path")
        return {match[2]: match[1] for match in found}

    @cached_property
    def tables(self) -> dict[str, list[str]]:
        """The splits that each table has rows in."""
        paths = set(self.paths)
        names = sorted({found[1] for path in paths if (found := TABLE_FILE.fullmatch(path))})
        return {n: [s for s in splits.NAMES if table_path(n, s) in paths] for n in names}

    def split(self, table: str, split: str, columns: Sequence[str]) -> pd.DataFrame:
        file: Any
        with (self.root / table_path(table, split)).open("rb") as file:
            return pd.read_parquet(file, columns=list(columns))

    def columns(self, table: str) -> list[str]:
        from pyarrow import parquet  # here, since most processes never need its memory

        file: Any
        with (self.root / table_path(table, self.tables[table][0])).open("rb") as file:
            return list(parquet.read_schema(file).names)

    def table(self, table: str, *columns: str) -> pd.DataFrame:
        """The rows of all splits. Each document's rows stay together and in order."""
        parts = [self.split(table, split, columns) for split in self.tables.get(table, ())]
        return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=list(columns))


def row_set(table: pd.DataFrame) -> set[tuple[Any, ...]]:
    return set(table.itertuples(index=False, name=None))


def _paths(folder: Traversable, prefix: str = "") -> Iterator[str]:
    for one in folder.iterdir():
        if not _is_ignored(one.name):
            yield from _paths(one, f"{prefix}{one.name}/") if one.is_dir() else [prefix + one.name]


def _is_ignored(name: str) -> bool:
    """Files that Git, the Hugging Face Hub and file managers add."""
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")
