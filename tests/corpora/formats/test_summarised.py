"""Articles and sentences with systems' summaries. All the text is model-written."""

import csv
import io
import json

import pytest

from corpora.formats.contents import read_contents
from tests.support.files import file_of, inspected, parquet, workbook

FERRY = "The ferry resumed on Monday.\n\nPolice said: the pier is safe again."
ZOO, POINTS = "The zoo reopened.", "**Key points**\n- The ferry runs.\n- The pier is safe."
HEADER = ["id", "source", "system", "summary", "reference"]
ROWS = [
    ["a1", FERRY, "t5-v1.0", "It resumed.", ""],
    ["a2", ZOO, "t5-v1.0", "", ""],
    ["a1", FERRY, "t5-v1.1", POINTS, "Ferry is back."],
]
EXPECTED = [
    {
        "id": "a1",
        "source": FERRY,
        "summary": "Ferry is back.",
        "candidates": [
            {"text": "It resumed.", "system": "t5-v1.0"},
            {"text": POINTS, "system": "t5-v1.1"},
        ],
    },
    {"id": "a2", "source": ZOO, "candidates": [{"text": "", "system": "t5-v1.0"}]},
]


def as_csv(*rows):
    csv.writer(buffer := io.StringIO()).writerows(rows)
    return buffer.getvalue()


def read(text, name="a.csv", *, as_systems=None, **options):
    """Each record's id, reference, systems' summaries and candidates, and then the problems."""
    records, problems = read_contents(file_of(name, text, **options), as_systems=as_systems)
    return [
        (r.id, r.summary, {o.system: o.text for o in r.outputs}, [c.text for c in r.candidates])
        for r in records
    ], list(map(str, problems))


@pytest.mark.parametrize("end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("ending", ["csv", "jsonl", "json", "xlsx", "parquet"])
def test_rows_of_one_id_are_one_text_with_its_paragraphs(ending, end):
    rows = [[cell.replace("\n", end) for cell in row] for row in ROWS]
    objects = [dict(zip(HEADER, row, strict=True)) for row in rows]
    data = {
        "csv": as_csv(HEADER, *rows),
        "jsonl": end.join(map(json.dumps, objects)),
        "json": json.dumps(objects),
        # Excel spells a carriage return so.
        "xlsx": workbook(Data=[HEADER, *([c.replace("\r", "_x000D_") for c in r] for r in rows)]),
        "parquet": parquet(**{name: [one[name] for one in objects] for name in HEADER}),
    }[ending]
    assert inspected(file_of(f"a.{ending}", data)) == (EXPECTED, [])


@pytest.mark.parametrize(
    "header",
    [
        ["article_id", "article", "model", "generated_summary", "summary"],
        ["Doc ID", "Document", "Model Name", "Prediction", "Target"],
        ["id", "article_text", "system", "output", "highlights"],
    ],
)
def test_the_usual_headings_are_known(header):
    assert inspected(file_of("a.csv", as_csv(header, *ROWS))) == (EXPECTED, [])


def test_what_inspect_prints_reads_the_same_again():
    assert inspected(file_of("a.jsonl", "\n".join(map(json.dumps, EXPECTED)))) == (EXPECTED, [])


def test_without_ids_rows_with_one_source_are_one_text():
    records, problems = inspected(file_of("a.csv", as_csv(*(r[1:] for r in [HEADER, *ROWS]))))
    assert (records, problems) == ([EXPECTED[0] | {"id": "1"}, EXPECTED[1] | {"id": "2"}], [])


def test_a_source_that_is_given_once_serves_the_later_rows_of_its_id():
    text = "id,source,system,summary\n1,Rain.,a,Wet.\n1,,b,Damp.\n2,,a,Dry.\n"
    assert read(text) == (
        [("1", "", {"a": "Wet.", "b": "Damp."}, [])],
        ["line 4: the source is empty"],
    )


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,Snow.,b,Cold.,", "the id '1' has another source at line 2"),
        ("1,Rain.,b,Damp.,Other.", "its source has another reference at line 2"),
        ("1,Rain.,a,Damp.,", "it is a second summary by 'a' of the text at line 2"),
        ("1,Rain.,,Damp.,", "it has a summary, and names no system"),
        (",Rain.,b,Damp.,", "it has no id, and other rows have one"),
    ],
)
def test_a_row_that_contradicts_another_is_named(row, cause):
    text = f"id,source,system,summary,reference\n1,Rain.,a,Wet.,It rains.\n{row}\n"
    assert read(text) == ([("1", "It rains.", {"a": "Wet."}, [])], [f"line 3: {cause}"])


