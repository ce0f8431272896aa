"""Every number that a release publishes, computed from its own files."""

from typing import Any

from annotation.releases.folder import Folder
from annotation.releases.publication import publication_of
from annotation.reports.tables import ReportTable
from annotation.stats import splits

SPLIT_NAMES = dict(zip(splits.NAMES, ("train", "validation", "test"), strict=True))


def tables(release: Folder) -> list[ReportTable]:
    publication = publication_of(release.facts["kind"])
    rows = [
        [
            table,
            *(
                len(release.split(table, split, [part.document])) if split in present else 0
                for split in splits.NAMES
            ),
        ]
        for table, part in publication.parts.items()
        if (present := release.tables.get(table))
    ]
    sizes = ReportTable("sizes", "Rows", ("Table", *SPLIT_NAMES.values()), rows)  # type: ignore[arg-type]
    return [sizes, *publication.statistics(release)]


def as_json(found: list[ReportTable]) -> dict[str, Any]:
    return {one.name: {"title": one.title, "note": one.note, "rows": one.plain()} for one in found}
