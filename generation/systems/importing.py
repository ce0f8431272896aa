"""Store summaries and scores that were made elsewhere. Storing them again adds nothing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import isclose

from django.db import transaction

from corpora.errors import Refusal
from corpora.formats.files import without_endings
from corpora.formats.outputs import UNNAMED_SYSTEM, OutputRecord
from corpora.formats.rows import Problem, RowError, plain_heading
from corpora.formats.scores import ScoreRecord
from corpora.formats.system_summaries import BY_PLACE
from corpora.models import Corpus
from generation.models import Metric, Output, Score, System
from generation.models.systems import MAX_NAME_LENGTH
from generation.signals import systems_changed
from generation.systems import registry, scoring

UNSIGNED = "imported, settings not given"
MAX_METRICS = 100
# Headings that do not say which metric it is.
NAMELESS = ("score", "scores", "value")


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


@transaction.atomic
def import_summaries(
    corpus: Corpus,
    records: Sequence[OutputRecord],
    *,
    file_name: str,
    name: str = "",
    direction: str = "",
) -> Added:
    """`direction` is for the systems that are new. `name` is for a file of one system."""
    systems_given = {record.system for record in records}
    if name and len(systems_given) > 1:
        raise Refusal(f"the file names {len(systems_given)} systems, so it cannot take one name")
    corpus.lock()
    registry.check_direction(direction, material := corpus.material())
    documents = dict(corpus.summarised().values_list("external_id", "pk"))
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
    added, new = Added("summaries"), []
    marked: defaultdict[tuple[str, str, bool], list[int]] = defaultdict(list)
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
                    marked[record.system, mark, is_cut].append(document)
            continue
        if record.system not in systems:
            systems[record.system] = registry.add(
                corpus,
                record.system,
                direction=way or System.Direction.E2E,
                imported_from=file_name,
                is_named_after_file=is_named_after_file,
                is_finished=True,
            )
        _check_fit(systems[record.system], way)
        stored[record.system, document] = record.summary
        new.append(
            Output(
                system=systems[record.system],
                document_id=document,
                text=record.summary,
                source_cut=record.source_cut,
                summary_cut=record.summary_cut,
            )
        )
    added.new = len(Output.objects.bulk_create(new, batch_size=1000))
    for (system, mark, is_cut), own in marked.items():
        unrecorded = Output.objects.filter(system=systems[system], **{mark: None})
        for start in range(0, len(own), 1000):
            unrecorded.filter(document__in=own[start : start + 1000]).update(**{mark: is_cut})
    if new:
        scoring.catch_up(corpus)
        systems_changed.send(None, corpus=corpus)
    return added


def _system_of_file(
    file_name: str,
    texts: Mapping[int, str],
    systems: Mapping[str, System],
    stored: Mapping[tuple[str, int], str],
) -> str:
    """The file's name, unless its summaries were imported before and go by another."""
    if known := _imported_as(file_name, texts, systems.values(), stored):
        return known
    if _is_another(_agreement(name := without_endings(file_name), texts, stored)):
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
        is_taken = _is_another(_agreement(name, texts, stored))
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


def _is_another(is_same: Sequence[bool]) -> bool:
    """Whether most rows differ from those stored, so that this is another system or metric."""
    return 2 * sum(is_same) < len(is_same)


def _check_fit(system: System, direction: str) -> None:
    if system.model:
        raise Refusal(f"Panch runs the system {system.name!r}; give these summaries another name")
    if direction not in ("", system.direction):
        raise Refusal(f"the system {system.name!r} is {system.direction}, not {direction}")


