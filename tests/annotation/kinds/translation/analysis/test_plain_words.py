import pytest

from annotation.kinds.translation.analysis.plain_words import opening
from corpora.codemix.languages import HINGLISH


def described(mixed=0, hindi=0, english=0, none=0, *, hi=0, en=0, switching=None):
    return {
        "utterances": mixed + hindi + english + none,
        "turn_classes": {"mixed": mixed, "hindi": hindi, "english": english, "none": none},
        "tokens": {"hi": hi, "en": en},
        "i_index_within_utterances": switching,
    }


@pytest.mark.parametrize(
    ("counts", "said"),
    [
        (
            described(600, 298, 100, 2, hi=3000, en=1000, switching=0.26),
            "Of the 1,000 turns, 60% mix Hindi and English, 30% are in Hindi only, 10% are in "
            "English only and under 1% hold only names and signs. Leaving names and signs aside, "
            "75% of the words are Hindi. Inside a turn, the language changes about once in "
            "4 words.",
        ),
        (
            described(english=3, en=9, switching=0),
            "Of the 3 turns, none mix Hindi and English and all are in English only. Leaving "
            "names and signs aside, all of the words are English.",
        ),
        (
            described(1, hi=1, en=1, switching=1),
            "The one turn mixes Hindi and English. Leaving names and signs aside, 50% of the words "
            "are Hindi. Inside a turn, the language changes at nearly every word.",
        ),
        (described(none=2), "No word of these turns is tagged as Hindi or English."),
        (described(), ""),
    ],
)
def test_the_opening_says_how_mixed_the_turns_are(counts, said):
    assert opening(counts, "turns", HINGLISH) == said
