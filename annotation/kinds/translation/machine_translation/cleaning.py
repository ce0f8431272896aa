"""Tidy what any model wrote for a box."""

import re

from annotation.kinds.translation.checks import WORD
from annotation.kinds.translation.versions import one_line

LANGUAGE = r"(hinglish|hindi|romani[sz]ed hindi|hindi-english)"
LABELS = (
    rf"(here is the |in )?({LANGUAGE}( translation| version)?|translation( in(to)? {LANGUAGE})?)"
)


def cleaned(source: str, text: str, speaker: str = "") -> str:
    # A model that writes bytes can write a NUL, which PostgreSQL refuses.
    text = one_line(text.replace("\0", ""))
    names = "|".join([LABELS, "summary", *filter(None, [re.escape(speaker)])])
    label = re.compile(rf"(\**({names})\**:(\*\*)?(\s+|$))+", re.IGNORECASE)
    # Where the English begins alike, it is part of the turn.
    if (found := label.match(text)) and not label.match(source):
        text = text[found.end() :]
    # Bare punctuation would get past the check for an empty box.
    return "" if WORD.search(source) and not any(map(str.isalnum, text)) else text
