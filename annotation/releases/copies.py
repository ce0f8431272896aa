"""Find the texts that would bring a source or a reference into an ids-only release."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from annotation.models import Campaign
from corpora.formats.turns import dialogue_text
from corpora.models import Document

# A text that has this share of a source's words, in the same order, counts as a copy.
NEARLY_ALL = 0.9
# Shorter sources turn up inside other texts by chance, so only an exact match copies them.
SHORTEST_QUOTE = 12
WORD = re.compile(r"[^\W_]+")


class Copies:
    """Case, spacing and punctuation are ignored, since tokenising changes them."""

    def __init__(self, campaign: Campaign, *, with_translations: bool) -> None:
        self._sources: dict[str, set[str]] = {}
        self._letters: dict[str, set[str]] = {}
        for one in campaign.corpus.documents.prefetch_related("utterances").iterator(500):
            sources = set(_sources(one, with_translations=with_translations))
            references = {*one.references, one.translated_summary * with_translations}
            self._sources[one.external_id] = sources
            self._letters[one.external_id] = set(map(_letters, sources | references)) - {""}
        for version in campaign.source_versions.select_related("document").iterator(500):
            name = version.document.external_id
            sources = {version.source, " ".join(text for _, text in version.turns)}
            self._sources[name] |= sources
            self._letters[name] |= set(map(_letters, sources | {version.summary or ""})) - {""}
        self.found: set[tuple[str, str]] = set()
        # Each vote repeats its candidate's text.
        self._is_copy = lru_cache(1024)(self._compare)

    def is_copy(self, document: str, text: str) -> bool:
        if answer := self._is_copy(document, text):
            self.found.add((document, text))
        return answer

    def summary(self, document: str, text: str) -> str:
        """Mask a copy. It keeps its word count and stays distinct, so no statistic changes."""
        if not self.is_copy(document, text):
            return text
        digest = hashlib.sha256(text.encode()).hexdigest()[:12]
        return f"[withheld:{digest}]" + " x" * (len(text.split()) - 1)

    def quoted_in(self, text: str) -> Iterator[tuple[int, int]]:
        """The start and end of each whole source or reference in a text, such as guidelines."""
        places = [at for word in WORD.finditer(text) for at in range(*word.span())]
        letters = _letters(text)
        for quote in {one for own in self._letters.values() for one in own}:
            if len(quote) >= SHORTEST_QUOTE and quote in letters:
                for found in re.finditer(re.escape(quote), letters):
                    yield places[found.start()], places[found.end() - 1] + 1

    def _compare(self, document: str, text: str) -> bool:
        letters = _letters(text)
        return any(
            one in letters if len(one) >= SHORTEST_QUOTE else one == letters
            for one in self._letters[document]
        ) or any(_holds_nearly_all(text, source) for source in self._sources[document])


def _sources(document: Document, *, with_translations: bool) -> Iterator[str]:
    """A chat can be copied with its speakers or without."""
    yield document.source
    turns = sorted(document.utterances.all(), key=lambda turn: turn.position)
    yield " ".join(turn.text for turn in turns)
    if with_translations and document.has_translation:
        yield dialogue_text((turn.speaker, turn.translation) for turn in turns)
        yield " ".join(turn.translation for turn in turns)


def _letters(text: str) -> str:
    """Lower-case letters and digits. İ is replaced, since its lower case is two characters."""
    return "".join(WORD.findall(text)).replace("İ", "i").lower()


def _holds_nearly_all(text: str, source: str) -> bool:
    if len(source) < SHORTEST_QUOTE or len(text) < len(source) / 2:
        return False
    own, wanted = (WORD.findall(one.casefold()) for one in (text, source))
    needed = max(NEARLY_ALL * len(wanted), 2)
    if (Counter(own) & Counter(wanted)).total() < needed:
        return False
    blocks = SequenceMatcher(None, wanted, own, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) >= needed
