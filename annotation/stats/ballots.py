"""The votes on one question, as integer codes. Every statistic starts from here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotation.deferred import pd

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]
Ids = NDArray[np.object_]

LEVELS = ("nominal", "ordinal", "interval")
MAX_LABELS = 200  # that are not numbers


class BallotsError(ValueError):
    """These votes cannot be analysed."""


@dataclass(frozen=True, eq=False)
class Ballots:
    # One code for each vote, in order of item. They index item_ids, annotator_ids and scale.
    items: Codes
    annotators: Codes
    labels: Codes
    sources: Codes
    item_ids: Ids  # in order of first appearance
    annotator_ids: Ids
    source_ids: Ids
    scale: tuple[Any, ...]  # lowest first, so that the last is "yes"
    level: str

    @classmethod
    def of(
        cls,
        *,
        items: Iterable[Any],
        annotators: Iterable[Any],
        labels: Iterable[Any],
        sources: Iterable[Any] | None = None,
        scale: Iterable[Any] | None = None,
        level: str = "nominal",
    ) -> Self:
        """One entry for each vote. `scale` lists the categories, used or not, lowest first."""
        item_codes, item_ids = encode(items)
        annotator_codes, annotator_ids = encode(annotators)
        label_codes, seen = encode(labels, sort=True)
        # Sorted, so that the order of the rows does not change a seeded interval.
        source_codes, source_ids = encode(item_ids if sources is None else sources, sort=True)
        if sources is None:
            source_codes = source_codes[item_codes]
        if not len(item_codes) == len(annotator_codes) == len(label_codes) == len(source_codes):
            raise BallotsError("every vote needs one item, annotator, label and source")
        if not pd.Index(item_codes * len(annotator_ids) + annotator_codes).is_unique:
            raise BallotsError("someone voted twice on one item")
        categories = tuple(seen if scale is None else scale)
        places = _places_on_scale(seen, categories, level)
        order = np.argsort(item_codes, kind="stable")
        return cls(
            items=item_codes[order],
            annotators=annotator_codes[order],
            labels=places[label_codes[order]],
            sources=source_codes[order],
            item_ids=item_ids,
            annotator_ids=annotator_ids,
            source_ids=source_ids,
            scale=categories,
            level=level,
        )

    def where(self, kept: NDArray[np.bool_]) -> Self:
        """Some of the votes, on the same scale."""
        return self.of(
            items=self.item_ids[self.items[kept]],
            annotators=self.annotator_ids[self.annotators[kept]],
            labels=_objects(self.scale)[self.labels[kept]],
            sources=self.source_ids[self.sources[kept]],
            scale=self.scale,
            level=self.level,
        )

    def __len__(self) -> int:
        return len(self.items)

    @property
    def is_ordered(self) -> bool:
        return self.level != "nominal"

    @cached_property
    def panel(self) -> Codes:
        """For each vote, the number of votes on its item."""
        return np.bincount(self.items)[self.items]

    @cached_property
    def matching(self) -> Codes:
        """For each vote, how many on its item gave its label, itself included."""
        cells, _ = pd.factorize(self.items * len(self.scale) + self.labels)
        return np.bincount(cells)[cells]

    @cached_property
    def positions(self) -> Floats:
        """Each category's position from 0 to 1: by its value if numeric, else by its rank."""
        is_numeric = all(isinstance(label, Real) for label in self.scale)
        values = np.array(self.scale if is_numeric else range(len(self.scale)), dtype=float)
        return np.asarray(
            (values - values.min()) / np.ptp(values) if len(values) > 1 else values * 0
        )

    @cached_property
    def distances(self) -> Floats:
        """Between categories: 0 or 1, or on an ordered scale the squared gap in position.

        It has the square of the scale's size, so it is only for a campaign's own questions.
        """
        if self.is_ordered:
            return np.asarray(np.subtract.outer(self.positions, self.positions) ** 2)
        return 1 - np.eye(len(self.scale))

    def item_total(self, values: NDArray[Any]) -> Floats:
        """For each vote, the sum of `values` over the votes on its item."""
        return sum_by(self.items, values, len(self.item_ids))[self.items]


