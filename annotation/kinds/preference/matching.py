"""Match a file's preferences to a campaign's pairs, and add the texts and pairs that it lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.kinds.preference import pairs
from annotation.kinds.preference.pairs import Pair
from annotation.kinds.systems import changes, setup
from annotation.kinds.systems.setup import Drawn
from annotation.models import Campaign, Person, RatingSetup
from annotation.setup import documents
from corpora.formats.outputs import OutputRecord
from corpora.formats.preference_sources import sources_of
from corpora.formats.preferences import PreferenceRecord
from corpora.formats.rows import Problem, RowError
from generation.importing import import_records
from generation.models import Output
from generation.systems.importing import import_summaries

Key = tuple[int, frozenset[tuple[str, str]]]  # a document, and each system's name and text


class Located(NamedTuple):
    record: PreferenceRecord
    document: int
    systems: tuple[str, ...]  # by their present names


@dataclass
class Matching:
    """The caller holds the locks of an import of votes."""

    campaign: Campaign
    file_name: str
    by: Person | None
    problems: list[Problem] = field(default_factory=list)
    added: Counter[str] = field(default_factory=Counter)  # by noun
    warnings: list[str] = field(default_factory=list)

    def match(
        self, records: Sequence[PreferenceRecord], *, with_a_seat_each: bool
    ) -> list[tuple[PreferenceRecord, Pair]]:
        """Each record is turned so that its `a` is the pair's."""
        located = self._locate(records)
        self._add_summaries(located)
        keyed = self._keyed(located)
        self._add_pairs(keyed, with_a_seat_each=with_a_seat_each)
        known = {_key(pair): pair for pair in pairs.of(self.campaign)}
        return [
            (
                one.record if one.systems[0] == known[key].a.system else one.record.turned(),
                known[key],
            )
            for one, key in keyed
        ]

    def _locate(self, records: Sequence[PreferenceRecord]) -> list[Located]:
        campaign = self.campaign
        found = dict(documents.of(campaign).values_list("external_id", "pk"))
        own = [one for one in records if bool(one.turns) == campaign.material.is_chat]
        refused = {}
        if sources := sources_of(own):
            imported = import_records(
                campaign.corpus.slug, list(sources.values()), file_name=self.file_name
            )
            self._note(campaign.material.noun, imported.documents.added)
            about = {record.place: name for name, record in sources.items()}
            found |= {about[record.place]: one.pk for record, one in imported.documents.matches}
            refused = {about[one.place]: one.cause for one in imported.documents.problems}
        stored = list(campaign.corpus.systems.all())
        names = {one.first_name: one.name for one in stored} | {
            one.name: one.name for one in stored
        }
        located = []
        for record in records:
            if cause := refused.get(record.about):
                self.problems.append(Problem(record.place, cause))
            elif record.about not in found:
                cause = f"the campaign has no {campaign.material.noun} {record.about!r:.80}"
                self.problems.append(Problem(record.place, cause))
            else:
                own_names = tuple(names.get(name, name) for name in record.systems)
                located.append(Located(record, found[record.about], own_names))
        return located

    def _add_summaries(self, located: Iterable[Located]) -> None:
        """A system keeps one summary of a source. Any further one lives only in its pairs."""
        corpus, known = self.campaign.corpus, set(self._outputs())
        ids, new = dict(corpus.documents.values_list("pk", "external_id")), []
        for record, document, names in located:
            for name, text in zip(names, record.texts, strict=False):
                if (document, name) not in known:
                    known.add((document, name))
                    new.append(OutputRecord(record.place, ids[document], name, text, []))
        if new:
            before = corpus.systems.count()
            self.problems += import_summaries(corpus, new, file_name=self.file_name).problems
            self._note("system", corpus.systems.count() - before, changes_corpus=True)

    def _keyed(self, located: Iterable[Located]) -> list[tuple[Located, Key]]:
        outputs, by_systems = self._outputs(), defaultdict(list)
        for pair in pairs.of(self.campaign):
            by_systems[pair.document_id, frozenset((pair.a.system, pair.b.system))].append(pair)

        def key(record: PreferenceRecord, document: int, names: tuple[str, ...]) -> Key:
            if names[0] == names[1]:
                raise RowError(f"it compares {names[0]!r:.120} with itself")
            for name in (name for name in names if (document, name) not in outputs):
                raise RowError(f"{name!r:.120} has no summary of {record.about!r:.80}")
            if record.texts:
                return document, frozenset(zip(names, record.texts, strict=True))
            if len(met := by_systems[document, frozenset(names)]) > 1:
                raise RowError("these systems meet several times there; give text_a and text_b")
            texts = frozenset((name, outputs[document, name].text) for name in names)
            return _key(met[0]) if met else (document, texts)

        keyed = []
        for one in located:
            try:
                keyed.append((one, key(*one)))
            except RowError as error:
                self.problems.append(Problem(one.record.place, str(error)))
        return keyed

    def _add_pairs(self, keyed: Sequence[tuple[Located, Key]], *, with_a_seat_each: bool) -> None:
        campaign, outputs, stored = self.campaign, self._outputs(), pairs.of(self.campaign)
        known, numbers = set(map(_key, stored)), Counter(pair.document_id for pair in stored)
        votes, drawn = Counter(key for one, key in keyed if one.record.annotator), []
        for (_, document, names), key in keyed:
            if key not in known:
                known.add(key)
                numbers[document] += 1
                sides = [(outputs[document, name], dict(key[1])[name]) for name in names]
                extra = max(votes[key] - campaign.overlap, 0) if with_a_seat_each else 0
                drawn.append(Drawn(document, sides, numbers[document], extra))
        if not drawn:
            return
        is_translated = campaign.tasks.filter(shows_translation=True).exists()
        setup.add_drawn(campaign, drawn, is_translated=is_translated)
        self.added["pair"] += len(drawn)
        lineup, sides = campaign.rating_setup, [side for one in drawn for side in one.summaries]
        lineup.systems.add(*{output.system_id for output, _ in sides})
        smaller = RatingSetup.objects.filter(pk=lineup.pk, sample_size__lt=len(numbers))
        smaller.update(sample_size=len(numbers))
        if further := {(output.pk, text) for output, text in sides if text != output.text}:
            self.warnings.append(
                "further summaries by a system of the same source, which are judged in their own "
                f"pairs and count for that system: {len(further):,}"
            )

    def _outputs(self) -> dict[tuple[int, str], Output]:
        own = Output.objects.filter(system__corpus=self.campaign.corpus_id).select_related("system")
        return {(output.document_id, output.system.name): output for output in own}

    def _note(self, noun: str, count: int, *, changes_corpus: bool = False) -> None:
        """A refusal rolls the additions back."""
        if count or changes_corpus:
            changes.corpus_to_change(self.campaign, self.by)
        self.added[noun] += count


def _key(pair: Pair) -> Key:
    return pair.document_id, frozenset((side.system, side.text) for side in (pair.a, pair.b))
