"""Candidates of one set that have the same text are judged once, as the first of them."""

from collections.abc import Hashable, Iterable


def judged_as(candidates: Iterable[tuple[int, Hashable]]) -> dict[int, int]:
    """For each candidate's id, the id of the one that annotators are shown.

    `candidates` are ids with their texts, in the set's order. For several sets at once, give a
    pair of set and text in place of each text.
    """
    first: dict[Hashable, int] = {}
    return {pk: first.setdefault(text, pk) for pk, text in candidates}
