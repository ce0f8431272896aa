import csv
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.formats.chats import ChatRecord, read_chats, read_parallel
from corpora.formats.contents import read_contents
from corpora.formats.files import InputFile
from corpora.formats.rows import FileError
from corpora.formats.turns import Turn, align, as_turns, dialogue_text, read_entries
from corpora.models import Document

DIALOGUE = "Asha: Meet at 10:30?\r\nRavi: <file_photo>\n\nAsha:5"
TRANSLATION = "Asha: 10:30 pe milein?\nRavi: <file_photo>\nAsha: 5"
TURNS = [Turn("Asha", "Meet at 10:30?"), Turn("Ravi", "<file_photo>"), Turn("Asha", "5")]
TEXTS = ["10:30 pe milein?", "<file_photo>", "5"]
ROW = {"id": "007", "dialogue": DIALOGUE, "summary": "They meet.", "translation": TRANSLATION}


def table(row, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([row, row.values()])
    return text.getvalue()


@pytest.fixture
def file(tmp_path):
    def write(*rows, name="chats.jsonl", text=None):
        (tmp_path / name).write_text(text or "\n".join(map(json.dumps, rows)), newline="")
        return InputFile(tmp_path / name)

    return write


def chat(chat_id="a", translation=None, turns=TURNS, **fields):
    return ChatRecord("line 1", chat_id, True, turns, "They meet.", translation, **fields)


SAVED = {
    "list.json": json.dumps([ROW]),
    "chats.csv": table(ROW),
    "chats.tsv": table(ROW, "\t"),
    "excel.txt": table(ROW, "\t"),
    "pandas.csv": table(ROW | {"dialogue": [vars(turn) for turn in TURNS]}),
    "inspected.jsonl": json.dumps(chat("007", TEXTS).as_json()),
    "bare-texts.jsonl": json.dumps(ROW | {"translation": TEXTS}),
    "with-a-source.jsonl": json.dumps(ROW | {"source": "a survey"}),
    "dialogsum.jsonl": json.dumps(
        {"fname": "007", "dialogue": DIALOGUE, "summary1": "They meet.", "summary2": ""}
        | {"translation": TRANSLATION}
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_chat_is_recognised_and_read_however_it_was_saved(file, name):
    source = file(name=name, text=SAVED[name])
    [read], problems = read_contents(source)
    assert read.as_json() == chat("007", TEXTS).as_json()
    assert problems == source.row_warnings == []


def test_a_sentence_with_the_number_of_its_conversation_is_a_sentence(file):
    [read], _ = read_contents(file({"text": "Note: it rained.", "conversation": 4}))
    assert read.as_json() == {"id": "1", "source": "Note: it rained."}


@pytest.mark.parametrize(
    ("line", "turn", "warning"),
    [
        ("Ravi:", Turn("Ravi", ""), "has no text"),
        (":", Turn("", ""), "has no speaker and no text"),
        ("and bring tea", Turn("", "and bring tea"), "has no speaker"),
        ("by 9:15 please", Turn("", "by 9:15 please"), "has no speaker"),
        ("see https://example.org", Turn("", "see https://example.org"), "has no speaker"),
        ("Asha, thanks :D", Turn("", "Asha, thanks :D"), "has no speaker"),
        ("Asha :( oh", Turn("Asha", ":( oh"), "has no colon after 'Asha'"),
        ("Asha; oh", Turn("Asha", "oh"), "has no colon after 'Asha'"),
    ],
)
def test_an_odd_line_is_kept_and_reported_by_id(file, line, turn, warning):
    source = file({"id": "x", "dialogue": f"Asha: Hi\n{line}"})
    [read], problems = read_chats(source)
    assert (read.turns[1], problems) == (turn, [])
    assert list(map(str, source.row_warnings)) == [f"line 1 (id x): turn 2 {warning}"]


@pytest.mark.parametrize(
    "named", [{"author": "Asha"}, {"From": "Asha"}, {"role": "user", "name": "Asha"}]
)
def test_a_turn_may_name_its_speaker_as_other_tools_do(file, named):
    [chat], _ = read_chats(file({"dialogue": [named | {"text": "Lunch at one?"}]}))
    assert chat.turns == [Turn("Asha", "Lunch at one?")]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"dialogue": " \r\n"}, "empty"),
        ({"dialogue": None}, "empty"),
        ({}, "no dialogue column"),
        ({"dialogue": "A: hi\n" * 501}, "the limit is 500"),
        ({"dialogue": "A: hi \ud83d"}, "half of an emoji"),
        ({"turns": [{"who": "A"}]}, "is not like"),
        ({"turns": [{"speaker": "A: B", "text": "hi"}]}, "holds a colon"),
    ],
)
def test_a_bad_chat_is_named_and_the_rest_is_read(file, fields, cause):
    records, [problem] = read_chats(file({"id": "bad-1"} | fields, ROW))
    assert [read.id for read in records] == ["007"]
    assert "bad-1" in str(problem)
    assert cause in problem.cause


