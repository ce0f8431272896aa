"""What changed between two versions of a longer text."""

from difflib import SequenceMatcher

from annotation.kinds.translation.history import word_diff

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
