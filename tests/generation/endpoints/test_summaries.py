import pytest

from generation.endpoints.items import Unusable
from generation.ml.text_models.settings import Decoding
from generation.overgeneration import endpoint_prompts as candidates
from generation.systems import endpoint_prompts as systems

[AS_GENERATOR] = candidates.requests("{words} {text}", "A text.", [20])
AS_SYSTEM = systems.request("A text.", Decoding(prompt="{text}"))


@pytest.mark.parametrize(
    "reply",
    [
        "Summary:\n\nThe ferry is back.",
        "summary: The ferry is back.",
        "**Summary:** The ferry is back.",
        "**Summary**: The ferry is back.",
        "## Summary\nThe ferry is back.",
        "Summary (20 words):\nThe ferry is back.",
        "Sure! Here’s a 20-word summary of the article:\n\nSummary: The ferry is back.",
        "The ferry is back. (4 words)",
    ],
)
def test_a_label_or_a_count_is_no_part_of_a_summary(reply):
    assert AS_GENERATOR.read(reply) == (20, "The ferry is back.")
    assert AS_SYSTEM.read(reply) == "The ferry is back."


@pytest.mark.parametrize(
    "reply",
    [
        "Summary judgment granted: the ferry may sail.",
        "Police: the pier is safe.",
        "Here is why. The court’s summary: it may sail.",
        "The notice was short (20 words) and late.",
    ],
)
def test_a_summarys_own_words_stay(reply):
    assert AS_SYSTEM.read(reply) == reply


def test_a_label_alone_is_an_empty_reply():
    with pytest.raises(Unusable, match="empty"):
        AS_GENERATOR.read("Summary:")
