"""Turn a model's quotes into spans. Models copy words well, and count characters badly."""

from collections.abc import Mapping, Sequence

import regex

from annotation.questions.types import Span
from annotation.stats.spans import UNSPACED
from generation.endpoints.items import Unusable

# A word without its punctuation, or else one character with its accents or joined emoji.
UNIT = regex.compile(rf"(?:(?![{UNSPACED}])(?=\w)\X)+|\X")
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def located(marks: Sequence[Mapping[str, str]], summary: str, field: str) -> list[Span]:
    """A mark that is given again goes to the next place that has its words, if there is one."""
    spans: list[Span] = []
    for mark in marks:
        places = _places(mark["quote"], summary)
        if not places:
            raise Unusable(f"the reply quoted words that are not in the summary, at {field}")
        own = (Span(start=start, end=end, label=mark["label"]) for start, end in places)
        spans += [one for one in own if one not in spans][:1]
    return spans


def _places(quote: str, summary: str) -> list[tuple[int, int]]:
    """Spaces and the shape of quotation marks may differ. Case may too, as a last resort."""
    if not (words := quote.translate(STRAIGHT_QUOTES).split()):
        return []
    pattern, text = r"\s+".join(map(regex.escape, words)), summary.translate(STRAIGHT_QUOTES)
    edges = {0, *(unit.end() for unit in UNIT.finditer(summary))}
    exact, any_case = (
        [found.span() for found in regex.finditer(pattern, text, flags)]
        for flags in (0, regex.IGNORECASE)
    )
    for found in (exact, any_case):
        if whole := [place for place in found if edges.issuperset(place)]:
            return whole
    # Only a part of a word was quoted. Annotators' selections snap to whole words too.
    return [
        (max(at for at in edges if at <= start), min(at for at in edges if at >= end))
        for start, end in exact
    ]
