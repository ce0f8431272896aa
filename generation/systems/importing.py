"""Store summaries and scores that were made elsewhere. Storing them again adds nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import isclose

from django.db import transaction

from corpora.errors import Refusal
from corpora.formats.outputs import UNNAMED_SYSTEM, OutputRecord
from corpora.formats.rows import Problem, RowError
from corpora.formats.scores import ScoreRecord
from corpora.models import Corpus
from generation.models import Metric, Output, Score, System
from generation.models.systems import MAX_NAME_LENGTH
from generation.signals import systems_changed
from generation.systems import registry, scoring

UNSIGNED = "imported, settings not given"
MAX_METRICS = 100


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
    if name or systems_given == {UNNAMED_SYSTEM}:
        name = name or file_name.partition(".")[0]
        records = [replace(record, system=name) for record in records]
    corpus.lock()
    chats = dict(corpus.documents.filter(is_chat=True).values_list("external_id", "pk"))
    systems = {system.name: system for system in corpus.systems.all()}
    rows = Output.objects.filter(system__corpus=corpus).values_list(
        "system__name", "document", "text"
    )
    stored = {(system, chat): text for system, chat, text in rows}
    added, new = Added("summaries"), []
    example = f"; its ids are like {next(iter(chats))!r}" if chats else ""
    for record in records:
        try:
            if (chat := chats.get(record.id)) is None:
                raise RowError(f"the corpus has no chat with the id {record.id!r:.200}{example}")
            if (text := stored.get((record.system, chat))) not in (None, record.summary):
                raise RowError(f"{record.system!r} already has another summary of this chat")
            if (way := direction or record.direction) not in ("", *System.Direction.values):
                raise RowError(f"the direction is {way!r:.40}, not e2e, h2e or h2h")
        except RowError as error:
            added.problems.append(Problem(record.place, str(error)))
            continue
        added.names[record.system] = None
        if text is not None:
            added.known += 1
            continue
        if record.system not in systems:
            systems[record.system] = registry.add(
                corpus,
                record.system,
                direction=way or System.Direction.E2E,
                imported_from=file_name,
                is_finished=True,
            )
        _check_fit(systems[record.system], way)
        stored[record.system, chat] = record.summary
        new.append(Output(system=systems[record.system], document_id=chat, text=record.summary))
    added.new = len(Output.objects.bulk_create(new, batch_size=1000))
    if new:
        scoring.catch_up(corpus)
        systems_changed.send(None, corpus=corpus)
    return added


def _check_fit(system: System, direction: str) -> None:
    if system.model:
        raise Refusal(f"Panch runs the system {system.name!r}; give these summaries another name")
    if direction not in ("", system.direction):
        raise Refusal(f"the system {system.name!r} is {system.direction}, not {direction}")


@transaction.atomic
def import_scores(corpus: Corpus, records: Sequence[ScoreRecord], *, signature: str = "") -> Added:
    """`signature` stands for the settings of scores whose rows give none."""
    corpus.lock()
    own = Output.objects.filter(system__corpus=corpus)
    rows = own.values_list("document__external_id", "system__name", "pk")
    outputs = {(chat, system): pk for chat, system, pk in rows}
    metrics = {(one.name, one.signature): one for one in corpus.metrics.all()}
    systems = sorted({system for _, system in outputs})
    known = Score.objects.filter(metric__in=metrics.values()).values_list(
        "metric", "output", "value"
    )
    stored = {(metric, output): value for metric, output, value in known}
    added, new = Added("scores"), []
    problems: dict[Problem, None] = {}
    for record in records:
        try:
            if record.system not in systems:
                known_names = ", ".join(systems) or "none"
                raise RowError(
                    f"there is no system {record.system!r:.120}; known: {known_names:.300}"
                )
            if (output := outputs.get((record.id, record.system))) is None:
                raise RowError(
                    f"{record.system!r:.200} has no summary of a chat {record.id!r:.200}"
                )
            key = (record.metric, record.signature or signature or UNSIGNED)
            metric = metrics[key] = metrics.get(key) or _add_metric(corpus, *key)
            value = stored.get((metric.pk, output))
            # A spreadsheet keeps fewer digits than it was given.
            if value is not None and not isclose(value, record.value, rel_tol=1e-9):
                raise RowError(
                    f"another {record.metric} is stored; remove that metric to replace it"
                )
        except RowError as error:
            problems[Problem(record.place, str(error))] = None  # once, though a row has many scores
            continue
        added.names[record.metric] = None
        if value is None and not metric.scoring_id:  # the workers fill their own metrics
            stored[metric.pk, output] = record.value
            new.append(Score(metric=metric, output_id=output, value=record.value))
        else:
            added.known += 1
    added.new, added.problems = len(Score.objects.bulk_create(new, 1000)), list(problems)
    return added


def _add_metric(corpus: Corpus, name: str, signature: str) -> Metric:
    if len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise RowError(f"a metric's name takes up to {MAX_NAME_LENGTH} printable characters")
    if corpus.metrics.count() >= MAX_METRICS:
        raise Refusal(f"a corpus takes up to {MAX_METRICS} metrics, and {name!r} would be one more")
    return corpus.metrics.create(name=name, signature=signature)