@transaction.atomic
def import_scores(
    corpus: Corpus,
    records: Sequence[ScoreRecord],
    *,
    file_name: str = "",
    name: str = "",
    signature: str = "",
) -> Added:
    """`name` is for a file of one metric. `signature` is for scores whose rows give none."""
    chosen = {name, *(record.metric for record in records)}
    corpus.lock()
    records = _named(corpus, records, name, without_endings(file_name), signature)
    own = Output.objects.filter(system__corpus=corpus)
    rows = own.values_list("document__external_id", "system__name", "pk")
    outputs = {(document, system): pk for document, system, pk in rows}
    metrics = {(one.name, one.signature): one for one in corpus.metrics.all()}
    systems = sorted({system for _, system in outputs})
    known = Score.objects.filter(metric__in=metrics.values()).values_list(
        "metric", "output", "value"
    )
    stored = {(metric, output): value for metric, output, value in known}
    added, new = Added("scores"), []
    problems: dict[Problem, None] = {}
    agreement: defaultdict[str, list[bool]] = defaultdict(list)
    for record in records:
        try:
            if record.system not in systems:
                known_names = ", ".join(systems) or "none"
                raise RowError(
                    f"there is no system {record.system!r:.120}; known: {known_names:.300}"
                )
            if (output := outputs.get((record.id, record.system))) is None:
                raise RowError(
                    f"{record.system!r:.200} has no summary with the id {record.id!r:.200}"
                )
            key = (record.metric, record.signature or signature or UNSIGNED)
            if key not in metrics:
                metrics[key] = _add_metric(corpus, *key, after_file=record.metric not in chosen)
            metric = metrics[key]
            value = stored.get((metric.pk, output))
            if value is not None:
                # A spreadsheet keeps fewer digits than it was given.
                agreement[record.metric].append(isclose(value, record.value, rel_tol=1e-9))
                if not agreement[record.metric][-1]:
                    raise RowError(
                        f"another {record.metric} is stored; remove that metric to replace it"
                    )
        except RowError as error:
            problems[Problem(record.place, str(error))] = None  # once, though a row has many scores
            continue
        added.names[record.metric] = None
        if value is None and not metric.scoring_id:  # the workers fill their own metrics
            stored[metric.pk, output] = record.value
            new.append(
                Score(metric=metric, output_id=output, value=record.value, text_cut=record.text_cut)
            )
        else:
            added.known += 1
    if others := [metric for metric, is_same in agreement.items() if _is_another(is_same)]:
        raise Refusal(
            f"a metric named {others[0]!r} has other scores for these summaries; "
            "rename or remove that metric, or give these another --name"
        )
    added.new, added.problems = len(Score.objects.bulk_create(new, 1000)), list(problems)
    return added


def _named(
    corpus: Corpus, records: Sequence[ScoreRecord], name: str, stem: str, signature: str
) -> list[ScoreRecord]:
    given = {record.metric for record in records}
    if name and len(given) > 1:
        raise Refusal(f"the file has {len(given)} metrics, so it cannot take one name")
    names = {one: name or one for one in given}
    headings = {record.metric for record in records if record.is_heading and stem and not name}
    for heading in (one for one in headings if plain_heading(one) in NAMELESS):
        own = [record for record in records if record.metric == heading]
        of_file = stem if len(given) == 1 else f"{stem}-{heading}"
        holders = _holding(corpus, own, own[0].signature or signature or UNSIGNED)
        names[heading] = holders[0] if holders and of_file not in holders else of_file
    return [replace(record, metric=names[record.metric]) for record in records]


def _holding(corpus: Corpus, records: Sequence[ScoreRecord], signature: str) -> list[str]:
    """The names of imported metrics with just these scores, to recognise a renamed one."""
    given = {(record.id, record.system, record.value) for record in records}
    fields = ("output__document__external_id", "output__system__name", "value")
    return [
        metric.name
        for metric in corpus.metrics.filter(scoring=None, signature=signature).order_by("pk")
        # A few of the file's rows may have been skipped then.
        if (stored := set(metric.scores.values_list(*fields))) <= given
        and 2 * len(stored) > len(given)
    ]


def _add_metric(corpus: Corpus, name: str, signature: str, *, after_file: bool) -> Metric:
    if not registry.is_name(name):
        raise RowError(f"a metric's name takes up to {MAX_NAME_LENGTH} printable characters")
    if corpus.metrics.count() >= MAX_METRICS:
        raise Refusal(f"a corpus takes up to {MAX_METRICS} metrics, and {name!r} would be one more")
    return corpus.metrics.create(name=name, signature=signature, is_named_after_file=after_file)