def test_a_repeated_id_is_reported(file):
    _, [problem] = read_chats(file(ROW, ROW))
    assert str(problem) == "line 2 (id 007): it repeats the id of line 1"


def test_a_translation_of_another_length_is_never_aligned(file):
    source = file(ROW | {"translation": "Asha: milein?\nAsha: 5", "translated_summary": "Milenge."})
    [read], [problem] = read_chats(source)
    assert (read.turns, read.translation, read.translated_summary) == (TURNS, None, "")
    assert "(id 007): the numbers of turns differ: 3 in the chat, 2 in" in str(problem)
    assert read_parallel(source)[0] == []


def test_parallel_data_needs_translations(file):
    english = {"id": "en", "dialogue": DIALOGUE}
    [read], [problem] = read_parallel(file(ROW, english))
    assert (read.id, str(problem)) == ("007", "line 2 (id en): it has no translation")
    with pytest.raises(FileError, match="no chat has a translation"):
        read_parallel(file(english))


@pytest.mark.parametrize("start", ["Rav: ", "RaviL ", "Ravi; ", "Ravi ", "Asha: ", ""])
def test_a_mistyped_speaker_in_a_translation_only_warns(file, start):
    source = file(ROW | {"translation": f"Asha: milein?\n{start}haan :D\nAsha: 5"})
    [read], problems = read_parallel(source)
    assert (read.translation, problems) == (["milein?", "haan :D", "5"], [])
    assert "(id 007): turn 2 of the translation" in str(*source.row_warnings)


TEXT = st.text('aD5 :;)/["\n\u2028😂', max_size=8).map(lambda t: t.replace("\n", " ").strip())
SPEAKER = st.sampled_from(["", "a", "a D", "#Person1#", "5"])


@given(st.lists(st.tuples(SPEAKER, TEXT, TEXT), min_size=1, max_size=4))
def test_written_turns_are_read_back_the_same(rows):
    turns = [Turn(speaker, text) for speaker, text, _ in rows]
    assert as_turns(read_entries(dialogue_text(row[:2] for row in rows), "dialogue"))[0] == turns
    translated = read_entries(dialogue_text(row[::2] for row in rows), "translation")
    assert align(turns, translated) == ([row[2] for row in rows], [])


SCRAPS = st.sampled_from(
    [*"Aa5:;[/ \t\n\r", "Host", "Host: ", "10:30", ":)", "<file_gif>", "हाँ 😂"]
)


@given(st.lists(SCRAPS, max_size=14).map("".join))
def test_any_dialogue_loses_no_word_and_reads_the_same_once_it_is_stored(dialogue):
    def words(text):
        return re.sub(r"[\s:;]", "", text)

    turns, _ = as_turns(read_entries(dialogue, "dialogue"))
    assert len(turns) == sum(bool(line.strip()) for line in dialogue.splitlines())
    stored = dialogue_text((turn.speaker, turn.text) for turn in turns)
    assert words(stored) == words(dialogue)
    assert as_turns(read_entries(stored, "dialogue"))[0] == turns


def test_a_line_break_in_a_text_makes_no_new_turn():
    assert dialogue_text([("Asha", "one\r\nRavi: two")]) == "Asha: one Ravi: two"


@pytest.mark.usefixtures("database")
def test_import_keeps_the_english_of_an_unequal_chat_unless_strict(panch, file):
    path = file(ROW | {"translation": "Asha: milein?"}).path
    assert panch("import", path, "--corpus", "chats", "--strict").code == 1
    assert not Document.objects.exists()
    outcome = panch("import", path, "--corpus", "chats")
    assert (outcome.code, "kept without its translation" in outcome.err) == (0, True)
    assert not Document.objects.get().has_translation


def test_summarize_says_that_it_takes_no_chats(panch, file):
    outcome = panch("summarize", file(ROW).path)
    assert (outcome.code, "it holds chats" in outcome.err) == (1, True)
