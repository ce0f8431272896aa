"""Check a release against itself, with no database."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from math import isclose
from pathlib import Path

from annotation.releases import card, statistics
from annotation.releases.folder import CARD, FACTS, STATISTICS, SUMS, Folder, row_set
from annotation.releases.publication import publication_of
from annotation.stats.splits import split_of
from corpora.errors import Refusal

# Published numbers have six decimal places, and processors differ in the last bits.
TOLERANCE = 2e-6
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, RecursionError)


@dataclass
class Outcome:
    faults: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # Old and new figures, where a corrected method changes them. Changed findings come first.
    corrections: list[str] = field(default_factory=list)
    changed_findings: int = 0
    files: int = 0
    numbers: int = 0


def verify(path: Path) -> Outcome:
    outcome = Outcome()
    try:
        release = Folder(path if path.is_dir() else zipfile.Path(path))
        _check_sums(release, outcome)
        _recompute(release, outcome)
    except (zipfile.BadZipFile, zlib.error, NotImplementedError) as error:
        raise Refusal(f"it is neither a folder nor a whole zip: {error}") from error
    except (*MALFORMED, OSError, Refusal) as error:
        if not outcome.files:
            raise Refusal(getattr(error, "strerror", None) or str(error)) from error
        cause = error if isinstance(error, Refusal) else f"{type(error).__name__}: {error!s:.200}"
        outcome.faults.append(f"its numbers cannot be recomputed: {cause}")
    return outcome


def discrepancies(release: Folder) -> Iterator[str]:
    """Where the release's tables contradict each other, or release.json."""
    facts = release.facts
    publication = publication_of(facts["kind"])
    for table, part in publication.parts.items():
        for split in release.tables.get(table, ()):
            ids = release.split(table, split, [part.document])[part.document].unique()
            if strays := [one for one in ids if split_of(one, **facts["splits"]) != split]:
                yield f"{table}: {len(strays):,} documents do not belong in {split}: {strays[0]}, …"
    yield from _other_sources(release)
    if set(release.table(publication.raw, "simulated")["simulated"]) != {facts["simulated"]}:
        yield f"{FACTS} and the {publication.raw} disagree on whether they are simulated"
    yield from publication.discrepancies(release)


def _other_sources(release: Folder) -> Iterator[str]:
    """A table's `source` column must match that of `documents`."""
    parts = publication_of(release.facts["kind"]).parts
    if release.facts["ids_only"] or "source" not in release.columns("documents"):
        return
    known = row_set(release.table("documents", "id", "source"))
    for table, part in parts.items():
        if "source" in part.withheld:
            named = row_set(release.table(table, part.document, "source"))
            if strays := sorted(named - known):
                yield f"{table}: the source of {strays[0][0]} differs from that in documents"


def _check_sums(release: Folder, outcome: Outcome) -> None:
    stated, present = release.stated_sums(), set(release.paths)
    outcome.files = len(stated) or 1
    for path, digest in stated.items():
        if path not in present:
            outcome.faults.append(f"{path} is missing")
        elif release.sha256(path) != digest:
            outcome.faults.append(f"{path} has changed: its checksum differs")
    for path in sorted(present - {*stated, SUMS}):
        is_read = path in (CARD, FACTS, STATISTICS) or path.startswith("data/")
        (outcome.faults if is_read else outcome.remarks).append(f"{path} is not in {SUMS}")


def _recompute(release: Folder, outcome: Outcome) -> None:
    facts, publication = release.facts, publication_of(release.facts["kind"])
    outcome.faults += discrepancies(release)
    tables, corrections = publication.as_published(release, statistics.tables(release))
    outcome.corrections = [line for _, line in sorted(corrections, key=lambda one: not one[0])]
    outcome.changed_findings = sum(is_changed for is_changed, _ in corrections)
    published = dict(_numbers({n: one["rows"] for n, one in release.json(STATISTICS).items()}))
    found = dict(_numbers({one.name: one.plain() for one in tables}))
    outcome.numbers = sum(value is not None for value in published.values())
    # A later Panch may compute more than this release published, and that is no fault.
    wrong = [
        f"{STATISTICS}, {' / '.join(key)}: it says {value}, and the rows give {found.get(key)}"
        for key, value in published.items()
        if key not in found or not _same(value, found[key])
    ]
    text = release.text(CARD)
    lines = set(text.splitlines())
    wrong += [
        f"{CARD}, {one.title}: it lacks the row {row}"
        for one in card.shown(facts, tables)
        if one.name in {name for name, *_ in published} or one.title in text
        for row in [line for line in one.markdown().splitlines() if line.startswith("|")][2:]
        if row not in lines
    ]
    wrong += [
        f"{CARD} lacks what {FACTS} says: {line.removeprefix('- ')}"
        for line in card.counts_collected(facts)
        if line not in lines
    ]
    if facts["simulated"] and publication.simulated_warning not in text:
        wrong.append(f"{CARD} no longer says that its data is simulated")
    outcome.faults += wrong
    made_with = {"panch": facts["panch"], **facts["libraries"]}
    if wrong and (others := [f"{n} {v}" for n, v in made_with.items() if version(n) != v]):
        outcome.remarks.append(f"it was made with other versions than yours: {', '.join(others)}")


def _numbers(value: object, key: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], object]]:
    if not isinstance(value, Mapping):
        yield key, value
        return
    for name, inner in value.items():
        yield from _numbers(inner, (*key, name))


def _same(stated: object, found: object) -> bool:
    if isinstance(stated, int | float) and isinstance(found, int | float):
        # P-values are not rounded, so a tiny one is compared by relative error.
        is_tiny = 0 < abs(found) < TOLERANCE / 2
        return isclose(stated, found, rel_tol=1e-6 * is_tiny, abs_tol=TOLERANCE * (not is_tiny))
    return stated == found
