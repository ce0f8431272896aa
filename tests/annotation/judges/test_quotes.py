import pytest

from annotation.judges.quotes import located
from generation.endpoints.items import Unusable


def places(summary, *quotes):
    found = located([{"quote": one, "label": "invented"} for one in quotes], summary, "errors")
    return [(span["start"], span["end"]) for span in found]


@pytest.mark.parametrize(
    ("summary", "quotes", "expected"),
    [
        ("It opened in May.", ["in May"], [(10, 16)]),
        ("🎉 It opened.", ["opened"], [(5, 11)]),
        ("A scatter of cat food", ["cat"], [(13, 16)]),
        ("A scatter", ["cat"], [(2, 9)]),
        ("नमस्ते दोस्त", ["नमस"], [(0, 6)]),
        ("A 👩‍👩‍👧 came", ["👩"], [(2, 7)]),
        ("动物园周五开放", ["周五"], [(3, 5)]),
        ("two\r\nlines", [" two lines "], [(0, 10)]),
        ("Asha’s tap", ["Asha's"], [(0, 6)]),
        ("The zoo and the park", ["the"], [(12, 15)]),
        ("The zoo", ["the zoo"], [(0, 7)]),
        ("It cost $5 (or so).", ["$5 (or so)"], [(8, 18)]),
        ("no, no", ["no", "no", "no"], [(0, 2), (4, 6)]),
    ],
)
def test_a_quote_is_found_as_whole_words_in_code_points(summary, quotes, expected):
    assert places(summary, *quotes) == expected


@pytest.mark.parametrize("quote", ["in June", "", " ", "It … May", "."])
def test_words_that_the_summary_lacks_are_a_fault(quote):
    with pytest.raises(Unusable, match="not in the summary, at errors"):
        places("It opened in May", quote)
