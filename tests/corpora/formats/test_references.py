import json

import pytest

from corpora.formats.contents import read_contents
from corpora.formats.files import InputFile
from corpora.formats.outputs import read_references
from corpora.formats.rows import FileError
from corpora.formats.sources import read_pairs

A, B, C = "The pool opens.", "It opens at nine.", "Asha asks."
TEXTS = [{"source": "The pool opens at nine."}, {"dialogue": "Asha: Open?\nRavi: At nine."}]
SHAPES = [
    {"summary1": A, "summary2": B, "summary3": C},
    {"reference_3": C, "reference_1": A, "reference_2": B, "reference_4": ""},
    {"reference": A, "Reference 2": B, "reference_10": C},
    {"summary": A, "summary_2": B, "summary_3": C},
    {"ref1": A, "ref2": B, "ref3": C},
    {"summary": [A, B, C]},
    {"summaries": [A, "", B, A, C]},
    {"references": [A, B, C]},
    {"references": json.dumps([A, B, C])},
    {"reference": str([A, B, C])},
    {"summary": A, "references": [A, B, C]},
]


@pytest.fixture
def file_of(tmp_path):
    def write(*rows, **options):
        (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return InputFile(tmp_path / "rows.jsonl", **options)

    return write


@pytest.mark.parametrize("shape", SHAPES, ids=" ".join)
@pytest.mark.parametrize("text", TEXTS, ids=" ".join)
def test_every_reference_is_read_in_order(file_of, text, shape):
    file = file_of({"id": "t"} | text | shape)
    [record], problems = read_contents(file)
    assert (record.summary, record.other_summaries, problems, file.warnings) == (
        A,
        [B, C],
        [],
        set(),
    )
    assert read_references(file_of({"id": "t"} | text | shape)) == ([("t", [A, B, C])], [])
    [again], _ = read_contents(file_of(record.as_json()))
    assert again.other_summaries == [B, C]


@pytest.mark.parametrize("column", ["summary", "summary_1"])
def test_a_systems_own_summary_is_no_reference(file_of, column):
    row = {"id": "t", **TEXTS[1], "reference": A, "reference_2": B}
    rows = [row | {"system": name, column: f"By {name}."} for name in ("bart", "t5")]
    [chat], problems = read_contents(file_of(*rows))
    assert (chat.summary, chat.other_summaries, problems) == (A, [B], [])
    assert [one.text for one in chat.candidates] == ["By bart.", "By t5."]


def test_a_title_beside_references_is_not_taken_for_one(file_of):
    with pytest.raises(FileError, match="both 'references' and 'title'"):
        read_contents(file_of(TEXTS[0] | {"title": "Pool", "references": [A, B]}))


def test_an_exported_summary_that_looks_like_a_list_stays_text(file_of):
    text = '["a", "b"]'
    [record], _ = read_contents(file_of(TEXTS[0] | {"summary": text, "references": [text]}))
    assert (record.summary, record.other_summaries) == (text, [])


def test_training_takes_the_first(file_of):
    assert read_pairs(file_of(TEXTS[0] | SHAPES[1])) == ([(TEXTS[0]["source"], A)], [])


@pytest.mark.parametrize(
    ("listed", "cause"),
    [([A, {"url": "x"}], "is not text"), ([f"Take {n}." for n in range(101)], "the limit is 100")],
)
def test_a_list_that_cannot_be_kept_is_a_problem_row(file_of, listed, cause):
    records, [problem] = read_contents(file_of(TEXTS[0] | {"references": listed}))
    assert (records, cause in problem.cause) == ([], True)


def test_a_test_set_whose_summary_is_none_of_its_references_is_not_guessed_at(file_of):
    rows, [problem] = read_references(file_of({"id": "t", "summary": A, "references": [B, C]}))
    assert (rows, "not among its references" in problem.cause) == ([], True)


@pytest.mark.parametrize("first", ["summary", "summary_1"])
@pytest.mark.parametrize("text", TEXTS, ids=" ".join)
def test_summaries_that_label_studio_showed_for_judging_are_no_references(tmp_path, text, first):
    task = {"id": 1, "data": text | {first: A, "summary_2": B}, "annotations": []}
    (path := tmp_path / "project.json").write_text(json.dumps([task]))
    for renamed, expected in (({}, ("", [A, B])), ({first: "reference"}, (A, [B]))):
        [record], _ = read_contents(InputFile(path, renamed=renamed))
        assert (record.summary, [one.text for one in record.candidates]) == expected
        assert record.other_summaries == []
