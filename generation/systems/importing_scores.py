"""Store scores that were made elsewhere. Storing them again adds nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import isclose

from corpora import batches
from corpora.errors import Refusal
from corpora.formats.files import without_endings
from corpora.formats.rows import Problem, RowError, plain_heading
from corpora.formats.scores import ScoreRecord
from corpora.models import Corpus
from corpora.staging import Staging, Stale
from generation.models import Metric, Output, Score
from generation.models.systems import MAX_NAME_LENGTH
from generation.systems import registry
from generation.systems.importing import Added, is_another

UNSIGNED = "imported, settings not given"
MAX_METRICS = 100
# Headings that do not say which metric it is.
NAMELESS = ("score", "scores", "value")
Key = tuple[str, str]  # a metric's name and signature


@dataclass(kw_only=True)
class Scores(Added):
    noun: str = "scores"
    as_matched: dict[Key, int]  # the stored metrics' ids
    metrics: dict[Key, Metric]  # with the new ones, which are unsaved
    scores: list[tuple[Key, int, ScoreRecord]] = field(default_factory=list)  # new, with outputs
    holders: dict[Key, Metric] = field(default_factory=dict)  # of the staged scores

    @property
    def rows(self) -> float:
        return len(self.scores)

    def stage(self, staging: Staging) -> None:
        for chunk in batches.chunks(self.scores, batches.ROWS):
            with staging.batch():
                rows = [
                    (self._holder(key, staging), output, record.value, record.text_cut)
                    for key, output, record in chunk
                ]
                batches.insert(Score(), ("metric", "output", "value", "text_cut"), rows)

    def publish(self, staging: Staging) -> None:
        now = staging.target.metrics.filter(scoring=None).values_list("name", "signature", "pk")
        if {(name, signature): pk for name, signature, pk in now} != self.as_matched:
            raise Stale
        for key in self.holders.keys() & self.as_matched.keys():
            self.holders[key].scores.update(metric=self.as_matched[key])
            self.holders[key].delete()
        staging.publish(Metric.objects.all())

    def _holder(self, key: Key, staging: Staging) -> int:
        """A new metric itself, or a stand-in for a stored one."""
        if key not in self.holders:
            holder = Metric() if key in self.as_matched else self.metrics[key]
            holder.corpus = staging.hidden
            holder.save()
            self.holders[key] = holder
        return self.holders[key].pk


def match_scores(
    corpus: Corpus,
    records: Sequence[ScoreRecord],
    *,
    file_name: str = "",
    name: str = "",
    signature: str = "",
) -> Scores:
    """`name` is for a file of one metric. `signature` is for scores whose rows give none."""
    chosen = {name, *(record.metric for record in records)}
    records = _named(corpus, records, name, without_endings(file_name), signature)
    own = Output.objects.filter(system__corpus=corpus)
    rows = own.values_list("document__external_id", "system__name", "pk")
    outputs = {(document, system): pk for document, system, pk in rows}
    metrics = {(one.name, one.signature): one for one in corpus.metrics.all()}
    systems = sorted({system for _, system in outputs})
    known = Score.objects.filter(metric__in=metrics.values()).values_list(
        "metric", "output", "value"
    )
    keys = {one.pk: key for key, one in metrics.items()}
    stored = {(keys[metric], output): value for metric, output, value in known}
    as_matched = {key: one.pk for key, one in metrics.items() if not one.scoring_id}
    added = Scores(as_matched=as_matched, metrics=metrics)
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
                metrics[key] = _new_metric(
                    *key, count=len(metrics), after_file=record.metric not in chosen
                )
            metric = metrics[key]
            value = stored.get((key, output))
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
            stored[key, output] = record.value
            added.scores.append((key, output, record))
        else:
            added.known += 1
    if others := [metric for metric, is_same in agreement.items() if is_another(is_same)]:
        raise Refusal(
            f"a metric named {others[0]!r} has other scores for these summaries; "
            "rename or remove that metric, or give these another --name"
        )
    added.new, added.problems = len(added.scores), list(problems)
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


def _new_metric(name: str, signature: str, *, count: int, after_file: bool) -> Metric:
    if not registry.is_name(name):
        raise RowError(f"a metric's name takes up to {MAX_NAME_LENGTH} printable characters")
    if count >= MAX_METRICS:
        raise Refusal(f"a corpus takes up to {MAX_METRICS} metrics, and {name!r} would be one more")
    return Metric(name=name, signature=signature, is_named_after_file=after_file)
