"""Spreadsheets' errors and garbled letters are problem rows, and never stored."""

import json

import pytest
from openpyxl.cell.cell import ERROR_CODES

from corpora.formats.outputs import read_summaries
from corpora.formats.rows import FileError
from corpora.formats.scores import read_scores
from corpora.formats.votes import read_votes
from tests.support.files import file_of, inspected, workbook

STRAY = "It’s late.\n".encode("cp1252")


@pytest.mark.parametrize("error", [*ERROR_CODES, "#SPILL!", "#WERT!", "Err:502"])
def test_a_spreadsheets_error_is_a_problem_row(error):
    rows = [["source", "summary"], [error, "A."], ["It rained.", error], ["It snowed.", "Snow."]]
    text = "\n".join(map(",".join, rows))
    for file, unit in (
        (file_of("a.xlsx", workbook(A=rows)), "row"),
        (file_of("a.csv", text), "line"),
    ):
        assert inspected(file) == (
            [{"id": "3", "source": "It snowed.", "summary": "Snow."}],
            [
                f"{unit} 2: the source is {error}, a spreadsheet's error",
                f"{unit} 3: the summary is {error}, a spreadsheet's error",
            ],
        )


@pytest.mark.parametrize("text", ["N/A", "#WIN!", "#1", "Excel shows #N/A here.", "#N/A again"])
def test_text_that_only_resembles_an_error_is_kept(text):
    assert inspected(file_of("a.csv", f"source,notes\n{text},#REF!")) == (
        [{"id": "1", "source": text}],
        [],
    )


@pytest.mark.parametrize(
    ("reader", "text"),
    [
        (read_summaries, "id,summary\n1,#NAME?\n2,Rain."),
        (read_scores, "id,system,bleurt\n1,t5,#N/A\n2,t5,0.5"),
        (read_votes, "item,rater,label,answering_seconds\n1,a,#N/A,3\n2,a,yes,#DIV/0!"),
        (read_votes, "item,rater,fluency\n1,a,#N/A\n1,b,4"),
    ],
)
def test_an_error_is_no_summary_score_or_vote(reader, text):
    [record], [problem] = reader(file_of("a.csv", text))
    assert (problem.place, record.place) == ("line 2", "line 3")


@pytest.mark.parametrize("text", ["The café is in Zürich.", "Jaś is here.", "Chalo 😂"])
def test_one_stray_byte_garbles_no_other_row(text):
    data = f"id,source\n1,{text}\n2,The ferry sailed.\n3,".encode() + STRAY
    records, [problem] = inspected(file_of("a.csv", data))
    assert [record["source"] for record in records] == ["The ferry sailed.", "It’s late."]
    assert problem.startswith("line 2: the source would be garbled")
    with pytest.raises(FileError, match="as utf-8: line 4"):
        inspected(file_of("a.csv", data, encoding="utf-8"))
    with pytest.raises(FileError, match="as utf-8: line 4"):
        inspected(file_of("a.csv", "\ufeff".encode() + data))


def test_a_stray_byte_garbles_no_listed_turn_or_aligned_candidate():
    chat = json.dumps({"turns": [{"speaker": "Jaś", "text": "Hi"}]}, ensure_ascii=False)
    stray = '\n{"turns": ["Asha: It’s late."]}'.encode("cp1252")
    [record], [problem] = inspected(file_of("a.jsonl", chat.encode() + stray))
    assert (record["id"], "garbled" in problem) == ("2", True)
    beside = {"candidates": file_of("out.txt", "Jaś.\n".encode() + STRAY)}
    [record], [problem] = inspected(file_of("in.txt", "One.\nTwo.\n", beside=beside))
    assert (record["source"], "garbled" in problem) == ("Two.", True)


def test_another_script_is_not_read_as_western_letters():
    data = "The ferry sailed at noon.\nThe sign says Привет to all.".encode("cp1251")
    [record], [problem] = inspected(file_of("a.txt", data))
    assert (record["id"], problem.endswith("name its --encoding")) == ("1", True)
    records, _ = inspected(file_of("a.txt", data, encoding="cp1251"))
    assert records[1]["source"] == "The sign says Привет to all."


def test_a_file_that_is_all_cp1252_is_read_whole():
    texts = ["The sign says “CAFÉ” in Zürich.", "NÃO É assim que se faz.", "It costs £5 or €6."]
    records, problems = inspected(file_of("a.txt", "\n".join(texts).encode("cp1252")))
    assert ([record["source"] for record in records], problems) == (texts, [])


@pytest.mark.parametrize("word", ["café", "£450", "It’s", "😂"])
def test_a_text_that_was_garbled_earlier_is_a_problem_row(word):
    garbled = word.encode().decode("cp1252")
    chat = {"turns": [{"speaker": "Asha", "text": f"So {garbled} then"}]}
    for record in (
        {"source": f"So {garbled} then"},
        {"source": "A", "candidates": [garbled]},
        chat,
    ):
        records, [problem] = inspected(file_of("a.jsonl", json.dumps(record)))
        assert records == []
        assert problem.endswith(f"a wrong encoding garbled, in {garbled!r}")


def test_a_stray_byte_does_not_garble_its_own_row():
    data = "The ferry sailed.\nThe café is shut. ".encode() + STRAY
    [record], [problem] = inspected(file_of("a.txt", data))
    assert (record["id"], "cafÃ©" in problem) == ("1", True)


def test_sound_text_in_any_script_is_kept():
    texts = [
        "NÃO É ASSIM",
        "«Déjà vu\xa0!»",
        "नमस्ते 😀",
        "ĐÃ đi",
        "¯\\_(ツ)_/¯",
        "20 °C ± 2°",
        "a\x85b",
    ]
    records, problems = inspected(file_of("a.txt", "\n".join(texts)))
    assert ([record["source"] for record in records], problems) == (texts, [])


def test_a_vote_on_a_garbled_text_counts_and_a_garbled_voter_does_not():
    text = "item,text,rater,label\n1,Â£450,José,yes\n1,Â£450,JosÃ©,yes"
    [vote], [problem] = read_votes(file_of("a.csv", text))
    assert (vote.annotator, problem.place) == ("José", "line 3")
