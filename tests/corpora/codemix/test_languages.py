"""All sample text is model-written."""

import pytest

from corpora.codemix import languages, taggers, tally
from corpora.codemix.languages import HINGLISH, parse
from corpora.codemix.report import describe
from corpora.codemix.sentences import mixed_sentences
from corpora.errors import Refusal
from tests.support.languages import HINGLISH_TURNS, SAMPLES


def tags(tag, text, source=""):
    return [(t.text, t.language) for t in taggers.get("paper", parse(tag)).tag(text, source)]


@pytest.mark.parametrize(
    ("given", "tag", "label", "direction"),
    [
        ("es", "es", "Spanish", "ltr"),
        (" ES_mx ", "es-MX", "Spanish (Mexico)", "ltr"),
        ("spa", "es", "Spanish", "ltr"),
        ("tamil", "ta", "Tamil", "ltr"),
        ("ta-Taml", "ta", "Tamil", "ltr"),
        ("ta-latn", "ta-Latn", "Tamil in Roman script", "ltr"),
        ("ur", "ur", "Urdu", "rtl"),
        ("ur-Latn", "ur-Latn", "Urdu in Roman script", "ltr"),
        ("pa-Arab", "pa-Arab", "Punjabi in Arabic script", "rtl"),
        ("iw", "he", "Hebrew", "rtl"),
        ("hi", "hi", "Hindi in Devanagari script", "ltr"),
        ("Hinglish", "hi-Latn", "Hindi in Roman script", "ltr"),
        ("ja", "ja", "Japanese", "ltr"),
    ],
)
def test_a_tag_or_a_name_gives_the_language_and_its_script(given, tag, label, direction):
    language = parse(given)
    assert (language.tag, language.label, language.direction) == (tag, label, direction)
    assert languages.stored(language.full_tag) == parse(tag) == language


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("spansh", "Spanish is es"),
        ("en-GB", "not English itself"),
        *((one, "not a known language") for one in ("", "xx", "und", "es-Zzzz", "es-QQ", "é" * 99)),
    ],
)
def test_anything_else_is_refused_with_the_cause(given, said):
    with pytest.raises(Refusal, match=said):
        parse(given)


def test_every_offered_language_is_read_back_from_its_tag_and_its_label():
    offered = languages.offered()
    assert offered[0] == HINGLISH
    assert len(offered) > 200
    assert all(parse(one.tag) == parse(one.label) == one for one in offered)


@pytest.mark.parametrize("code", SAMPLES)
def test_the_figures_are_those_of_the_same_pattern_in_hinglish(code):
    def report(language, text):
        source = "Come to the office"
        tokens = taggers.get("paper", language).tag(text, source)
        counts = tally.of_conversation([tally.Turn("Host", source, text, tokens)], language)
        return describe(counts, language)

    own, hindi = report(parse(code), SAMPLES[code].turns[0]), report(HINGLISH, HINGLISH_TURNS[0])
    assert (own["cmi"], own["c_avg"], own["i_index"]) == (20, 30, 0.5)
    assert all(own[name] == hindi[name] for name in ("c_c", "c_c_native", "m_index", "burstiness"))
    assert own["tokens"] == {code: 4, "en": 1, "other": 0}
    assert own["turn_classes"] == {code: 0, "english": 0, "mixed": 1, "none": 0}
    assert own["mixed_sentences"]["rules"] == {"majority": 1, "bigram": 0, "none": 0}
    assert own["mixed_sentences"]["matrix"] == {code: 1, "en": 0}


def test_a_script_settles_a_word_without_the_source():
    assert tags("ta", "officeல meeting இருக்கு привет") == [
        *(("officeல", "ta"), ("meeting", "en"), ("இருக்கு", "ta"), ("привет", "other"))
    ]
    assert tags("ta-Latn", "naan வா office", "office") == [
        *(("naan", "ta"), ("வா", "ta"), ("office", "en"))
    ]


def test_english_is_cut_out_of_a_script_without_spaces():
    assert tags("zh", "我有meeting了") == [
        ("我", "zh"),
        ("有", "zh"),
        ("meeting", "en"),
        ("了", "zh"),
    ]
    assert tags("th", "มีmeetingนะ") == [("มี", "th"), ("meeting", "en"), ("นะ", "th")]


def test_hindi_verbs_and_spellings_are_not_looked_for_in_italian():
    text, source = "Hai the big meeting", "the big meeting"
    for language, rule in ((HINGLISH, "verb"), (parse("it"), "none")):
        tokens = taggers.get("paper", language).tag(text, source)
        assert [one.rule for one in mixed_sentences(text, tokens, language)] == [rule]
    deva = parse("hi")
    assert describe({"hi_words": {"nahi": 2, "nhi": 1}}, deva)["spelling_variants"] == []
    with pytest.raises(Refusal, match="knows only Hindi in Roman script, and not Hindi in Deva"):
        taggers.get("model", deva)


def test_a_sentence_ends_at_its_own_scripts_full_stop():
    text, urdu = "کل office آنا۔ meeting ہے؟ ٹھیک", parse("ur")
    found = mixed_sentences(text, taggers.get("paper", urdu).tag(text), urdu)
    assert [text[one.start : one.end] for one in found] == ["کل office آنا۔", "meeting ہے؟"]


def test_texts_are_told_apart_by_their_script_and_by_hindis_words():
    texts = {code: sample.turns for code, sample in SAMPLES.items()} | {"hi-Latn": HINGLISH_TURNS}
    for tag in texts:
        assert [one for one in texts if parse(tag).could_have_written(texts[one])] == [tag]
