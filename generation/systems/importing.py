"""Store summaries that were made elsewhere. Storing them again adds nothing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from corpora import batches
from corpora.errors import Refusal
from corpora.formats.files import without_endings
from corpora.formats.outputs import UNNAMED_SYSTEM, OutputRecord
from corpora.formats.rows import Problem, RowError
from corpora.formats.system_summaries import BY_PLACE
from corpora.models import Corpus, Document
from corpora.staging import Staging, Stale, at_once
from generation.models import Output, System
from generation.signals import systems_changed
from generation.systems import registry, scoring


@dataclass
class Added:
    noun: str
    new: int = 0
    known: int = 0
    names: dict[str, None] = field(default_factory=dict)  # of the systems or metrics, in order
    problems: list[Problem] = field(default_factory=list)

    def __str__(self) -> str:
        names = f" ({', '.join(self.names)})" if self.names else ""
        return f"{self.new:,} {self.noun} added, {self.known:,} there already{names}."


@dataclass(kw_only=True)
class Summaries(Added):
    """What becomes of each. A document goes by its id, or by minus its place among the `coming`."""

    noun: str = "summaries"
    coming: Sequence[Document]
    as_matched: dict[str, int]  # the stored systems' ids
    systems: dict[str, System]  # with the new ones, which are unsaved
    outputs: list[tuple[OutputRecord, int]] = field(default_factory=list)  # new, with documents
    marked: defaultdict[tuple[str, str, bool], list[int]] = field(
        default_factory=lambda: defaultdict(list)
    )
    holders: dict[str, System] = field(default_factory=dict)  # of the staged outputs
    ids: list[int] = field(default_factory=list)  # of those

    @property
    def rows(self) -> float:
        return sum(map(_weight, self.outputs))

    def document_id(self, key: int) -> int:
        return key if key > 0 else self.coming[-key - 1].pk

    def stage(self, staging: Staging) -> None:
        for chunk in batches.weighed(self.outputs, _weight):
            with staging.batch():
                rows = [
                    (self._holder(one.system, staging), self.document_id(key), *_copied(one))
                    for one, key in chunk
                ]
                fields = ("system", "document", "text", "source_cut", "summary_cut")
                self.ids += batches.insert(Output(), fields, rows)

    def publish(self, staging: Staging, *, announces: bool = True) -> None:
        corpus, own = staging.target, [holder.pk for holder in self.holders.values()]
        if dict(corpus.systems.exclude(pk__in=own).values_list("name", "pk")) != self.as_matched:
            raise Stale
        for name in self.holders.keys() & self.as_matched.keys():
            self.holders[name].outputs.update(system=self.as_matched[name])
            self.holders[name].delete()
        staging.publish(System.objects.all())
        System.objects.filter(pk__in=own).update(is_finished=True)
        for (system, mark, is_cut), keys in self.marked.items():
            unrecorded = Output.objects.filter(system=self.systems[system], **{mark: None})
            for some in batches.chunks(map(self.document_id, keys), 1000):
                unrecorded.filter(document__in=some).update(**{mark: is_cut})
        if self.outputs:
            scoring.catch_up(corpus)
            if announces:
                systems_changed.send(None, corpus=corpus)

    def _holder(self, name: str, staging: Staging) -> int:
        """A new system itself, or a stand-in for a stored one."""
        if name not in self.holders:
            holder = System(name=name) if name in self.as_matched else self.systems[name]
            holder.corpus = staging.hidden
            holder.save()
            self.holders[name] = holder
        return self.holders[name].pk


def import_summaries(corpus: Corpus, records: Sequence[OutputRecord], **options: Any) -> Added:
    """In one transaction."""
    with at_once(corpus.slug) as staging:
        summaries = match_summaries(staging.target, records, **options)
        summaries.stage(staging)
        summaries.publish(staging)
    return summaries


def document_keys(corpus: Corpus, coming: Sequence[Document]) -> dict[str, int]:
    """Of the documents that its systems summarise, by their imported ids."""
    is_chat = corpus.material(coming).is_chat
    stored = dict(corpus.documents.filter(is_chat=is_chat).values_list("external_id", "pk"))
    return stored | {
        one.external_id: -place for place, one in enumerate(coming, 1) if one.is_chat == is_chat
    }


def match_summaries(
    corpus: Corpus,
    records: Sequence[OutputRecord],
    *,
    file_name: str,
    name: str = "",
    direction: str = "",
    coming: Sequence[Document] = (),
) -> Summaries:
    """`direction` is for the systems that are new. `name` is for a file of one system."""
    systems_given = {record.system for record in records}
    if name and len(systems_given) > 1:
        raise Refusal(f"the file names {len(systems_given)} systems, so it cannot take one name")
    registry.check_direction(direction, material := corpus.material(coming))
    documents = document_keys(corpus, coming)
    systems = {system.name: system for system in corpus.systems.all()}
    rows = Output.objects.filter(system__corpus=corpus).values_list(
        "system__name", "document", "text"
    )
    stored = {(system, document): text for system, document, text in rows}
    is_named_after_file = not name and systems_given == {UNNAMED_SYSTEM}
    if name or is_named_after_file:
        texts = {
            documents[record.id]: record.summary for record in records if record.id in documents
        }
        name = name or _system_of_file(file_name, texts, systems, stored)
        records = [replace(record, system=name) for record in records]
    else:
        records = _as_stored(records, file_name, documents, systems, stored)
    as_matched = {system.name: system.pk for system in systems.values()}
    added = Summaries(coming=coming, as_matched=as_matched, systems=systems)
    example = f"; its ids are like {next(iter(documents))!r}" if documents else ""
    for record in records:
        try:
            if (document := documents.get(record.id)) is None:
                raise RowError(
                    f"the corpus has no {material.noun} with the id {record.id!r:.200}{example}"
                )
            if (text := stored.get((record.system, document))) not in (None, record.summary):
                raise RowError(f"{record.system!r} already has another summary of this {material}")
            if (way := direction or record.direction) not in ("", *System.Direction.values):
                raise RowError(f"the direction is {way!r:.40}, not e2e, h2e or h2h")
            registry.check_direction(way, material)
        except RowError as error:
            added.problems.append(Problem(record.place, str(error)))
            continue
        added.names[record.system] = None
        if text is not None:
            added.known += 1
            for mark in ("source_cut", "summary_cut"):
                if (is_cut := getattr(record, mark)) is not None:
                    added.marked[record.system, mark, is_cut].append(document)
            continue
        if record.system not in systems:
            registry.check_new(record.system, count=len(systems))
            systems[record.system] = System(
                name=record.system,
                direction=way or System.Direction.E2E,
                imported_from=file_name,
                is_named_after_file=is_named_after_file,
            )
        _check_fit(systems[record.system], way)
        stored[record.system, document] = record.summary
        added.outputs.append((record, document))
    added.new = len(added.outputs)
    return added


def _weight(output: tuple[OutputRecord, int]) -> float:
    return 1 + batches.weight_of(output[0].summary)


def _copied(record: OutputRecord) -> tuple[str, bool | None, bool | None]:
    return record.summary, record.source_cut, record.summary_cut


def _system_of_file(
    file_name: str,
    texts: Mapping[int, str],
    systems: Mapping[str, System],
    stored: Mapping[tuple[str, int], str],
) -> str:
    """The file's name, unless its summaries were imported before and go by another."""
    if known := _imported_as(file_name, texts, systems.values(), stored):
        return known
    if is_another(_agreement(name := without_endings(file_name), texts, stored)):
        raise Refusal(
            f"a system named {name!r} has other summaries of these texts; give these another --name"
        )
    return name


