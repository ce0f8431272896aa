"""Text with spaces around its punctuation, such as Gigaword's, as people would write it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from corpora.formats.candidates import CandidateRecord
from corpora.formats.sources import SourceRecord

BRACKET = re.compile(r"(?<!\S)-[lr][rsc]b-(?!\S)")
SIGNS = re.compile(r" (?:[.,] |\.$|'s |n't |-[lr]rb- )", re.IGNORECASE)
SAMPLE = 50


def looks_tokenised(records: Sequence[SourceRecord]) -> bool:
    sample = records[:SAMPLE]
    return 2 * sum(bool(SIGNS.search(record.source)) for record in sample) > len(sample)


def detokenised(records: Sequence[SourceRecord]) -> list[SourceRecord]:
    """A text that changes keeps its original beside it."""
    from nltk.tokenize.treebank import TreebankWordDetokenizer  # slow to import

    detokenizer = TreebankWordDetokenizer()

    def both(name: str, text: str) -> dict[str, str]:
        tokens = BRACKET.sub(lambda found: found[0].upper(), text).split()
        joined = detokenizer.detokenize(tokens, convert_parentheses=True)
        return {} if joined in (text, "") else {name: joined, f"original_{name}": text}

    def candidate(one: CandidateRecord) -> CandidateRecord:
        return replace(one, **both("text", one.text))  # type: ignore[arg-type]

    return [
        replace(
            record,
            candidates=list(map(candidate, record.candidates)),
            **both("source", record.source) | both("summary", record.summary),  # type: ignore[arg-type]
        )
        for record in records
    ]
