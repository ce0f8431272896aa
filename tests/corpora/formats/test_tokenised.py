import json

import pytest

from corpora.formats.rows import FileError
from tests.support.files import file_of, inspected


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("The town 's zoo did n't open , it said .", "The town's zoo didn't open, it said."),
        ("the council -lrb- tc -rrb- met .", "the council (tc) met."),
        ("The council ( TC ) spent $ 5 , or 4 % .", "The council (TC) spent $5, or 4%."),
        ("It was `` too wet '' to play .", 'It was "too wet" to play.'),
        ('The sign said : " Closed " and " Sorry " .', 'The sign said: "Closed" and "Sorry".'),
        ("The ferry left the U.S. .", "The ferry left the U.S."),
        ("It rained . It snowed .", "It rained. It snowed."),
        ("the farmers ' union met <unk> on ## may .", "the farmers' union met <unk> on ## may."),
    ],
)
def test_a_text_is_detokenised_and_its_original_is_kept(tokens, text):
    row = {"source": tokens, "summary": tokens, "candidates": [tokens]}
    [record], _ = inspected(file_of("a.jsonl", json.dumps(row), detokenize=True))
    assert record == {
        "id": "1",
        **dict.fromkeys(("source", "summary"), text),
        **dict.fromkeys(("original_source", "original_summary"), tokens),
        "candidates": [{"text": text, "original_text": tokens}],
    }


@pytest.mark.parametrize(
    "text", ['The zoo\'s owner said, "no" (twice).', "It got me thinking: we can not go."]
)
def test_an_ordinary_text_is_left_alone(text):
    file = file_of("a.txt", text, detokenize=True)
    assert inspected(file)[0] == [{"id": "1", "source": text}]


def test_tokenised_text_is_only_pointed_out_until_the_user_asks():
    file = file_of("a.txt", "The town 's zoo opened .")
    assert inspected(file)[0] == [{"id": "1", "source": "The town 's zoo opened ."}]
    assert "--detokenize" in file.warnings.pop()


def test_chats_are_not_detokenised():
    with pytest.raises(FileError, match="it holds chats"):
        inspected(file_of("a.csv", "dialogue\nHost: Hi .", detokenize=True))
