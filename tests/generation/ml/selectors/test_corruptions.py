import random
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.ml.selectors import corruptions
from generation.ml.selectors.corruptions import BigramIndex, Kind, contrasts
from tests.support.models import capitalised_names

TOWNS = ["Pune", "Oslo", "Lima", "Cairo", "Perth", "Quito", "Accra", "Riga", "Baku", "Doha"]
PAIRS = [
    (f"The council of {town} said that it would close the old {place} for repairs.", summary)
    for town in TOWNS
    for place in ("bridge", "library")
    for summary in [f"Council to close the old {place} in {town}."]
]


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("Council to close bridge", "Council not to close bridge"),
        ("Council closes bridge", "Council does not close bridge"),
        ("Minister denies report", "Minister does not deny report"),
        ("Police arrest five", "Police do not arrest five"),
        ("Six arrested at port", "Six not arrested at port"),
        ("Council approved the plan", "Council did not approve the plan"),
        ("Envoy should stay away", "Envoy should not stay away"),
        ("Envoy shouldn't stay away", "Envoy should stay away"),
        ("Ferries won’t sail", "Ferries will sail"),
        ("Bridge not safe", "Bridge safe"),
        ("Ferries cannot sail", "Ferries can sail"),
        ("No survivors are found", None),
        ("Talks on the rise", None),
        ("Monday's football scores", None),
    ],
)
def test_negation(text, negated):
    assert corruptions.negate(text) == negated


def test_a_fragment_is_the_subject_or_a_closing_phrase_of_at_most_five_words():
    text = "Harbour board raises fees for ferries in March"
    found = {corruptions.fragment(text, random.Random(seed)) for seed in range(30)}
    assert found == {"Harbour board", "For ferries in March", "In March"}


def test_swapped_halves_never_begin_with_a_phrase_that_could_open_a_sentence():
    assert corruptions.swap_segments("Ferries stop sailing after the storm") == (
        "Sailing after the storm Ferries stop"
    )
    assert corruptions.swap_segments("Ferries stop") is None


def test_a_new_name_has_the_same_type_and_is_not_in_the_source():
    pool = {"LOC": ["Oslo", "New Pune", "Lima"], "ORG": ["Unesco"]}
    source, names = "Trains from Oslo reach Pune.", [("Pune", "LOC")]
    found = corruptions.replace_entity(source, "Puneites in Pune", names, pool, random.Random(0))
    assert found == "Puneites in Lima"


@given(st.lists(st.lists(st.sampled_from("abc"), max_size=9).map(" ".join), max_size=12))
def test_the_index_finds_what_comparing_all_pairs_finds(texts):
    pairs = [(f"source{n}", f"{text} own{n}") for n, text in enumerate(texts)]
    index = BigramIndex(pairs)
    for source, summary in pairs:
        own = set(pairwise(summary.split()))
        others = [text for other, text in pairs if other != source]
        expected = [text for text in others if len(own & set(pairwise(text.split()))) >= 4]
        assert index.similar(source, summary) == expected


def test_contrasts_use_the_five_kinds_evenly_and_repeat_with_their_seed():
    made = contrasts(PAIRS, 20, capitalised_names, seed=3)
    assert Counter(one.kind for one in made) == dict.fromkeys(Kind, 4)
    assert all(one.corrupted != one.summary and one.corrupted.endswith(".") for one in made)
    assert made == contrasts(PAIRS, 20, capitalised_names, seed=3)
