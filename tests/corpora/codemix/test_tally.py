"""For each utterance of the worked examples: its commoner language, and whether that changed."""

import pytest

from corpora.codemix import tally
from corpora.codemix.measures import Shape, languages
from tests.corpora.codemix.cases import CASES
from tests.corpora.codemix.tagged import conversations

# Each utterance: tokens of its commoner language, that language, and delta.
MAJORITIES = {
    "one_insertion": [(4, "hi", 0)],
    "english_majority_native_differs": [(3, "en", 0)],
    "cs_metrics_readme": [(6, "hi", 0)],
    "monolingual_turns_and_empty": [(3, "hi", 0), (0, "", 0), (2, "en", 1), (1, "hi", 1)],
    "two_conversations_with_ties": [
        *[(3, "hi", 0), (3, "en", 1), (1, "", 0), (0, "", 0), (5, "hi", 1)],
        *[(1, "", 0), (4, "hi", 0)],
    ],
    "no_language_tokens": [(0, "", 0)],
}


TAGS = {"native": "hi", "english": "en", "": ""}


def changes(turns):
    return tally.of_conversation(turns)["sums"]["majority_changes"]


@pytest.mark.parametrize("name", CASES)
def test_a_change_is_counted_at_the_utterance_that_makes_it(name):
    found = []
    for chat in conversations(CASES[name]["tags"]):
        for place, turn in enumerate(chat):
            shape = Shape.of(languages(turn.tokens))
            delta = changes(chat[: place + 1]) - changes(chat[:place])
            found.append((max(shape.native, shape.english), TAGS[shape.majority], delta))
    assert found == MAJORITIES[name]
