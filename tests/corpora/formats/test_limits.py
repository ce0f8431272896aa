"""Each limit takes what is at it, and refuses what is past it."""

import gzip
import json

import pytest

from corpora.formats import limits
from corpora.formats.rows import FileError
from tests.support.files import file_of, inspected, parquet, workbook

MEBIBYTE = 2**20


def nested(levels):
    return '{"source": "Rain.", "more": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"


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
