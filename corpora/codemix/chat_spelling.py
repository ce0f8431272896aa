"""How chat respells words: rules that undo it for tagging, and rules that imitate it for training.

The rules are model-written.
"""

import random
import re
import unicodedata
from collections.abc import Iterator

# Each is a pattern and what a writer may put in its place.
RESPELLINGS = {
    "hi": (
        ("aa", "a"),
        ("ee|ii", "i"),
        ("oo|uu", "u"),
        ("v", "w"),
        ("ph", "f"),
        ("z", "j"),
        ("(?<=[eiou])n$", ""),  # a nasal
        ("(?<=[^aeiouy])e$", "y"),  # as writers of Urdu do: mujhy, apny
        ("(?<=[^aeiouy])e$", "ay"),
        ("(?<=[^aeiouy])e$", "ey"),
        ("(?<=.)ai$", "ay"),
        ("(?<=[^aeiou])a(?=[^aeiou])", ""),
        ("(?<=[^aeiou])[aeiu](?=[^aeiou])", ""),
    ),
    "en": (
        ("ing$", "in"),
        (r"(?<=\w)[aeiou](?=\w)", ""),
        (r"(\w)\1", r"\1"),
        ("e$", ""),
        ("tion", "sn"),
        ("ight", "yt"),
    ),
}
MOST_CHANGES = 2
ACCENTS = re.compile("[\u0300-\u036f]")
DOUBLED_END = re.compile(r"(.)\1$")
# A digit for its English sound, as in b4 and l8r.
SOUNDED_DIGIT = re.compile("[a-z]{1,3}[1489][a-z]{0,2}")
# A 2 after a word says it twice, as in dheere2.
SAID_TWICE = re.compile("(?<=[a-z]{2})2$")


def standard(word: str) -> str:
    """A plain word without ornaments: accents, a 2 that repeats it, or a 0 for an o."""
    if not word.isascii():
        word = ACCENTS.sub("", unicodedata.normalize("NFD", word))
    return word if word.isalpha() else SAID_TWICE.sub("", word).replace("0", "o")


def respelt(word: str, language: str, rng: random.Random) -> str:
    """The word with some of the changes that apply to it."""
    for pattern, replacement in RESPELLINGS[language]:
        if rng.random() < 0.4:
            word = re.sub(pattern, replacement, word)
    return word


def respellings(word: str, language: str, changes: int = MOST_CHANGES) -> Iterator[str]:
    """Every spelling that a few changes lead to, some more than once."""
    for pattern, replacement in RESPELLINGS[language] if changes else ():
        if (changed := re.sub(pattern, replacement, word)) != word:
            yield changed
            yield from respellings(changed, language, changes - 1)
