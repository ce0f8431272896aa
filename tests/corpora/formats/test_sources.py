import csv
import gzip
import io
import json
from pathlib import Path

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from corpora.formats.files import InputFile
from corpora.formats.rows import FileError
from corpora.formats.sources import read_sources

CLEAN = [
    {"id": "007", "source": "The café’s owner said, “no”.", "summary": "Owner says no."},
    {"id": "7", "source": "NA", "summary": "null"},
]
CSV = 'id,source,summary\n007,"The café’s owner said, “no”.",Owner says no.\n7,NA,null\n'
TSV = "id\tsource\tsummary\n007\tThe café’s owner said, “no”.\tOwner says no.\n7\tNA\tnull\n"
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in CLEAN)


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        records, problems = read_sources(InputFile(path, **options))
        return [record.as_json() for record in records], [str(problem) for problem in problems]

    return read


SAVED = {
    "csv": ("a.csv", CSV),
    "tsv": ("a.tsv", TSV),
    "json": ("a.json", json.dumps(CLEAN, indent=2)),
    "json under a key": ("a.json", json.dumps({"version": 1, "data": CLEAN})),
    "json lines": ("a.jsonl", JSONL),
    "json lines named json": ("a.json", JSONL),
    "json named json lines": ("a.jsonl", json.dumps(CLEAN, indent=2)),
    "gzip": ("a.JSONL.gz", gzip.compress(JSONL.encode())),
    "byte-order mark": ("a.csv", CSV.encode("utf-8-sig")),
    "byte-order mark before json": ("a.jsonl", JSONL.encode("utf-8-sig")),
    "excel's unicode text": ("a.txt", TSV.replace("\n", "\r\n").encode("utf-16")),
    "csv named txt": ("a.txt", CSV),
    "cp1252": ("a.csv", CSV.encode("cp1252")),
    "semicolons": ("a.csv", "sep=;\n" + TSV.replace("\t", ";")),
    "old mac line ends": ("a.csv", CSV.replace("\n", "\r")),
    "title and empty rows": ("a.csv", "Batch 3,,\n,,\n" + CSV.replace("\n7", "\n,,\n\n7")),
    "other headings": ("a.csv", CSV.replace("id,source,summary", "ID, Text ,HEADLINE")),
    "spaces after commas": ("a.csv", CSV.replace("007,", "007, ")),
}


@pytest.mark.parametrize(("name", "content"), SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, name, content):
    assert read(name, content) == (CLEAN, [])


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff\r\n"), min_size=1))
@example("1,Zoë,−4.5 2,Zoë,−3.5")
def test_utf_8_is_never_taken_for_another_encoding(text):
    file = InputFile(Path("a.txt"), data=f"{text}.".encode())
    assert (list(file.lines()), file.warnings) == ([f"{text}."], set())


def test_another_code_page_is_not_garbled_in_silence():
    file = InputFile(Path("a.txt"), data="Привет".encode("cp1251"))
    read_sources(file)
    assert "name its --encoding" in file.warnings.pop()


def test_text_lines_are_numbered_and_only_line_ends_end_them(read):
    records, _ = read("a.source", 'One, "two".\r\n\r\n5\nA\u2028B\n5\n')
    assert [(r["id"], r["source"]) for r in records] == [
        ("1", 'One, "two".'),
        ("2", "5"),
        ("3", "A\u2028B"),
        ("4", "5"),
    ]


def test_json_numbers_stay_as_written(read):
    records, _ = read("a.jsonl", '{"id": 1.10, "text": 0}')
    assert records == [{"id": "1.10", "source": "0"}]


def test_an_unquoted_tsv_keeps_its_quotation_marks(read):
    records, _ = read("a.tsv", 'id\tsource\na\t"Stop," she said.\nb\t"Unclosed\n')
    assert [record["source"] for record in records] == ['"Stop," she said.', '"Unclosed']


def test_quotation_marks_in_two_rows_of_a_tsv_never_swallow_the_rows_between(read):
    records, _ = read("a.tsv", 'id\tsource\n1\t"We will win\n2\tSecond.\n3\tFive foot 4"\n')
    assert [record["source"] for record in records] == ['"We will win', "Second.", 'Five foot 4"']


def test_a_lone_column_may_mix_quoted_and_plain_rows(read):
    records, _ = read("a.csv", 'source\n"Hello, world."\n"Stop," she said.\nOne, two.\n')
    assert [r["source"] for r in records] == ["Hello, world.", '"Stop," she said.', "One, two."]


def test_a_stray_quote_in_a_csv_costs_only_its_own_row(read):
    records, [problem] = read("a.csv", 'id,source\n1,A\n2,"B\n3,C\n')
    assert [record["id"] for record in records] == ["1", "3"]
    assert problem.startswith("line 3: a double quote")


