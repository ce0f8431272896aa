"""Group the spellings of a romanised Hindi word, such as nahi, nahin and nhi."""

import re
from collections import defaultdict
from collections.abc import Mapping
from heapq import nsmallest
from typing import Any

WORDS_COMPARED, WORDS_LISTED = 3000, 20
_SAME_SOUND = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("ee", "i"),
        ("oo", "u"),
        ("w", "v"),
        ("z", "j"),
        ("q", "k"),
        ("ph", "f"),
        (r"(.)\1+", r"\1"),
        ("(?<=ch)(?:ch|h)|(?<=^[yvt][eo])h$", ""),  # achcha and kuchh; yeh and woh
        ("(?<=..)(?:ein|en|ey|ay)$", "e"),
        ("(?<=.[iu])(?<!^hai)n$", ""),  # a nasal is often not written; hain is a plural
        # An unstressed a is often left out: nhi, rha, krna.
        ("(?<=^[^aeiou])a(?=[^aeiou]{1,2}[aeiou])", ""),
    )
]


def skeleton(word: str) -> str:
    """A key shared by a word's spellings. Endings stay, since raha and rahi are different words."""
    for pattern, replacement in _SAME_SOUND:
        word = pattern.sub(replacement, word)
    return word


def variants(counts: Mapping[str, int]) -> list[dict[str, Any]]:
    """The most frequent words that have several spellings, each with its commonest first."""
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for word in nsmallest(WORDS_COMPARED, counts, key=lambda word: (-counts[word], word)):
        groups[skeleton(word)].append(word)
    found: list[dict[str, Any]] = [
        {
            "word": group[0],
            "count": sum(counts[word] for word in group),
            "spellings": [{"text": word, "count": counts[word]} for word in group],
        }
        for group in groups.values()
        if len(group) > 1
    ]
    return sorted(found, key=lambda group: -group["count"])[:WORDS_LISTED]
