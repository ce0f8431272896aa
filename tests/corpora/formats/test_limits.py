"""Each limit takes what is at it, and refuses what is past it."""

import gzip
import json
import os
import tracemalloc
from pathlib import Path
from threading import Thread

import pytest
from openpyxl.styles import Font

from corpora.formats import limits
from corpora.formats.files import InputFile
from corpora.formats.rows import FileError
from corpora.formats.votes import read_votes
from tests.support.files import file_of, inspected, parquet, workbook

MEBIBYTE = 2**20


def nested(levels):
    return '{"source": "Rain.", "more": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"


def with_peak(work):
    """The result, and the most memory that was held for it."""
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def table(ending, header, *rows):
    if ending == "xlsx":
        return file_of("a.xlsx", workbook(Data=[header, *rows]))
    if ending == "parquet":
        columns = zip(header, zip(*rows, strict=True), strict=True)
        return file_of("a.parquet", parquet(**dict(columns)))
    delimiter = "," if ending == "csv" else "\t"
    return file_of(f"a.{ending}", "\n".join(map(delimiter.join, [header, *rows])))


def line(**record):
    return json.dumps(record)


@pytest.mark.parametrize(
    ("row", "limit", "cause"),
    [
        (lambda size: line(source="a" * size), 500_000, "the limit is 500,000"),
        (lambda size: line(dialogue="a" * size), 20_000, "the limit is 20,000"),
        (lambda size: line(source="A.", candidates=["a" * size]), 20_000, "the limit is 20,000"),
        (lambda size: line(source="A.", id="a" * size), 200, "the limit is 200"),
        (lambda size: line(source="A.", candidates=["B."] * size), 100, "over 100 candidates"),
        (lambda size: line(dialogue="Host: Hi\n" * size), 500, "the limit is 500"),
        (lambda size: line(dialogue="A: Hi", candidates=["B."] * size), 100, "over 100 candidates"),
        (nested, 32, "the limit is 32 levels"),
    ],
    ids=["source", "chat", "candidate", "id", "candidates", "turns", "systems", "nesting"],
)
def test_a_row_past_a_limit_is_named(row, limit, cause):
    records, problems = inspected(file_of("a.jsonl", row(limit)))
    assert (len(records), problems) == (1, [])
    records, [problem] = inspected(file_of("a.jsonl", row(limit + 1)))
    assert (records, problem.startswith("line 1"), cause in problem) == ([], True, True)


@pytest.mark.parametrize(
    ("header", "row"),
    [("id,source,candidate", "1,A.,B{}."), ("id,dialogue,system,summary", "1,A: Hi,s{},B.")],
)
def test_candidates_on_rows_of_their_own_have_the_same_limit(header, row):
    text = "\n".join([header, *map(row.format, range(101))])
    [record], [problem] = inspected(file_of("a.csv", text))
    assert len(record["candidates"]) == 100
    assert problem.startswith("line 102")
    assert "over 100 candidates" in problem


def test_nesting_that_no_parser_takes_is_refused_like_any_other():
    with pytest.raises(FileError, match="the limit is 32 levels"):
        inspected(file_of("a.json", nested(100_000)))
    assert "the limit is 32 levels" in inspected(file_of("a.jsonl", nested(100_000)))[1][0]


@pytest.mark.parametrize(
    ("name", "packed"),
    [
        # Its end is missing, which only a reader that went on past the limit would find.
        ("a.txt.gz", lambda texts: gzip.compress("\n".join(texts).encode())[:-20]),
        ("a.xlsx", lambda texts: workbook(Data=[["source"], *([text] for text in texts)])),
        ("a.parquet", lambda texts: parquet(source=texts)),
        ("repeated.parquet", lambda texts: parquet(source=texts[:1] * len(texts))),
    ],
)
def test_a_small_file_that_unpacks_past_the_limit_is_refused(name, packed):
    data = packed([f"{number}{'a' * 10_000}" for number in range(300)])
    assert len(data) < MEBIBYTE
    with pytest.raises(FileError, match="over 1 MiB once unpacked; split it"):
        inspected(file_of(name, data, max_bytes=MEBIBYTE))


def test_too_many_lines_are_refused_before_any_is_parsed():
    with pytest.raises(FileError, match="over 5,000,000 lines or rows; split it"):
        inspected(file_of("a.jsonl", b"{\n" * 5_000_001))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.json", json.dumps(["Rain."] * 4)),
        ("a.xlsx", workbook(Data=[["source"], *[["Rain."]] * 4])),
        ("a.parquet", parquet(source=["Rain."] * 4)),
    ],
    ids=["json", "xlsx", "parquet"],
)
def test_rows_that_are_not_lines_are_counted_too(monkeypatch, name, data):
    monkeypatch.setattr(limits, "ROWS", 3)
    with pytest.raises(FileError, match="over 3 lines or rows"):
        inspected(file_of(name, data))


