import json

import pytest

from corpora.formats.chats import read_chats
from corpora.formats.files import InputFile

CHAT = {"id": "1", "dialogue": "Host: Coming?", "summary": "Asked."}
EXPECTED = [("bart", "Yes."), ("t5", "")]


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_chats(InputFile(tmp_path / name))

    return read


def summaries(chat):
    return [(one.system, one.text) for one in chat.candidates]


@pytest.mark.parametrize(
    "candidates",
    [
        {"bart": "Yes.", "t5": ""},
        [{"system": "bart", "text": "Yes."}, {"Model": "t5", "summary": None}],
    ],
)
def test_named_summaries_are_read_and_an_empty_one_is_kept(read, candidates):
    [chat], problems = read("c.jsonl", json.dumps(CHAT | {"candidates": candidates}))
    assert (summaries(chat), chat.summary, problems) == (EXPECTED, "Asked.", [])


def test_a_row_for_each_system_makes_one_chat(read):
    rows = "1,Host: Coming?,bart,Yes.,Asked.\n1,Host: Coming?,t5,,Asked.\n"
    [chat], problems = read("c.csv", f"id,dialogue,system,summary,reference\n{rows}")
    assert (summaries(chat), chat.summary, problems) == (EXPECTED, "Asked.", [])


def test_without_a_reference_column_no_systems_summary_becomes_the_reference(read):
    [chat], _ = read("c.csv", "id,dialogue,system,summary\n1,Host: Coming?,bart,Yes.\n")
    assert (summaries(chat), chat.summary) == (EXPECTED[:1], "")


def test_summaries_without_names_are_known_by_their_place(read):
    [chat], _ = read("c.csv", "id,dialogue,candidate_1,candidate_2\n1,Host: Coming?,,No.\n")
    assert summaries(chat) == [("system-1", ""), ("system-2", "No.")]


def test_two_summaries_by_one_system_are_refused(read):
    twice = [{"system": "t5", "text": text} for text in ("Yes.", "No.")]
    rows = [CHAT | {"candidates": twice}, CHAT | {"id": "2"}]
    chats, [problem] = read("c.json", json.dumps(rows))
    assert (len(chats), "name the same system" in problem.cause) == (1, True)
