"""What a vote's label means, however it is spelt."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

Label = bool | int | float | str

YES_OR_NO = {
    **dict.fromkeys(("yes", "y", "true", "t", "1"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0"), False),
}
# How programs and people write "no answer".
NO_VOTE = ("na", "n/a", "nan", "none", "null", "-")
# A comma before three digits may be a thousands separator, so 1,234 is not read as a number.
NUMBER = re.compile(r"[+-]?(?:\d{1,15}(?:\.\d*|,\d\d?)?|\.\d+)(?:[eE][+-]?\d\d?)?")


def yes_or_no(label: str) -> bool | None:
    """True for Yes, y, TRUE or 1, False for their opposites, and None for anything else."""
    return YES_OR_NO.get(str(plain(label)))


def number(label: str) -> int | float | None:
    text = label.replace("\N{MINUS SIGN}", "-")
    if not NUMBER.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    return int(value) if value.is_integer() else value


def meanings(labels: Iterable[str]) -> dict[str, Label]:
    """Map each spelling of one question's labels to a value, so that Yes and y are one label.

    1 and 0 are yes and no unless there are other numbers. So are y, n, t and f, unless they are
    a few among other words.
    """
    counts = Counter(labels)
    values = {label: plain(label) for label in counts}
    answers = {label: answer for label in counts if (answer := yes_or_no(label)) is not None}
    has_numbers = any(not isinstance(values[label], str) for label in counts.keys() - answers)
    if has_numbers or 2 * sum(counts[label] for label in answers) < counts.total():
        return values
    return {**values, **answers}


def in_order(labels: Iterable[Label]) -> list[Label]:
    """No before yes, numbers by value, then words by the alphabet."""
    return sorted(set(labels), key=lambda label: (isinstance(label, str), label))


@lru_cache(maxsize=1000)
def plain(label: str) -> Label:
    value = number(label.strip())
    if value is None:
        return " ".join(unicodedata.normalize("NFC", label).casefold().split())
    return value