def encode(values: Iterable[Any], *, sort: bool = False) -> tuple[Codes, Ids]:
    """A code for each value, and the distinct values as plain Python objects."""
    array = values if isinstance(values, np.ndarray | pd.Series | pd.Index) else _objects(values)
    codes, distinct = pd.factorize(array)
    if (codes < 0).any():
        raise BallotsError("an id or a label is missing; leave such votes out")
    ids = _objects(distinct.tolist())
    if sort:
        with suppress(TypeError):  # values of several types stay in order of appearance
            order = np.argsort(ids)
            return np.argsort(order)[codes], ids[order]
    return codes, ids


def pooled(questions: Sequence[Ballots], scale: Iterable[Any]) -> Ballots:
    """Merge the questions into one, in which each (item, question) is an item."""
    step = len(questions)
    return Ballots.of(
        items=np.concatenate([own.items * step + index for index, own in enumerate(questions)]),
        annotators=np.concatenate([own.annotator_ids[own.annotators] for own in questions]),
        labels=np.concatenate([_objects(own.scale)[own.labels] for own in questions]),
        sources=np.concatenate([own.source_ids[own.sources] for own in questions]),
        scale=scale,
        level=questions[0].level,
    )


def common_annotators(questions: Sequence[Ballots]) -> tuple[list[Codes], Ids]:
    """For each question its votes' annotators, as codes into one list of everyone."""
    return _common([(ballots.annotators, ballots.annotator_ids) for ballots in questions])


def common_sources(questions: Sequence[Ballots]) -> tuple[list[Codes], Ids]:
    return _common([(ballots.sources, ballots.source_ids) for ballots in questions])


def sum_by(codes: Codes, values: NDArray[Any] | None, size: int) -> Floats:
    return np.bincount(codes, values, minlength=size).astype(float)


def sum_by_both(
    rows: Codes, columns: Codes, values: NDArray[Any] | None, shape: tuple[int, int]
) -> Floats:
    return sum_by(rows * shape[1] + columns, values, shape[0] * shape[1]).reshape(shape)


def label_name(label: object) -> str:
    return ("no", "yes")[label] if isinstance(label, bool) else str(label)


def _common(coded: list[tuple[Codes, Ids]]) -> tuple[list[Codes], Ids]:
    _, everyone = encode([one for _, ids in coded for one in ids], sort=True)
    place = {one: index for index, one in enumerate(everyone)}
    recoded = [np.array([place[one] for one in ids], dtype=np.intp)[codes] for codes, ids in coded]
    return recoded, everyone


def _objects(values: Iterable[Any]) -> Ids:
    return np.fromiter(values, dtype=object)  # np.array would unpack ids that are tuples


def _places_on_scale(seen: Ids, scale: tuple[Any, ...], level: str) -> Codes:
    if level not in LEVELS:
        raise BallotsError(f"the level {level!r} is not one of {', '.join(LEVELS)}")
    words = [label for label in scale if not isinstance(label, Real)]
    if len(words) > MAX_LABELS:
        raise BallotsError(
            f"there are {len(words):,} different labels that are not numbers, and the limit is "
            f"{MAX_LABELS}; free text cannot be compared as votes"
        )
    place = {label: index for index, label in enumerate(scale)}
    if len(place) < len(scale):
        raise BallotsError("the scale lists a label twice")
    if strays := [label for label in seen if label not in place]:
        raise BallotsError(f"the label {label_name(strays[0])!r} is not on the scale")
    if level == "interval" and words:
        raise BallotsError(f"the interval level needs numbers, and {words[0]!r} is not one")
    return np.array([place[label] for label in seen], dtype=np.intp)
