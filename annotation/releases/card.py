"""A release's README.md, which is a Hugging Face data set card."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import yaml

from annotation.releases.choices import LICENSES
from annotation.releases.figures import SPLIT_NAMES
from annotation.releases.folder import FACTS, STATISTICS, SUMS, Folder, table_path
from annotation.releases.kinds import PUBLICATIONS
from annotation.reports.escaping import markdown
from annotation.reports.tables import ReportTable

MAX_ROWS = 30
SIZES = (("n<1K", 10**3), ("1K<n<10K", 10**4), ("10K<n<100K", 10**5), ("100K<n<1M", 10**6))
SIMULATED = {
    "admissibility": "**The votes are simulated.** No person judged these summaries.",
    "rating": "**The ratings are simulated.** No person rated these summaries.",
    "translation": "**The translations are model-written samples.** No person translated them.",
}
HEADINGS = {"generators": "Where the candidates are from, by their `run`"}
CAPITALS = {"prolific": "Prolific", "panch": "Panch", "ner": "NER"}
Facts = Mapping[str, Any]


def shown(tables: Sequence[ReportTable]) -> list[ReportTable]:
    """Long tables and the many tests are in statistics.json alone."""
    return [
        one
        for one in tables
        if len(one.rows) <= MAX_ROWS and (one.name == "tests-sum" or "tests-" not in one.name)
    ]


def write(release: Folder, tables: Sequence[ReportTable]) -> str:
    facts = release.facts
    blocks = [
        f"---\n{yaml.safe_dump(_metadata(release, tables[0]), sort_keys=False)}---",
        f"# {markdown(facts['title'])}, {markdown(facts['name'])}",
        *(f"> {warning}" for warning in warnings(release)),
        facts["description"],
        PUBLICATIONS[facts["kind"]].purpose,
        *_tables(release),
        "## Statistics",
        f"`{STATISTICS}` has these and further tables, to six decimal places.",
        *(one.markdown() for one in shown(tables)),
        *_collection(facts),
        "## Checking it",
        f"Made with Panch {facts['panch']} on {facts['made_at'][:10]}. `panch verify FOLDER` "
        f"checks `{SUMS}`, and recomputes the statistics and the derived columns from the raw "
        f"rows. What stands under “How it was collected” is from the campaign’s records, in "
        f"`{FACTS}`.",
        f"Licence: {LICENSES.get(facts['license'], 'not stated')}.",
    ]
    return "\n\n".join(block.strip() for block in blocks if block) + "\n"


def warnings(release: Folder) -> Iterator[str]:
    facts = release.facts
    if facts["simulated"]:
        yield SIMULATED[facts["kind"]]
    if drafts := facts["settings"].get("machine_drafts"):
        models = markdown(", ".join(dict.fromkeys(one["model"] for one in drafts)))
        yield (
            f"**Some translations began as machine drafts**, by {models}, which can shift the "
            "mixing. `draft_group` says which, and `draft_change` how far they were edited."
        )
    if missing := facts.get("missing_answers"):
        yield f"**The study was not finished.** Answers that were still missing: {missing:,}."
    if facts["ids_only"]:
        yield (
            "**The sources are not included.** Get them from their owners, and join them by id. "
            "`source_sha256` in `documents` tells whether you have the same text."
        )
    if copies := facts.get("copies_withheld"):
        mask = "runs of x" if facts["kind"] == "translation" else "`[withheld:…] x x …`"
        yield f"**Texts that copy a source or a reference read {mask}.** There are {copies:,}."


def _metadata(release: Folder, sizes: ReportTable) -> dict[str, Any]:
    facts, publication = release.facts, PUBLICATIONS[release.facts["kind"]]
    configs = [
        {
            "config_name": table,
            "data_files": [
                {"split": SPLIT_NAMES[split], "path": table_path(table, split)}
                for split in release.tables[table]
            ],
        }
        for table in publication.parts
        if table in release.tables
    ]
    rows = sum(cell for cell in sizes.rows[0] if isinstance(cell, int))
    is_translation = facts["kind"] == "translation"
    makers = ["crowdsourced"] if facts["quality_control"]["from_prolific"] else []
    makers = ["machine-generated"] if facts["simulated"] else makers
    metadata = {
        "pretty_name": f"{facts['title']}, {facts['name']}",
        "license": facts["license"],
        "language": ["en", "hi"] if is_translation else [],
        "annotations_creators": makers,
        "task_categories": [publication.task],
        "size_categories": [next((name for name, top in SIZES if rows < top), "1M<n<10M")],
        "tags": ["panch", *["code-mixing"] * is_translation, *["synthetic"] * facts["simulated"]],
        "configs": [configs[0] | {"default": True}, *configs[1:]],
    }
    return {name: value for name, value in metadata.items() if value}


def _tables(release: Folder) -> Iterator[str]:
    parts, splits = PUBLICATIONS[release.facts["kind"]].parts, release.facts["splits"]
    yield "## Tables"
    yield (
        "```python\nfrom datasets import load_dataset\n\n"
        f'rows = load_dataset("path/to/this/folder", "{next(iter(parts))}")\n```'
    )
    yield "\n".join(f"- `{n}`: {part.about}" for n, part in parts.items() if n in release.tables)
    shares = "/".join(f"{share:g}" for share in splits["shares"])
    yield (
        f"A document’s rows are all in one split, drawn from its id with shares of {shares} and "
        f"seed {splits['seed']}. People appear under pseudonyms."
    )


def counts_collected(facts: Facts) -> list[str]:
    """The lines about how it was collected that hold a number."""
    lines = "\n".join(_collection(facts)).splitlines()
    return [line for line in lines if any(map(str.isdigit, line))]


def _collection(facts: Facts) -> Iterator[str]:
    yield "## How it was collected"
    overlap = None if facts["kind"] == "translation" else facts["overlap"]
    yield _listed({"votes_on_a_candidate": overlap, **facts["quality_control"]})
    yield "### Guidelines"
    yield "\n".join(
        f"- [Version {one['version']}]({one['file']}), from {one['created_at'][:10]}. "
        f"Answers and corrections under it: {one['answers']:,}."
        for one in facts["guidelines"]
    )
    yield "### Exclusions"
    yield (
        "\n".join(
            f"- {one['annotator']}. Tasks discarded: {one['tasks_discarded']:,}. "
            # Format 1 gave a reason, and `verify` looks for the whole line.
            f"{markdown(one.get('reason', ''))}".rstrip()
            for one in facts["exclusions"]
        )
        or "Nobody’s work was excluded."
    )
    for name, settings in facts["settings"].items():
        if settings:
            yield f"### {HEADINGS.get(name) or _label(name)}"
            yield _listed(settings) if isinstance(settings, dict) else _each_on_a_line(settings)


def _listed(settings: Facts) -> str:
    given = ((name, value) for name, value in settings.items() if value not in (None, ""))
    return "\n".join(f"- {_label(name)}: {_value(value)}" for name, value in given)


def _each_on_a_line(entries: Sequence[Facts]) -> str:
    lines = (_listed(entry).removeprefix("- ").replace("\n- ", ". ") for entry in entries)
    return "\n".join(f"- {line}." for line in lines)


def _label(name: str) -> str:
    words = " ".join(CAPITALS.get(word, word) for word in name.split("_"))
    return words[0].upper() + words[1:]


def _value(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return markdown(value if isinstance(value, str) else json.dumps(value))
