import re
from pathlib import Path

import numpy as np
import pytest

from corpora.codemix import lexicon, taggers
from corpora.codemix.forms import Source, lemma, stem
from corpora.codemix.tags import Entity
from corpora.codemix.tokens import words
from corpora.errors import Refusal

LETTERS = {"hi": "H", "en": "E", "other": "O"}
both = pytest.mark.parametrize("name", taggers.NAMES)


def tags(name, text, source="", entities=()):
    return "".join(LETTERS[t.language] for t in taggers.get(name).tag(text, source, entities))


@pytest.mark.parametrize(
    ("one", "other", "same_lemma", "same_stem", "step"),
    [
        ("graduated", "graduation", False, True, "stem"),
        ("went", "go", True, False, ""),  # too short to trust
        ("decided", "decision", False, False, ""),
        ("bring", "brought", True, False, "lemma"),
        ("doing", "do", True, True, ""),
        ("go", "go", True, True, "exact"),
    ],
)
def test_words_match_by_form_then_lemma_then_stem(one, other, same_lemma, same_stem, step):
    assert (lemma(one) == lemma(other), stem(one) == stem(other)) == (same_lemma, same_stem)
    assert Source(one).match(other) == step


@both
def test_words_kept_from_the_source_are_english(name):
    source = "We met 2 years after he graduated 🎓"
    assert tags(name, "Graduation ke 2 saal baad mile 🎓", source) == "EHOHHHO"
    assert taggers.get(name).name == name


@both
def test_nothing_to_tag_is_no_error(name):
    assert tags(name, "") == tags(name, " \n") == ""
    assert tags(name, "?! 😂", "?! 😂") == "OO"


@both
def test_devanagari_is_hindi(name):
    assert tags(name, "कल office", "office tomorrow") == "HE"


@pytest.mark.parametrize(
    ("text", "source", "expected"),
    [
        ("Will ko bolo", "Tell him", ["PER", "", ""]),
        ("will ko bolo", "Tell Will", ["PER", "", ""]),
        ("I will bolo", "I will tell Willow", ["", "", ""]),
        ("Rao's party", "Rao's party", ["PER", ""]),
        ("bank of baroda jao", "Go to Bank of Baroda", ["ORG", "ORG", "ORG", ""]),
        ("Bank of course", "The bank, of course", ["", "", ""]),
    ],
)
@both
def test_names_have_a_type_and_no_language(name, text, source, expected):
    entities = taggers.speaker_entities(["Will", "Meera Rao", "", "Will"])
    tokens = taggers.get(name).tag(text, source, [*entities, Entity("Bank of Baroda", "ORG")])
    assert [token.entity for token in tokens] == expected
    assert all(token.language == "other" for token in tokens if token.entity)


@pytest.mark.parametrize(
    ("text", "source", "by_paper", "by_model"),
    [
        ("kaafi time se soch rahi hu", "I have long been thinking", "HHHHHH", "HEHHHH"),
        ("office me party hai", "Join me at the office party", "EEEH", "EHEH"),
        ("main to ghar par hu", "I went home to the main house", "EEHHH", "HHHHH"),
        ("is baar do ticket lena", "What to do is get two tickets", "EHEEH", "HHHEH"),
        ("wo log ghar gaye the", "The others went home", "HHHHE", "HHHHH"),
    ],
)
def test_the_model_mends_the_papers_blind_spots(text, source, by_paper, by_model):
    assert tags("paper", text, source) == by_paper
    assert tags("model", text, source) == tags("model", text) == by_model


def test_a_homograph_copied_with_its_neighbour_is_english():
    assert tags("model", "Me too! ghar me hu", "Me too! I am home") == "EEOHHH"


@pytest.mark.parametrize("file", ["sentences.txt", "chat_sentences.txt"])
def test_the_model_tags_chat_with_no_source(file):
    lines = (Path(__file__).parent / file).read_text().splitlines()[1:]
    right = []
    for line in lines:
        parts = enumerate(re.split(r"[][]", line))
        expected = ["HE"[number % 2] for number, part in parts for _ in words(part)]
        found = tags("model", re.sub(r"[][]", "", line)).replace("O", "")
        right += [a == b for a, b in zip(found, expected, strict=True)]
    assert sum(right) / len(right) > 0.97


def save_blank(folder, **more):
    """A tagger that has learned nothing, in the arrays that Panch 0.1.0 wrote."""
    tables = {name: [] for name in ("evidence_words", "evidence", "kept_words", "kept")}
    np.savez(folder / "tagger.npz", weights=np.zeros(2**18, np.float16), **tables, **more)


@pytest.mark.parametrize(
    ("text", "in_first_release", "now"),
    [
        ("ye use kar lo", "HHHH", "HEHH"),
        ("wo US ja rha h", "HHEHH", "HEEHH"),
        ("hiii kya h", "HHH", "EHH"),
        ("ye w8 kr", "HHH", "HEH"),
        ("rhe the party", "HEE", "HHE"),
        ("ye pls2 kr", "HHH", "HEH"),
        ("ye yupp h", "HHH", "HEH"),
    ],
)
def test_a_folder_is_tagged_by_the_rules_of_its_version(tmp_path, text, in_first_release, now):
    for more, expected in (({}, in_first_release), ({"version": lexicon.VERSION}, now)):
        save_blank(tmp_path, **more)
        lexicon.Lexicon.load(tmp_path).save(tmp_path)  # saving keeps the version
        assert "".join(LETTERS[t.language] for t in taggers.load(tmp_path).tag(text)) == expected


@pytest.mark.parametrize(
    ("version", "message"), [(lexicon.VERSION + 1, "a newer Panch"), ([1, 2], "no usable")]
)
def test_a_folder_of_an_unknown_version_is_refused(tmp_path, version, message):
    save_blank(tmp_path, version=version)
    with pytest.raises(Refusal, match=message):
        taggers.load(tmp_path)


def test_a_very_long_text_does_not_overflow():
    assert tags("model", "yaaaar this is great " * 900).endswith("EEE")


def test_an_unknown_tagger_is_refused():
    with pytest.raises(ValueError, match="choose from paper, model"):
        taggers.get("best")
