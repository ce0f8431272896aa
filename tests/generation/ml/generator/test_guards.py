import re

import pytest
import torch

from generation.ml.generator import wording
from generation.ml.generator.guards import Clashes, Wholes
from generation.ml.options import GUARDED, PAPER

SOURCE = "The United Nations denied that China had sent 40 ships to the disputed reef."


@pytest.fixture
def cost(starter):
    vocabulary = starter.checkpoint.vocabulary
    _, costs = starter.guards.of(vocabulary.source_ids(SOURCE))
    return lambda word: sum(costs[token].item() for token in vocabulary.source_ids(word)[1:-1])


@pytest.mark.parametrize("word", ["China", "Chinese", "UN", "40", "denies", "Ships", "over", "."])
def test_the_sources_words_their_other_forms_and_function_words_are_free(cost, word):
    assert cost(word) == 0


@pytest.mark.parametrize("word", ["Trump", "Japan", "NATO", "Zyxwell", "41", "five", "millions"])
def test_names_and_numbers_that_the_source_lacks_are_barred(cost, word):
    assert cost(word) == float("inf")


def test_another_word_is_allowed_at_a_cost(cost):
    assert 0 < cost("boats") < float("inf")


@pytest.mark.parametrize(
    ("country", "people"),
    [("China", "Chinese"), ("Russia", "Russians"), ("Iraq", "Iraqi"), ("France", "French")],
)
def test_a_country_and_its_people_are_one_place(country, people):
    assert wording.place(country) == wording.place(people)


@pytest.mark.parametrize(("one", "other"), [("Iran", "Iraq"), ("Austria", "Australia")])
def test_countries_that_look_alike_stay_apart(one, other):
    assert wording.place(one) != wording.place(other)


@pytest.mark.parametrize("fast", [False, True])
def test_a_model_that_is_bent_on_a_name_writes_it_only_in_the_papers_search(starter, fast):
    [name] = starter.checkpoint.vocabulary.source_ids("Trump")[1:-1]
    bias = starter.network.to_vocabulary.bias.data
    before = bias[name].clone()
    bias[name] = 30
    try:
        [paper], [guarded] = (
            starter.summarize(["The president vetoed the bill."], [6], 2, search=s, fast=fast)[0]
            for s in (PAPER, GUARDED)
        )
    finally:
        bias[name] = before
    assert "Trump" in paper.text
    assert set(re.findall(r"[A-Z]\w*", guarded.text)) <= {"The", "President", "Bill"}
    assert len(guarded.tokens) == 6


@pytest.mark.parametrize(
    ("text", "clashes"),
    [
        ("Halden Bank vetoes plan to build", False),
        ("Halden Bank has had 1,800 plans", False),
        ("Bank plans to to build", True),
        ("Plan to build plans", True),
        ("Hald Bank vetoes plan", True),
        ("Haldenen Bank vetoes plan", True),
        ("Bank planses to build", True),
        ("bank vetoes plan", True),
    ],
)
def test_words_that_are_doubled_cut_or_garbled_clash(starter, text, clashes):
    vocabulary = starter.checkpoint.vocabulary
    source = vocabulary.source_ids("Halden Bank vetoed a plan to build 1,800 homes.")
    found = Clashes(starter.guards, [source], starter.device)
    tokens = torch.tensor([[vocabulary.summary_ids(text)]])
    assert found.costs(tokens, tokens[..., None]).any() == clashes


@pytest.mark.parametrize("sign", ["$", "€", "🏆", "ę"])
def test_currencies_and_characters_that_the_source_lacks_are_barred(cost, sign):
    assert cost(sign) == float("inf")


@pytest.mark.parametrize(
    ("text", "is_broken"),
    [
        ("Bank won't pay $3.5 million to 2,300,000 fans 🏆.", False),
        ("Bank cuts rate to 4.75.", False),
        ("Bank to pay 4 fans, says Bank.", False),  # the source has a plain 4 too
        ("Bank pays $3 million.", True),
        ("Bank pays $.5 million.", True),
        ("Bank pays $ million.", True),
        ("Bank pays $3.75 million.", True),
        ("Bank pays $3.5 to fans.", True),
        ("Bank pays 4 million fans.", True),
        ("Bank pays $3", True),
        ("Bank pays 2,300 fans.", True),
        ("Bank pays 2,000 fans.", True),
        ("Bank pays 2,300,000,000 fans.", True),
        ("Bank won fans.", True),
        ("Bank will't pay.", True),
    ],
)
def test_a_number_or_a_negation_is_copied_whole(starter, text, is_broken):
    vocabulary = starter.checkpoint.vocabulary
    sources = (
        "Fans won $3 and 2,000 cups.",  # another source of the batch allows nothing here
        "Bank won't pay $3.5 million to 2,300,000 fans 🏆 in 4 towns, at a rate of 4.75.",
    )
    found = Wholes(vocabulary, [*map(vocabulary.source_ids, sources)], starter.device)
    tokens = torch.tensor(vocabulary.source_ids(text)[1:-1]).expand(2, 1, -1)
    assert found.are_broken(tokens, tokens[..., None])[1].any() == is_broken


def test_headlines_keep_the_sources_numbers_and_whole_characters(starter):
    sources = {
        "The airline will cut 1,200 jobs after losing £45.7 million last year.": {"1,200", "45.7"},
        "The city’s mayor said she wouldn’t resign, calling the report “a stunt”.": set(),
    }
    sets = starter.summarize(list(sources), [7, 11, 13], 3, search=GUARDED, fast=True)
    for numbers, summaries in zip(sources.values(), sets, strict=True):
        for summary in summaries:
            assert set(re.findall(r"\d+(?:[.,]\d+)*", summary.text)) <= numbers
            assert "\ufffd" not in summary.text


def test_an_open_position_clashes_with_nothing(starter):
    vocabulary = starter.checkpoint.vocabulary
    source = vocabulary.source_ids("Halden Bank failed.")
    found = Clashes(starter.guards, [source], starter.device)
    blank = torch.full((1, 1, 5), vocabulary.mask)
    assert not found.costs(blank, torch.tensor(source[1:-1]).expand(1, 1, 5, -1))[0, 0, 1:].any()
