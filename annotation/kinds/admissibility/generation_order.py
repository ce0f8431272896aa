"""Which step placed each word of a candidate, as in the paper's Table 3."""

from dataclasses import dataclass

from generation.models import Candidate


@dataclass(frozen=True)
class Word:
    text: str
    steps: list[int]  # one for each of its tokens


def words_with_steps(candidate: Candidate) -> list[Word]:
    """Without a recorded order that fits the text, the words have no steps."""
    words = [Word(text, []) for text in candidate.text.split()]
    tokens, order = candidate.tokens or [], candidate.order or []
    if len(tokens) != len(order) or "".join(tokens).split() != candidate.text.split():
        return words
    written = ""
    waiting: list[int] = []
    for token, step in zip(tokens, order, strict=True):
        written += token
        waiting.append(step)
        # A bare space, or the first bytes of a character, belongs to the word that follows.
        if token.strip():
            words[len(written.split()) - 1].steps.extend(waiting)
            waiting = []
    words[-1].steps.extend(waiting)
    return words