def test_an_articles_title_is_not_its_reference():
    text = "id,title,article,system,summary\n1,Weather,Rain.,a,Wet.\n"
    assert read(text) == ([("1", "", {"a": "Wet."}, [])], [])


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
@pytest.mark.parametrize("source", ["source", "dialogue"])
def test_a_column_can_be_a_system_of_its_own_name(name, source):
    table = {"note": "x", source: "Host: Rain?", "GPT-4.1": "Wet.", "t5": "", "summary": "Asked."}
    data = as_csv(table, table.values())
    data = data if name == "a.csv" else parquet(**{k: [v] for k, v in table.items()})
    file = file_of(name, data, renamed={"GPT-4.1": "outputs", "t5": "outputs"})
    [record], _ = read_contents(file)
    file.check_renamed()
    assert [(o.system, o.text) for o in record.outputs] == [("GPT-4.1", "Wet."), ("t5", "")]
    assert record.summary == "Asked."


def test_unnamed_candidates_are_systems_only_if_asked_and_then_keep_their_places():
    text = "id,source,candidate_1,candidate_2\n1,Rain.,,Damp.\n"
    assert read(text)[0] == [("1", "", {}, ["Damp."])]
    assert read(text, as_systems=True)[0] == [("1", "", {"system-1": "", "system-2": "Damp."}, [])]


def test_named_candidates_can_be_judged_or_rated():
    text = "id,source,model,candidate,headline\n1,Rain.,a,Wet.,Rains.\n1,Rain.,b,Damp.,Rains.\n"
    systems, candidates = {"a": "Wet.", "b": "Damp."}, ["Wet.", "Damp."]
    assert read(text)[0] == [("1", "Rains.", systems, candidates)]
    assert read(text, as_systems=True)[0] == [("1", "Rains.", systems, [])]
    assert read(text, as_systems=False)[0] == [("1", "Rains.", {}, candidates)]


def test_one_models_many_candidates_stay_candidates():
    text = "id,source,model,candidate\n1,Rain.,nat,Wet.\n1,Rain.,nat,Damp.\n"
    assert read(text) == ([("1", "", {}, ["Wet.", "Damp."])], [])


def test_one_models_summaries_are_references_for_a_generator():
    text = "id,source,model,summary\n1,Rain.,teacher,Wet.\n"
    assert read(text, as_systems=False)[0] == [("1", "Wet.", {}, [])]
    read_contents(file := file_of("a.csv", text))
    assert any("if they are references, give --column model=" in one for one in file.warnings)


def test_article_id_is_the_id_of_an_article_but_not_of_its_sentences():
    assert [one[0] for one in read("article_id,article\nx,Rain.\n")[0]] == ["x"]
    assert [one[0] for one in read("article_id,sentence\nx,Rain.\nx,Snow.\n")[0]] == ["1", "2"]


def test_the_limit_on_a_source_is_the_same_with_either_line_end():
    source = "a\r\n" * 249_999 + "bc"
    [record], problems = inspected(file_of("a.csv", as_csv(HEADER, ["1", source, "a", "B.", ""])))
    assert (len(record["source"]), problems) == (500_000, [])


def test_a_text_that_a_workbook_cut_off_is_not_stored():
    records, [problem] = inspected(file_of("a.xlsx", workbook(Data=[["source"], ["a" * 40_000]])))
    assert (records, "so its end is lost" in problem) == ([], True)


def test_detokenising_keeps_paragraphs():
    text = as_csv(HEADER, ["1", "It rained .\n\nJapan 's zoo shut .", "a", "It 's wet .", ""])
    [record], _ = inspected(file_of("a.csv", text, detokenize=True))
    assert record["source"] == "It rained.\n\nJapan's zoo shut."
    assert record["candidates"] == [{"text": "It's wet.", "system": "a"}]


def test_a_record_without_its_systems_summary_does_not_give_it_the_reference():
    row = {"id": "1", "source": "Rain.", "summary": "It rains."}
    text = json.dumps([row | {"model": "a"}, row | {"model": "b", "prediction": "Wet."}])
    assert read(text, "a.json") == (
        [("1", "It rains.", {"b": "Wet."}, [])],
        ["record 1: the system's summary is missing"],
    )


def test_an_article_that_was_published_with_a_garbled_word_is_kept_with_a_warning():
    article = "A ticket costs Â£4. " + "The sea was calm. " * 40
    file = file_of("a.csv", as_csv(HEADER, ["1", article, "a", "It is Â£4.", "Â£4."]))
    [record], problems = inspected(file)
    assert (record["source"], len(record["candidates"]), problems) == (article.strip(), 1, [])
    assert list(map(str, file.row_warnings)) == [
        "line 2: it has letters that a wrong encoding garbled, in 'Â£4.'"
    ]
