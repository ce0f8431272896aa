from datetime import date, datetime

import pytest

from corpora.formats.rows import FileError
from corpora.formats.votes import read_votes
from tests.support.files import file_of, inspected, workbook

HEADER = ["id", "source"]


def read(data, **options):
    return inspected(file_of("a.xlsx", data, **options))


@pytest.mark.parametrize(
    ("value", "shown_as", "text"),
    [
        ("007", "@", "007"),
        (7, "000", "007"),
        (7, "General", "7"),
        (7.0, "0.00", "7"),
        (1.1, "General", "1.1"),
        (13818513001, "General", "13818513001"),
        (date(2026, 3, 2), "dd/mm/yyyy", "2026-03-02"),
        (datetime(2026, 3, 2, 10, 30), "dd/mm/yyyy hh:mm", "2026-03-02 10:30:00"),
        (True, "General", "TRUE"),
        ("NA", "General", "NA"),
        ("हाँ 😂", "General", "हाँ 😂"),
        ("=) see you", "General", "=) see you"),
        ("One_x000D_\nTwo", "General", "One\nTwo"),
    ],
)
def test_a_cell_is_read_as_its_text(value, shown_as, text):
    def edit(book):
        book["Data"]["A2"].number_format = book["Data"]["B2"].number_format = shown_as

    assert read(workbook(edit, Data=[HEADER, [value, value]])) == (
        [{"id": text, "source": text}],
        [],
    )


def test_titles_and_empty_rows_are_passed_over_and_a_problem_has_its_row_number():
    rows = [["Batch 3"], [], [None, " ID ", "Text"], [None, 1, "Rain."], [], [None, 2], [3, 3, 0]]
    assert read(workbook(Data=rows)) == (
        [{"id": "1", "source": "Rain."}, {"id": "3", "source": "0"}],
        ["row 6: the source is empty"],
    )


def test_the_first_visible_sheet_with_the_columns_is_read_and_the_others_are_named():
    def edit(book):
        book["Old"].sheet_state = "hidden"

    sheets = {name: [HEADER, [1, name]] for name in ("Old", "March", "April")}
    data = workbook(edit, Notes=[["Read this first"]], Empty=[], **sheets)
    file = file_of("a.xlsx", data)
    assert inspected(file)[0] == [{"id": "1", "source": "March"}]
    assert file.warnings == {
        "the sheet 'March' is read, and not 'April'; for another, name its --sheet"
    }
    assert read(data, sheet="April")[0] == [{"id": "1", "source": "April"}]
    with pytest.raises(FileError, match="no sheet 'May', only 'Notes', 'Empty', 'March', 'April'"):
        read(data, sheet="May")


def test_votes_may_be_numbers_and_truth_values():
    rows = [["item", "annotator", "fluent", "quality"], [1, "w1", True, 4], [1, "w2", False, 2.0]]
    records, _ = read_votes(file_of("a.xlsx", workbook(Votes=rows)))
    assert [record.labels for record in records] == [
        {"fluent": "TRUE", "quality": "4"},
        {"fluent": "FALSE", "quality": "2"},
    ]


@pytest.mark.parametrize(
    ("name", "data", "options", "cause"),
    [
        ("a.xlsx", workbook(Data=[["body"], ["Rain."]]), {}, "The sheet 'Data' begins 'body'"),
        ("a.xlsx", workbook(Data=[HEADER])[:-40], {}, "not a whole xlsx workbook"),
        ("a.xlsx", "id,source\n1,Rain.", {}, "not a whole xlsx workbook"),
        ("a.xls", "anything", {}, "save it as xlsx"),
        ("a.csv", "id,source\n1,Rain.", {"sheet": "Data"}, "no workbook"),
    ],
    ids=["no such column", "cut short", "renamed", "old format", "sheet of a csv"],
)
def test_an_unreadable_workbook_is_refused_with_its_cause(name, data, options, cause):
    with pytest.raises(FileError, match=cause):
        inspected(file_of(name, data, **options))
