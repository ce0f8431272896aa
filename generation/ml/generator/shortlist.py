"""A model's shortlist: the tokens that the fast mode considers besides the source's own."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from generation.ml import pretrained

FILE = "shortlist.json"
SIZE = 4_000


def write(folder: Path, summaries: Iterable[Sequence[int]], vocabulary_size: int) -> None:
    """The summaries' commonest tokens, filled up with the lowest ids, which are common in text."""
    counts = Counter(token for summary in summaries for token in summary)
    ranked = dict.fromkeys([*(token for token, _ in counts.most_common()), *range(vocabulary_size)])
    (folder / FILE).write_text(json.dumps(sorted(list(ranked)[:SIZE])) + "\n")


def read(model: str, vocabulary_size: int) -> list[int] | None:
    if not (found := pretrained.optional_file(model, FILE)):
        return None
    tokens = json.loads(found.read_text())
    is_list = isinstance(tokens, list) and tokens
    if not (is_list and all(type(id_) is int and 0 <= id_ < vocabulary_size for id_ in tokens)):
        raise ValueError(f"{FILE} takes a list of token ids, from 0 to {vocabulary_size - 1}")
    return list(tokens)
