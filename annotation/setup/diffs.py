"""What changed between two versions of a longer text."""

import re
from difflib import SequenceMatcher

# Comparing words takes quadratic time, and says little about a passage that was rewritten.
MAX_COMPARED_BY_WORD = 1500


def changed_lines(old: str, new: str) -> list[list[tuple[str, str]]]:
    """Each line that differs, in pieces of ("same", "removed" or "added", text)."""
    before, after = ([line for line in text.splitlines() if line.strip()] for text in (old, new))
    lines = []
    for tag, a, a_end, b, b_end in SequenceMatcher(None, before, after).get_opcodes():
        removed, added = before[a:a_end], after[b:b_end]
        if tag == "equal":
            continue
        if len(removed) == len(added) and max(map(len, removed + added)) <= MAX_COMPARED_BY_WORD:
            lines += list(map(word_diff, removed, added))
        else:
            lines += [[("removed", line)] for line in removed] + [
                [("added", line)] for line in added
            ]
    return lines


def word_diff(old: str, new: str) -> list[tuple[str, str]]:
    before, after = (re.findall(r"\S+", text) for text in (old, new))
    pieces = []
    for tag, a, a_end, b, b_end in SequenceMatcher(None, before, after, False).get_opcodes():
        if tag == "equal":
            pieces.append(("same", " ".join(before[a:a_end])))
        else:
            pieces += [("removed", " ".join(before[a:a_end])), ("added", " ".join(after[b:b_end]))]
    return [(kind, text) for kind, text in pieces if text]