def _as_stored(
    records: Sequence[OutputRecord],
    file_name: str,
    documents: Mapping[str, int],
    systems: Mapping[str, System],
    stored: Mapping[tuple[str, int], str],
) -> list[OutputRecord]:
    """The records under their systems' current names, if those were renamed since an import."""
    written: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for record in (one for one in records if one.id in documents):
        written[record.system][documents[record.id]] = record.summary
    others = {name: system for name, system in systems.items() if name not in written}
    names = {}
    for name, texts in written.items():
        is_taken = is_another(_agreement(name, texts, stored))
        if name in systems and not is_taken:
            continue
        renamed = [system for system in others.values() if system.first_name == name]
        if known := _imported_as(file_name, texts, renamed, stored):
            names[name] = others.pop(known).name
        elif is_taken and BY_PLACE.fullmatch(name):
            raise Refusal(
                f"it does not name its systems, and {name!r} has other summaries of these texts; "
                "rename that system first, or give the file a system column"
            )
    return [replace(record, system=names.get(record.system, record.system)) for record in records]


def _imported_as(
    file_name: str,
    texts: Mapping[int, str],
    systems: Iterable[System],
    stored: Mapping[tuple[str, int], str],
) -> str:
    for system in (one for one in systems if one.imported_from == file_name):
        if (same := _agreement(system.name, texts, stored)) and all(same):
            return system.name
    return ""


def _agreement(
    name: str, texts: Mapping[int, str], stored: Mapping[tuple[str, int], str]
) -> list[bool]:
    return [
        stored[name, document] == text
        for document, text in texts.items()
        if (name, document) in stored
    ]


def is_another(is_same: Sequence[bool]) -> bool:
    """Whether most rows differ from those stored, so that this is another system or metric."""
    return 2 * sum(is_same) < len(is_same)


def _check_fit(system: System, direction: str) -> None:
    if system.model:
        raise Refusal(f"Panch runs the system {system.name!r}; give these summaries another name")
    if direction not in ("", system.direction):
        raise Refusal(f"the system {system.name!r} is {system.direction}, not {direction}")
