"""Match a word against an English source: as written, then by lemma, then by stem."""

from functools import lru_cache

import simplemma

from corpora.codemix.tokens import words

# Shorter forms collide with Hindi: doing gives do, and barring gives bar.
MIN_LETTERS = 4
CACHED_WORDS = 2**17


@lru_cache(maxsize=CACHED_WORDS)
def lemma(word: str) -> str:
    return simplemma.lemmatize(word, lang="en").casefold()


@lru_cache(maxsize=CACHED_WORDS)
def stem(word: str) -> str:
    import snowballstemmer  # here, since most processes never need its memory

    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


class Source:
    def __init__(self, text: str) -> None:
        self.in_order = words(text)
        self.words = set(self.in_order)
        # Translators drop apostrophes, and split "mom's" into "mom ka".
        for word in [word for word in self.words if "'" in word]:
            self.words |= {word.replace("'", ""), word.removesuffix("'s")}
        self.lemmas = set(map(lemma, self.words))
        self.stems = set(map(stem, self.words))

    def match(self, word: str) -> str:
        """How a case-folded word matches the source: exact, lemma or stem. Empty if it does not."""
        if word in self.words:
            return "exact"
        if len(word) < MIN_LETTERS or not self.words:
            return ""
        if len(form := lemma(word)) >= MIN_LETTERS and form in self.lemmas:
            return "lemma"
        if len(form := stem(word)) >= MIN_LETTERS and form in self.stems:
            return "stem"
        return ""
