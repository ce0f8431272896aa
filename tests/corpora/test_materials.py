import pytest

from corpora.materials import of_texts

SENTENCE = "Mr. Rao told the U.S. Navy on Friday that the ferry will resume."


@pytest.mark.parametrize(
    ("texts", "noun"),
    [
        ([SENTENCE], "sentence"),
        (["It rained.\n\nIt stopped."], "article"),
        (["The ferry resumed. Tickets cost the same."], "article"),
        (["बारिश हुई। फिर रुक गई।"], "article"),
        (["word " * 200], "article"),
        ([SENTENCE, SENTENCE, "word " * 200], "sentence"),
    ],
)
def test_most_of_the_texts_decide(texts, noun):
    assert of_texts(texts).noun == noun
