from pathlib import Path

import pytest

from corpora.formats.files import InputFile
from corpora.formats.parallel import pairs_of, read_english, read_translated
from corpora.formats.rows import FileError

PAIRS = [("Tea, then?", "Toh chai?"), ("Yes", "Haan")]


def file(name, text):
    return InputFile(Path(name), data=text.encode())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "en_query\tcs_query\tdomain\nTea, then?\tToh chai?\tfood\nYes\tHaan\tfood\n"),
        ("a.tsv", "Tea, then?\tToh chai?\r\n\r\nYes\tHaan\r\n"),
        ("a.txt", '"Tea, then?"\tToh chai?\t\nYes\tHaan\t\n'),
        ("a.txt", "Hinglish\tEnglish\nToh chai?\tTea, then?\nHaan\tYes\n"),
        ("a.tsv", "My\tpairs\nsource\ttranslation\nTea, then?\tToh chai?\nYes\tHaan\n"),
        ("a.csv", "conversation;English;Hinglish\n1;Tea, then?;Toh chai?\n1;Yes;Haan\n"),
        ("a.json", '[{"en": "Tea, then?", "hi_en": "Toh chai?"}, {"en": "Yes", "hi_en": "Haan"}]'),
        ("a.csv", 'dialogue,translation\n"A: Tea, then?\nB: Yes","A: Toh chai?\nB: Haan"\n'),
    ],
)
def test_pairs_are_read_as_people_have_them(name, text):
    for reader in (read_translated, read_english):
        records, problems = reader(file(name, text))
        assert ([pair for record in records for pair in pairs_of(record)], problems) == (PAIRS, [])


def test_a_file_without_a_header_says_how_it_was_read_and_names_bad_lines():
    table = file("a.tsv", '"Hi\t"Namaste\nNo\t\nEnglish\tEnglish\nOne\tEk\tDo\nYes\tHaan\n')
    records, problems = read_translated(table)
    assert [(one.id, one.english) for one in records] == [
        ("1", '"Hi'),
        ("3", "English"),
        ("5", "Yes"),
    ]
    assert list(map(str, problems)) == [
        "line 2: the translation is empty",
        "line 4: 3 cells, where the other rows have 2",
    ]
    assert "English and then Hinglish" in table.warnings.pop()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tsv", "english\tfrench\nYes\tOui\n", "no translation column"),
        ("a.txt", "Yes\nNo\n", "needs the columns english, translation"),
        ("a.csv", "Yes,Haan\nNo,Nahi\n", "no english or dialogue column"),
    ],
)
def test_a_file_without_translations_is_refused_for_training(name, text, cause):
    with pytest.raises(FileError, match=cause):
        read_translated(file(name, text))


def test_plain_lines_can_be_translated():
    records, _ = read_english(file("a.txt", "Tea, then?\nNote: yes\n"))
    assert [(one.english, one.translation) for one in records] == [
        ("Tea, then?", ""),
        ("Note: yes", ""),
    ]
