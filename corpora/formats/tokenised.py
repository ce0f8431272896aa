"""Detect and undo Treebank tokenisation, such as Gigaword's spaces around punctuation."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

from corpora.formats.candidates import CandidateRecord
from corpora.formats.sources import SourceRecord

BRACKET = re.compile(r"(?<!\S)-[lr][rsc]b-(?!\S)")
SIGNS = re.compile(r" (?:[.,] |\.$|'s |n't |-[lr]rb- )", re.IGNORECASE)
LOOSE = re.compile(r"""(?<!\S)(?:[.,;:?!%$()"'`]+|'\w\w?|n't|-[lr][rsc]b-)(?!\S)""", re.IGNORECASE)
SAMPLE = 50


def looks_tokenised(records: Sequence[SourceRecord]) -> bool:
    sample = records[:SAMPLE]
    return 2 * sum(bool(SIGNS.search(record.source)) for record in sample) > len(sample)


def without_tokenisation(text: str) -> str:
    """Without the spaces, quotes and brackets that detokenising changes, or a last full stop."""
    return re.sub(r"""-[lr][rsc]b-|[\s"'`()\[\]{}]""", "", text, flags=re.IGNORECASE).rstrip(".")


def detokenised(records: Sequence[SourceRecord]) -> list[SourceRecord]:
    """A changed source, first reference or candidate keeps its original in `original_*`."""
    from nltk.tokenize.treebank import TreebankWordDetokenizer  # slow to import

    detokenizer = TreebankWordDetokenizer()

    def changes(name: str, text: str) -> dict[str, str]:
        if not LOOSE.search(text):  # NLTK would move the quotes of an ordinary text
            return {}
        # NLTK would take Gigaword's masked digit # for a pound sign, so hide it as NUL.
        lines = map(_as_in_the_treebank, text.replace("#", "\0").split("\n"))
        joined = "\n".join(detokenizer.detokenize(one, convert_parentheses=True) for one in lines)
        joined = joined.replace("\0", "#")
        return {} if joined in (text, "") else {name: joined, f"original_{name}": text}

    def plain(text: str) -> str:
        return changes("text", text).get("text", text)

    def candidate(one: CandidateRecord) -> CandidateRecord:
        return replace(one, **changes("text", one.text))  # type: ignore[arg-type]

    return [
        replace(
            record,
            other_summaries=list(map(plain, record.other_summaries)),
            candidates=list(map(candidate, record.candidates)),
            outputs=[replace(one, text=plain(one.text)) for one in record.outputs],
            **changes("source", record.source) | changes("summary", record.summary),  # type: ignore[arg-type]
        )
        for record in records
    ]


def _as_in_the_treebank(text: str) -> list[str]:
    """NLTK knows brackets only in capitals, and takes every straight quote for a closing one."""
    tokens = BRACKET.sub(lambda found: found[0].upper(), text).split()
    if len(tokens) > 1 and tokens[-1] == "." and tokens[-2].endswith("."):  # as in "U.S. ."
        tokens.pop()
    quotes = cycle(("``", "''"))
    return [next(quotes) if token == '"' else token for token in tokens]
