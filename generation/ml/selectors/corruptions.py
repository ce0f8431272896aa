"""The paper's five ways to corrupt a summary (its Table 4), and balanced sets made with them.

There is no parser here. Negation and constituents go by word lists, and give nothing when unsure.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from generation.ml.selectors.english import AUXILIARIES, DETERMINERS, PREPOSITIONS, VERBS

Names = list[tuple[str, str]]  # (name, type)
FindNames = Callable[[Sequence[str]], list[Names]]

MIN_SHARED_BIGRAMS = 4
MAX_FRAGMENT_WORDS = 5
NEGATIONS = re.compile(r"\b(?:not|never) |n['’]t\b")
CONTRACTED = re.compile(r"\b(?:won['’]t|can['’]t|cannot)\b")


class Kind(StrEnum):
    ENTITY = "entity replacement"
    NEGATION = "negation"
    INCOMPLETE = "incomplete summary"
    SEARCH = "search and replace"
    SWAP = "swap segments"


@dataclass(frozen=True)
class Contrast:
    """One positive and one negative instance, so any number of them is a balanced set."""

    source: str
    summary: str
    corrupted: str
    kind: Kind


class BigramIndex:
    """Finds the summaries that share enough bigrams with one, without comparing all pairs."""

    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        self.pairs = pairs
        self.holders: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for place, (_, summary) in enumerate(pairs):
            for bigram in _bigrams(summary):
                self.holders[bigram].append(place)

    def similar(self, source: str, summary: str) -> list[str]:
        """Other sources' summaries, except those that say nothing beyond this pair's words."""
        own = _bigrams(summary)
        rarest_first = sorted(own, key=lambda bigram: len(self.holders.get(bigram, ())))
        # Whatever shares four of n bigrams has one among any n - 3, so the commonest three,
        # such as "in the", need no look-up.
        looked_up = rarest_first[: max(0, len(own) - MIN_SHARED_BIGRAMS + 1)]
        places = {place for bigram in looked_up for place in self.holders.get(bigram, ())}
        known = set(_words(f"{source} {summary}"))
        return [
            text
            for other, text in (self.pairs[place] for place in sorted(places))
            if len(own & _bigrams(text)) >= MIN_SHARED_BIGRAMS
            and other != source
            and not known.issuperset(_words(text))
        ]


class Corrupter:
    """For the `wanted` pairs. Similar summaries may come from any of `pairs`."""

    def __init__(
        self, pairs: Sequence[tuple[str, str]], wanted: Sequence[str], find_names: FindNames
    ) -> None:
        self.index = BigramIndex(pairs)
        # The model also marks stray letters, as in "N. Korea".
        self.names = {
            summary: [(name, kind) for name, kind in names if len(name) > 1]
            for summary, names in zip(wanted, find_names(wanted), strict=True)
        }
        self.by_type: defaultdict[str, list[str]] = defaultdict(list)
        for name, kind in sorted({found for names in self.names.values() for found in names}):
            self.by_type[kind].append(name)

    def all_of(self, source: str, summary: str, rng: random.Random) -> dict[Kind, str]:
        """Each corruption that applies. All end as the summary does, which hides them."""
        body, ending = _without_stop(summary)
        similar = self.index.similar(source, summary)
        found = {
            Kind.ENTITY: replace_entity(source, body, self.names[summary], self.by_type, rng),
            Kind.NEGATION: negate(body),
            Kind.INCOMPLETE: fragment(body, rng),
            Kind.SEARCH: _without_stop(rng.choice(similar))[0] if similar else None,
            Kind.SWAP: swap_segments(body),
        }
        return {kind: text + ending for kind, text in found.items() if text and text != body}


def contrasts(
    pairs: Sequence[tuple[str, str]], count: int, find_names: FindNames, seed: int
) -> list[Contrast]:
    """For up to `count` of the pairs, in random order, the kind that has been used least."""
    rng = random.Random(seed)
    drawn = rng.sample(pairs, min(count, len(pairs)))
    corrupter = Corrupter(pairs, [summary for _, summary in drawn], find_names)
    made: list[Contrast] = []
    used: Counter[Kind] = Counter()
    for source, summary in drawn:
        if options := corrupter.all_of(source, summary, rng):
            kind = min(options, key=used.__getitem__)
            used[kind] += 1
            made.append(Contrast(source, summary, options[kind], kind))
    return made


def replace_entity(
    source: str, text: str, names: Names, by_type: Mapping[str, Sequence[str]], rng: random.Random
) -> str | None:
    """With another of its type, none of whose words the source holds."""
    known = set(_words(f"{source} {text}"))
    for name, kind in rng.sample(names, len(names)):
        others = rng.sample(by_type[kind], min(20, len(by_type[kind])))
        place = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
        if place and (new := next((n for n in others if known.isdisjoint(_words(n))), None)):
            return text[: place.start()] + new + text[place.end() :]
    return None


def negate(text: str) -> str | None:
    text = CONTRACTED.sub(lambda found: "will not" if found[0][0] == "w" else "can not", text)
    if "no" in _words(text):  # a second negative would only muddle it
        return None
    if NEGATIONS.search(text):
        return NEGATIONS.sub("", text, count=1)
    words = text.split()
    if verb := _first_verb(words):
        place, negated = verb
        return " ".join([*words[:place], negated, *words[place + 1 :]])
    return None


def fragment(text: str, rng: random.Random) -> str | None:
    """The subject, or the phrase from a preposition on: under half of the summary."""
    words = text.split()
    spans = [words[place:] for place, word in enumerate(words[:-1]) if word in PREPOSITIONS]
    if verb := _first_verb(words):
        spans.append(words[: verb[0]])
    short = [span for span in spans if len(span) <= min(MAX_FRAGMENT_WORDS, len(words) // 2)]
    return _capitalised(" ".join(rng.choice(short)).rstrip(",;:")) if short else None


def swap_segments(text: str) -> str | None:
    words = text.split()
    # "After the storm ferries stop" reads well, so the second part begins inside a phrase.
    cuts = [
        cut
        for cut in range(2, len(words) - 1)
        if abs(2 * cut - len(words)) <= 3
        and words[cut] not in PREPOSITIONS | {"and", "but", "while", "when"}
        and words[cut - 1][-1] not in ",;:"
    ]
    if not cuts:
        return None
    cut = min(cuts, key=lambda cut: abs(2 * cut - len(words)))
    return _capitalised(" ".join(words[cut:] + words[:cut]))


def _first_verb(words: Sequence[str]) -> tuple[int, str] | None:
    """The verb's index, and the words that replace it to negate it."""
    for place, (before, word) in enumerate(pairwise(words), start=1):
        after = words[place + 1] if place + 1 < len(words) else ""
        if before.casefold() in DETERMINERS | PREPOSITIONS or before.endswith(("'s", "’s")):
            continue
        if word in AUXILIARIES:
            return place, f"{word} not"
        if word == "to" and after in VERBS:
            return place, "not to"
        if stem := _stem(word, ("s", ""), ("es", ""), ("ies", "y")):
            return place, f"does not {stem}"
        if stem := _stem(word, ("d", ""), ("ed", ""), ("ied", "y")):
            is_passive = not after or after in PREPOSITIONS
            return place, f"not {word}" if is_passive else f"did not {stem}"
        if word in VERBS and (before.endswith("s") or before.casefold() == "police"):
            return place, f"do not {word}"
    return None


def _stem(word: str, *endings: tuple[str, str]) -> str | None:
    stems = (word.removesuffix(ending) + rest for ending, rest in endings if word.endswith(ending))
    return next((stem for stem in stems if stem in VERBS), None)


def _without_stop(text: str) -> tuple[str, str]:
    body = text.rstrip(" .!?")
    return body, text[len(body) :]


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _bigrams(text: str) -> set[tuple[str, str]]:
    return set(pairwise(_words(text)))