CANDIDATES = {
    "objects": ("a.jsonl", '{"source": "S", "candidates": [{"text": "A"}, {"text": "B"}]}'),
    "strings": ("a.json", '{"source": "S", "candidates": ["A", "B"]}'),
    "columns": ("a.csv", "source,candidate_10,Candidate 2,candidate3\nS,B,A,\n"),
    "a list in a cell": ("a.csv", 'source,candidates\nS,"[""A"", ""B""]"\n'),
    "a list saved by pandas": ("a.csv", "source,candidates\nS,\"['A', 'B']\"\n"),
    "rows by id": ("a.csv", "id,source,candidate\n1,S,A\n1,S,B\n"),
    "rows by source": ("a.csv", "source,candidate\nS,A\nS,B\n"),
}


@pytest.mark.parametrize(("name", "content"), CANDIDATES.values(), ids=CANDIDATES)
def test_candidates_in_every_layout(read, name, content):
    expected = {"id": "1", "source": "S", "candidates": [{"text": "A"}, {"text": "B"}]}
    assert read(name, content) == ([expected], [])


BAD_ROWS = {
    r'{"id": "x", "text": "hi \ud83d"}': "half of an emoji",
    r'{"id": "x", "text": "a\u0000b"}': "NUL",
    '{"id": "x", "text": "  "}': "the source is empty",
    '{"id": "x", "body": "B"}': "no source column",
    '{"id": "x", "text": ["B"]}': "not text",
    '{"id": "x", "text": "B"': "not valid JSON",
    '{"id": "a", "text": "B"}': "another text at line 1",
    '{"id": "a", "text": "A"}': "repeats the id",
    '{"text": "B"}': "no id",
    '{"id": "x", "text": "B", "candidates": [""]}': "no text",
    '{"id": "x", "text": "B", "candidates": [{"text": "C", "length": "x"}]}': "not a number",
    json.dumps({"id": "x", "text": "B", "candidates": ["C"] * 101}): "over 100 candidates",
    json.dumps({"id": "x", "text": "B" * 500_001}): "the limit is 500,000",
    "[" * 100_000: "nested too deeply",
}


@pytest.mark.parametrize(("line", "cause"), BAD_ROWS.items(), ids=BAD_ROWS.values())
def test_a_bad_row_is_named_and_the_rest_are_read(read, line, cause):
    text = f'{{"id": "a", "text": "A"}}\n\n{line}\n{{"id": "z", "text": "Z"}}\n'
    records, [problem] = read("a.jsonl", text)
    assert [record["id"] for record in records] == ["a", "z"]
    assert problem.startswith("line 3: ")
    assert cause in problem


def test_an_unquoted_comma_is_reported_on_its_own_line_and_never_cuts_a_text(read):
    records, [problem] = read("a.csv", 'id,source\n1,"Two\nlines"\n2,Rain, then sun\n')
    assert records == [{"id": "1", "source": "Two\nlines"}]
    assert problem.startswith("line 4: 3 cells under a header of 2")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,body\n1,A\n", "no source column"),
        ("a.csv", "source,Source\nA,B\n", "two columns"),
        ("a.json", '[{"source": "A"},\n', "line 2: not valid JSON: it ends too early"),
        ("a.json", "```json\n[]\n```", "Expecting value, at '```json'"),
        ("a.xlsx", b"PK", "not a whole xlsx workbook"),
        ("a.txt.gz", b"plain", "gzip"),
        ("a.txt", bytes(range(256)) * 4, "--encoding"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(FileError, match=cause):
        read(name, content)


def test_a_file_that_unpacks_past_the_limit_is_refused(read):
    with pytest.raises(FileError, match="over 1 MiB"):
        read("a.txt.gz", gzip.compress(b"a" * 2**21), max_bytes=2**20)


def test_another_encoding_can_be_named(read):
    records, _ = read("a.txt", "Привет".encode("koi8-r"), encoding="koi8-r")
    assert records[0]["source"] == "Привет"


texts = st.text('ab ,;|"\t\n=é’हाँ😂', min_size=1, max_size=12).filter(lambda t: t == t.strip())


@given(sources=st.lists(texts, min_size=1, max_size=4), delimiter=st.sampled_from(",;\t"))
def test_any_text_survives_a_spreadsheet(tmp_path_factory, sources, delimiter):
    # A TSV cell with both a line end and a tab is indistinguishable from two unquoted rows.
    assume(delimiter != "\t" or not any("\t" in s and "\n" in s for s in sources))
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows([("id", "source"), *enumerate(sources)])
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(buffer.getvalue().encode())
    records, problems = read_sources(InputFile(path))
    assert ([record.source for record in records], problems) == (sources, [])