@pytest.mark.parametrize("ending", ["csv", "tsv", "txt", "xlsx", "parquet"])
@pytest.mark.parametrize("step", [1, -1], ids=["source first", "source last"])
def test_a_table_has_up_to_2000_columns(ending, step):
    def wide(width):
        header = ["source", *(f"c{number}" for number in range(1, width))]
        return table(ending, header[::step], ["Rain.", *["x"] * (width - 1)][::step])

    assert inspected(wide(2000)) == ([{"id": "1", "source": "Rain."}], [])
    with pytest.raises(FileError, match="over 2,000 columns"):
        inspected(wide(2001))


def test_a_json_record_has_up_to_2000_keys():
    lines = [line(source="Rain.", **{f"c{n}": 1 for n in range(size)}) for size in (1999, 2000)]
    records, [problem] = inspected(file_of("a.jsonl", "\n".join(lines)))
    assert len(records) == 1
    assert problem.startswith("line 2: it has over 2,000 columns")


def test_empty_columns_past_the_limit_do_not_count():
    def style_last_column(book):
        for row in (1, 2, 3):
            book["Data"][f"XFD{row}"].font = Font(bold=True)

    rows = [["id", "source"], ["a", "Rain."], ["b", "Snow."]]
    expected = ([{"id": "a", "source": "Rain."}, {"id": "b", "source": "Snow."}], [])
    assert inspected(file_of("a.xlsx", workbook(style_last_column, Data=rows))) == expected
    for ending in ("csv", "tsv"):
        assert inspected(table(ending, *(row + [""] * 16_382 for row in rows))) == expected


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_wide_table_keeps_each_filled_cell_under_its_heading(ending):
    header = ["id", "source", *(f"candidate_{number}" for number in range(300, 0, -1))]
    rows = [["a", "Rain.", "Wet."], ["b", "Snow.", "Last.", *[""] * 298, "First."]]
    records, problems = inspected(table(ending, header, *rows))
    texts = [[candidate["text"] for candidate in one["candidates"]] for one in records]
    assert (texts, problems) == ([["Wet."], ["First.", "Last."]], [])


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("a.txt", "", "{}"),
        ("a.csv", "source", '"{}"'),
        ("a.tsv", "id\tsource", "{0:.4}\t{0}"),
        ("a.jsonl", "", '{{"source": "{}"}}'),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_huge_line_is_skipped_without_being_held(tmp_path, name, header, row, end):
    rows = [row.format(text) for text in ("Rain.", "a, b " * 10_000_000, "Snow.")]
    (path := tmp_path / name).write_text(end.join([header, *rows]), newline="")
    (records, problems), peak = with_peak(lambda: inspected(InputFile(path)))
    assert [record["source"] for record in records] == ["Rain.", "Snow."]
    assert problems == ["line 3: the line is too long; the limit is 5,000,000 characters"]
    assert peak < 40_000_000


@pytest.mark.parametrize("size", range(18, 23))
def test_lines_keep_their_numbers_wherever_a_long_one_is_cut(monkeypatch, size):
    monkeypatch.setattr(limits, "LINE_LENGTH", 20)
    text = f"id,source\r\n1,{'a' * (size - 2)}\r\n2,\r\n3,Rain.\r\n"
    records, problems = inspected(file_of("a.csv", text))
    assert len(records) == (2 if size == 18 else 1)
    assert problems[-1] == "line 3: the source is empty"


def test_a_huge_line_refuses_a_file_that_cannot_do_without_it():
    with pytest.raises(FileError, match="line 1: the line is too long"):
        inspected(file_of("a.csv", "a," * 2_500_001))
    with pytest.raises(FileError, match="line 2: the line is too long"):
        file_of("a.txt", "Rain.\n" + "a" * 5_000_001).lines()


def test_a_quoted_cell_cannot_run_on_past_the_limit_on_a_line():
    with pytest.raises(FileError, match="line 3: a quoted cell runs on for over 5,000,000"):
        inspected(file_of("a.csv", 'source\nRain.\n"' + f"{'a' * 999}\n" * 5001))


def test_each_line_that_leaves_a_quote_open_is_named():
    records, problems = inspected(file_of("a.csv", "id,source\n" + 'a","b\n' * 3 + "7,Rain.\n"))
    assert records == [{"id": "7", "source": "Rain."}]
    assert [problem[:6] for problem in problems] == ["line 2", "line 3", "line 4"]


def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(path := tmp_path / "a.csv")
    Thread(target=Path.write_text, args=(path, "id,source\na,Rain.\n"), daemon=True).start()
    assert inspected(InputFile(path)) == ([{"id": "a", "source": "Rain."}], [])


def test_votes_that_repeat_their_cells_hold_them_once(tmp_path):
    rows = (f"{n // 5},{'long ' * 40}{n // 5},p{n % 40},yes,no,7\n" for n in range(20_000))
    (path := tmp_path / "a.csv").write_text("item,text,annotator,a,b,revision\n" + "".join(rows))
    (records, problems), peak = with_peak(lambda: read_votes(InputFile(path)))
    assert (len(records), problems) == (20_000, [])
    last = records[-1]
    assert (last.place, last.item, last.annotator) == ("line 20001", "3999", "p39")
    assert (last.labels, last.import_metadata) == ({"a": "yes", "b": "no"}, {"revision": "7"})
    assert peak < 20_000 * 400
