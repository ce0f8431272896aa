"""Divide a long text into windows or sentences, each of which a selector's model can read whole."""

import re
from typing import Any

from generation.ml import pretrained

# About 7,500 words of English. What comes after is not read, and the source is marked as cut.
MAX_TOKENS = 10_000
# A sentence of up to this many tokens is whole in some window.
OVERLAP = 64
# A window that begins in mid-word may take a few more tokens than it did within the text.
SLACK = 8
# As in corpora/materials.py, so that "Mr. Rao" and "U.S. Navy" end no sentence.
SENTENCE_END = re.compile(r"\n\s*|(?:(?<=[a-z\d]{3}[.!?])|(?<=[.!?][\"”]))\s+(?=[\"“‘]?[A-Z])")


def of(tokenizer: Any, text: str, room: int, overlap: int = OVERLAP) -> list[str]:
    """Each has at most `room` tokens."""
    text = pretrained.detokenised(tokenizer, text)
    options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
    spans = tokenizer(text, return_offsets_mapping=True, **options)["offset_mapping"][:MAX_TOKENS]
    size = room - SLACK
    parts = (spans[at : at + size] for at in range(0, max(len(spans) - overlap, 1), size - overlap))
    return [text[part[0][0] : part[-1][1]].strip() if part else text for part in parts]


def sentences(tokenizer: Any, text: str, room: int) -> list[str]:
    """One of over `room` tokens comes in several parts."""
    whole = SENTENCE_END.split(text.strip())
    return [part for one in whole for part in of(tokenizer, one, room, overlap=0)]
