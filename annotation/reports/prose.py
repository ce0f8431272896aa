"""Numbers and lists of names, inside a sentence."""

from collections.abc import Sequence

MOST_LISTED = 5


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], *, most: int | None = MOST_LISTED, last_word: str = "and") -> str:
    """As in "a, b and c". A list of more than `most` ends in "and 4 others"."""
    if most and len(names) > most:
        names = [*names[: most - 2], f"{len(names) - most + 2:,} others"]
    return f" {last_word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
