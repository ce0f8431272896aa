"""What a set of texts consists of, so that pages and messages can call them by the right word."""

import re
from collections.abc import Sequence
from enum import StrEnum

SAMPLE_SIZE = 200  # the first texts decide for all
MAX_SENTENCE_LENGTH = 500
# Three lower-case letters before the stop, so that "Mr. Rao" and "U.S. Navy" end no sentence.
SECOND_SENTENCE = re.compile(r"\n|[a-z]{3}[.!?][\"”’]? +[\"“‘]?[A-Z]|[।。]\s*\w")


class Material(StrEnum):
    CHAT = "chat"
    ARTICLE = "article"
    SENTENCE = "sentence"

    @property
    def is_chat(self) -> bool:
        return self is Material.CHAT

    @property
    def noun(self) -> str:
        return self.value

    @property
    def plural(self) -> str:
        return f"{self.noun}s"

    def worded(self, text: str) -> str:
        """One of Panch's own texts, with its `{noun}` and `{plural}` filled in."""
        return text.format(noun=self.noun, plural=self.plural)

    @property
    def with_article(self) -> str:
        return f"an {self.noun}" if self is Material.ARTICLE else f"a {self.noun}"

    def counted(self, count: int) -> str:
        return f"{count:,} {self.noun if count == 1 else self.plural}"


def of_texts(texts: Sequence[str]) -> Material:
    """For texts that are not chats: sentences if most are one sentence, and otherwise articles."""
    sample = texts[:SAMPLE_SIZE]
    longer = sum(len(t) > MAX_SENTENCE_LENGTH or bool(SECOND_SENTENCE.search(t)) for t in sample)
    return Material.ARTICLE if 2 * longer >= len(sample) > 0 else Material.SENTENCE
