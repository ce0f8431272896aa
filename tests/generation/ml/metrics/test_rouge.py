import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from generation.ml.metrics import rouge
from tests.support.models import SENTENCES

tokenize = rouge.AnyScriptTokenizer().tokenize
COUNCILS = (
    "Councils approved five low-rent buildings on Thursday",
    "Councils approve five low-rent buildings",
)
CHILDREN = ("the children went home", "the child goes home")
SWAPPED = ("Meera baked cookies.\nKabir wants some.", "Kabir wants some.\nMeera baked cookies.")
HINGLISH = ("Meera kal Kabir ke liye cookies layegi", "Meera Kabir ke liye kal cookies laegi")
HINDI = "मैं घर जा रहा हूँ"


def by_the_library(reference, summary, *, stem):
    scores = RougeScorer(rouge.VARIANTS, use_stemmer=stem).score(reference, summary)
    return [100 * scores[name].fmeasure for name in rouge.VARIANTS]


@pytest.mark.parametrize(
    ("pair", "stemmed", "unstemmed"),
    [
        (COUNCILS, (85.7143, 83.3333, 85.7143), (71.4286, 50, 71.4286)),
        (CHILDREN, (50, 0, 50), (50, 0, 50)),
        (SWAPPED, (100, 80, 50), (100, 80, 50)),
        (HINGLISH, (85.7143, 33.3333, 71.4286), (85.7143, 33.3333, 71.4286)),
    ],
)
def test_known_values_are_those_with_stemming(pair, stemmed, unstemmed):
    reference, summary = pair
    assert rouge.scores(summary, [reference]) == pytest.approx(stemmed, abs=1e-4)
    assert by_the_library(*pair, stem=False) == pytest.approx(unstemmed, abs=1e-4)


@pytest.mark.parametrize(
    ("pair", "by_perl", "by_lines", "differing"),
    [
        (HINGLISH, (85.714, 33.333, 71.429), 71.4286, []),
        (CHILDREN, (100, 100, 100), 50, ["rouge1", "rouge2", "rougeL"]),
        (SWAPPED, (100, 80, 100), 100, ["rougeL"]),
    ],
)
def test_perl_differs_on_irregular_forms_and_on_the_order_of_sentences(
    pair, by_perl, by_lines, differing
):
    reference, summary = pair
    found = zip(rouge.VARIANTS, rouge.scores(summary, [reference]), by_perl, strict=True)
    assert [name for name, ours, theirs in found if abs(ours - theirs) > 1e-3] == differing
    lines = RougeScorer(["rougeLsum"], tokenizer=rouge.AnyScriptTokenizer()).score(*pair)
    assert 100 * lines["rougeLsum"].fmeasure == pytest.approx(by_lines, abs=1e-4)


@pytest.mark.parametrize("stem", [False, True])
def test_the_library_cannot_read_devanagari_and_panch_can(stem):
    assert by_the_library(HINDI, HINDI, stem=stem) == [0, 0, 0]
    assert rouge.scores(HINDI, [HINDI]) == [100, 100, 100]


@given(st.text(st.characters(max_codepoint=127)) | st.sampled_from(SENTENCES).filter(str.isascii))
def test_ascii_text_has_the_librarys_own_tokens(text):
    assert tokenize(text) == DefaultTokenizer(use_stemmer=True).tokenize(text)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("कल किताब, कील।", ["कल", "किताब", "कील"]),
        (unicodedata.normalize("NFD", "Café"), ["café"]),
        ("\u095bरा \u091c\u093cरा", ["\u091c\u093cरा"] * 2),  # ज़ as one character and as two
        ("क्\u200dष co\u00adop", ["क्ष", "coop"]),
        ("МИР ٣", ["мир", "٣"]),
        ("我用GPU回家。", ["我", "用", "gpu", "回", "家"]),
        ("กินข้าว", ["กิ", "น", "ข้", "า", "ว"]),
        ("ok❤️bye 👩‍💻 1️⃣", ["ok", "bye", "1"]),
    ],
)
def test_words_of_any_script_stay_whole_and_emoji_are_punctuation(text, tokens):
    assert tokenize(text) == tokens


def test_each_variant_takes_the_reference_that_suits_it():
    assert rouge.scores("a b c", ["c b a", "a b x y z"]) == pytest.approx([100, 100 / 3, 50])


def test_an_empty_summary_scores_zero():
    assert list(rouge.measure(["a b", ""], [["a b"], ["c"]])["rouge1"].values) == [100, 0]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Meera baked cookies.", "Kabir wants some."],
        ["Is Dr. Rao in the U.S. today?", 'She said "at 5.30!"', "J. Sen is in by 9 p.m. too."],
        ["मैं घर जा रहा हूँ।", "वह कल आएगी।"],
    ],
)
@pytest.mark.parametrize("between", [" ", "\n"])
def test_lsum_is_the_librarys_score_with_a_sentence_on_each_line(sentences, between):
    library = RougeScorer(["rougeLsum"], tokenizer=rouge.AnyScriptTokenizer())
    # Every further split would raise the score of words in reverse.
    reverse = " ".join(word.strip('.?!"।') for word in " ".join(sentences).split()[::-1])
    expected = 100 * library.score("\n".join(sentences), reverse)["rougeLsum"].fmeasure
    summaries = [between.join(sentences[::-1]), reverse]
    measured = rouge.measure(summaries, [[between.join(sentences)]] * 2)
    assert measured["rougeLsum"].values == pytest.approx([100, expected])
    assert measured["rougeL"].values[0] < 70
