"""Find people's names in what others wrote, and take them out."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from annotation import kinds
from annotation.setup import default_guidelines

Span = tuple[int, int]
WITHHELD = "[withheld]"
# Unlike \b, these find the name in asha_run.csv.
WORD_START, WORD_END = r"(?<![^\W_])", r"(?![^\W_])"
# As account names these identify nobody, and guidelines need the words.
ROLES = {"admin", "annotator", "lead", "rater", "reviewer", "translator"}
# These can be names too, but only with a capital.
SHORT_WORDS = {
    *("am", "an", "as", "at", "be", "by", "do", "go", "he", "hi", "if", "in", "is"),
    *("it", "me", "my", "no", "of", "oh", "ok", "on", "or", "so", "to", "up", "us", "we"),
}


def any_of(words: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(filter(None, words), key=len, reverse=True)
    choices = "|".join(map(re.escape, longest_first)) or "(?!)"
    return re.compile(f"{WORD_START}(?:{choices}){WORD_END}", re.IGNORECASE)


def found(pattern: re.Pattern[str], text: str) -> list[Span]:
    return [match.span() for match in pattern.finditer(text)]


def identifying(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """The spans that could identify someone: not common words, nor the default guidelines."""
    for start, end in spans:
        line = text[:start].rpartition("\n")[2] + text[start:].partition("\n")[0]
        if _could_be_a_name(text[start:end]) and line not in _default_guideline_lines():
            yield start, end


def without(text: str, spans: Iterable[Span]) -> str:
    """Spans that overlap are withheld as one."""
    parts, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            parts += [text[done:start], WITHHELD]
        done = max(done, end)
    return "".join(parts) + text[done:]


def masked(pattern: re.Pattern[str], text: str) -> str:
    """Replace each match by a run of x of the same length, so token offsets still apply."""
    return pattern.sub(lambda match: "x" * len(match[0]), text)


def _could_be_a_name(word: str) -> bool:
    """Not a voter's small number, nor one Latin letter, since texts are full of both."""
    is_too_short = (len(word) == 1 and word.isascii()) or (len(word) < 3 and word.isdigit())
    return not (is_too_short or word in SHORT_WORDS or word.casefold() in ROLES)


@cache
def _default_guideline_lines() -> frozenset[str]:
    texts = {default_guidelines.of_kind(k.name, one) for k in kinds.every() for one in k.materials}
    return frozenset(line for text in texts for line in text.split("\n"))
