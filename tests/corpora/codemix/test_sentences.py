import pytest

from corpora.codemix.sentences import mixed_sentences
from tests.corpora.codemix.tagged import turn


def found(tags, text):
    return mixed_sentences(text, turn(tags, text).tokens)


@pytest.mark.parametrize(
    ("tags", "text", "matrix", "rule", "kind"),
    [
        ("HEHH", "kal office mat aana", "hi", "majority", "insertion"),
        ("EEH", "train late HAI", "hi", "verb", "insertion"),
        ("HHEEEE", "arre yaar this is too much", "hi", "bigram", "alternation"),
        ("EEEH", "see you soon yaar", "en", "none", "insertion"),
        ("EEEH", "please do it yaar", "en", "none", "insertion"),  # this do is no Hindi verb
        ("EH", "thanks bhai", "en", "none", "insertion"),  # a tie is no majority
    ],
)
def test_the_first_rule_that_holds_makes_a_sentence_hindi(tags, text, matrix, rule, kind):
    (sentence,) = found(tags, text)
    assert (sentence.matrix, sentence.rule, sentence.kind) == (matrix, rule, kind)


def test_only_mixed_sentences_are_given_with_their_offsets():
    text = "😂 Haan! Okay. Dr. ka call aaya?! Chalo\nbye"
    sentences = found("OHOEOEOHEHOHE", text)
    assert [text[s.start : s.end] for s in sentences] == ["Dr. ka call aaya?!"]


def test_an_empty_text_has_none():
    assert mixed_sentences("", []) == []
