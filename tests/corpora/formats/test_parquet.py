from datetime import date

import pyarrow
import pytest

from corpora.formats.rows import FileError
from tests.support.files import file_of, inspected, parquet


def read(**columns):
    return inspected(file_of("a.parquet", parquet(**columns)))


@pytest.mark.parametrize(
    ("ids", "texts"),
    [
        (["007", "7"], ["007", "7"]),
        ([1, 2**62], ["1", str(2**62)]),
        ([1.0, 1.5], ["1", "1.5"]),
        ([date(2026, 3, 2), date(2026, 3, 3)], ["2026-03-02", "2026-03-03"]),
        (pyarrow.array(["a", "b"]).dictionary_encode(), ["a", "b"]),
    ],
)
def test_ids_of_any_type_are_read_as_text(ids, texts):
    records, problems = read(id=ids, text=["NA", "nan"], picture=[b"\xff", b"\0"])
    assert [(one["id"], one["source"]) for one in records] == [(texts[0], "NA"), (texts[1], "nan")]
    assert problems == []


def test_lists_hold_candidates_and_turns():
    candidates = [[{"text": "Rain.", "length": 2, "score": -1.5, "admissible": False}], None]
    records, _ = read(source=["It rained.", "It snowed."], candidates=candidates)
    assert [one.get("candidates") for one in records] == candidates
    turns = [{"speaker": "Host", "text": "5"}]
    assert read(turns=[turns])[0] == [{"id": "1", "turns": turns}]


def test_a_gap_is_an_empty_cell():
    assert read(source=["Rain.", None], summary=[float("nan")] * 2) == (
        [{"id": "1", "source": "Rain."}],
        ["row 2: the source is empty"],
    )


def test_an_unreadable_file_is_refused_with_its_cause():
    with pytest.raises(FileError, match=r"--column HEADING=source\)\. Its columns are key, body"):
        read(key=[1], body=["Rain."])
    with pytest.raises(FileError, match="not a whole Parquet file"):
        inspected(file_of("a.parquet", parquet(source=["Rain."])[:-10]))
