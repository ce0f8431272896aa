"""Tidy what any model wrote for a box."""

import re

from annotation.kinds.translation.checks import WORD
from annotation.kinds.translation.versions import one_line
from corpora.codemix.languages import HINGLISH, Language

LABELS = r"(here is the |in )?({0}( translation| version)?|translation( in(to)? {0})?)"


def cleaned(source: str, text: str, speaker: str = "", language: Language = HINGLISH) -> str:
    # A model that writes bytes can write a NUL, which PostgreSQL refuses.
    text = one_line(text.replace("\0", ""))
    name, mix = re.escape(language.name), re.escape(language.mix)
    labels = LABELS.format(f"({mix}|(romani[sz]ed )?{name}(-english)?)")
    names = "|".join([labels, "summary", *filter(None, [re.escape(speaker)])])
    label = re.compile(rf"(\**({names})\**:(\*\*)?(\s+|$))+", re.IGNORECASE)
    # Where the English begins alike, it is part of the turn.
    if (found := label.match(text)) and not label.match(source):
        text = text[found.end() :]
    # Bare punctuation would get past the check for an empty box.
    return "" if WORD.search(source) and not any(map(str.isalnum, text)) else text
