import json
from collections import Counter

import numpy as np
import pytest

from corpora.codemix import taggers, tally
from corpora.codemix.measures import Shape, c_u, from_sums, languages
from corpora.codemix.report import describe
from corpora.codemix.tags import Entity
from tests.corpora.codemix.cases import CASES
from tests.corpora.codemix.tagged import conversations, tally_of, turn

every_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)


@every_case
def test_each_utterance_has_its_worked_values(case):
    turns = [one for chat in conversations(case["tags"]) for one in chat]
    for one, expected in zip(turns, case["utterances"], strict=True):
        shape = Shape.of(languages(one.tokens))
        found = (shape.size, shape.switches, shape.cmi, c_u(one.tokens), shape.c_u_native)
        assert found == pytest.approx(expected)


@every_case
def test_each_corpus_has_its_worked_values(case):
    counts = tally_of(case["tags"])
    report = describe(counts)
    assert {key: report[key] for key in case["report"]} == pytest.approx(case["report"], abs=1e-6)
    assert report["utterances"] == len(case["utterances"])
    assert report["turn_classes"]["mixed"] == case["mixed"]
    assert counts["sums"]["majority_changes"] == case["changes"]
    assert counts.get("spans", {}) == Counter(map(str, case["spans"]))
    if case["mixed"]:
        assert report["c_c"] != pytest.approx(case["misprinted_c_c"])


@pytest.mark.parametrize(
    ("utterances", "mixed", "c_avg", "c_c"),
    [
        (3065, 382, 4.11, 14.5),
        (2583, 570, 1.87, 20.26),
        (11400, 2335, 4.91, 21.97),
        (999, 322, 4.19, 31.06),
        (9993, 4926, 7.98, 49.06),
        (5839, 931, 3.77, 17.06),
    ],
)
def test_c_c_without_its_middle_term_gives_table_1_of_gamback_and_das(
    utterances, mixed, c_avg, c_c
):
    sums = {"chats": 1, "utterances": utterances, "classes:mixed": mixed, "c_u": c_avg * utterances}
    measured = from_sums({name: np.array([value], dtype=float) for name, value in sums.items()})
    assert measured["c_c"] == pytest.approx([c_c], abs=0.02)


@pytest.mark.parametrize("counts", [{}, tally.total([]), tally.of_conversation([])])
def test_with_no_utterance_every_measure_is_undefined(counts):
    report = json.loads(json.dumps(describe(counts), allow_nan=False))
    assert report["utterances"] == 0
    assert {report[key] for key in ("cmi", "c_avg", "c_c", "i_index", "m_index")} == {None}


def test_tallies_add_in_any_order_and_survive_json():
    parts = [tally.of_conversation(chat) for chat in conversations("HHE / EE // EH / O // HEEH")]
    stored = json.loads(json.dumps(parts, sort_keys=True))
    assert stored == parts
    regrouped = tally.total([stored[2], tally.total(stored[1::-1])])
    assert describe(regrouped) == describe(tally.total(parts))
    assert stored == parts  # adding changed none of them


def test_turns_fall_into_four_classes_and_a_histogram():
    report = describe(tally_of("HH / H / E / O / HHEHH // HE"))
    assert report["turn_classes"] == {"hindi": 2, "english": 1, "mixed": 2, "none": 1}
    filled = {bar["low"]: bar["count"] for bar in report["c_u_histogram"] if bar["count"]}
    assert filled == {0: 4, 30: 1, 50: 1}
    assert report["turns_per_conversation"] == {
        "mean": 3,
        "histogram": [{"value": 1, "count": 1}, {"value": 5, "count": 1}],
    }


def test_words_names_and_speakers_are_counted_on_both_sides():
    entities = [Entity("New Delhi", "LOC"), Entity("Ravi", "PER")]
    turns = [
        tally.Turn(speaker, source, text, taggers.get("paper").tag(text, source, entities))
        for speaker, source, text in [
            ("Asha", "Ravi, the train to New Delhi is late!", "Ravi, New Delhi ki train late hai!"),
            ("Ravi", "Is it? 😮", "Late hai kya? 😮"),
        ]
    ]
    report = describe(tally.of_conversation(turns))
    assert report["speakers_per_conversation"]["mean"] == 2
    assert report["words_per_turn"] == {"source": 5, "translation": 5}
    assert report["vocabulary"] == {"source": 9, "translation": 8, "hi": 4, "en": 2}
    assert report["entity_types"] == {"LOC": 1, "PER": 1}
    assert report["mixed_sentences"]["by_matrix"]["hi"] == {"insertions": 1, "alternations": 0}


def test_spellings_of_one_word_are_grouped_and_other_words_are_not():
    text = "nahi nahi Nahin nhi raha rahi hai hain ke keh accha acha achha achha"
    report = describe(tally.of_conversation([turn("H" * 14, text)]))
    groups = [[s["text"] for s in group["spellings"]] for group in report["spelling_variants"]]
    assert sorted(groups) == [["achha", "accha", "acha"], ["nahi", "nahin", "nhi"]]
