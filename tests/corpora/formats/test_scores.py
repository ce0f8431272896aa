import pytest

from corpora.formats.files import InputFile
from corpora.formats.outputs import UNNAMED_SYSTEM, read_summaries
from corpora.formats.rows import FileError
from corpora.formats.scores import read_scores


@pytest.fixture
def file(tmp_path):
    def write(text, name="scores.csv"):
        (tmp_path / name).write_text(text)
        return InputFile(tmp_path / name)

    return write


@pytest.fixture
def read(file):
    def run(*arguments):
        records, problems = read_scores(own := file(*arguments))
        scores = [(record.id, record.system, record.metric, record.value) for record in records]
        return scores, [*map(str, problems), *sorted(own.warnings)]

    return run


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("wide.csv", "id,model_id,Bleu_1,bart score\n007,A,0.857,-4.125\n"),
        ("excel.csv", "\ufeffRun 3\n\nID;System;Bleu_1;bart score;;\n007;A;0,857;−4,125;;\n"),
        ("pandas.tsv", "\tid\tmodel\tBleu_1\tbart score\n0\t007\tA\t8.57E-01\t-4.125\n"),
        ("wide.jsonl", '{"id": "007", "system": "A", "Bleu_1": 0.857, "bart score": -4.125}'),
        ("long.csv", "id,system,metric,score\n007,A,Bleu_1,.857\n007,A,bart score,-4.125\n"),
        (
            "long.jsonl",
            '{"id": "007", "system": "A", "metric": "Bleu_1", "value": 0.857}\n'
            '{"id": "007", "system": "A", "metric": "bart score", "value": "-4.125"}\n',
        ),
    ],
)
def test_scores_are_read_however_the_table_is_laid_out(read, name, text):
    scores = [("007", "A", "Bleu_1", 0.857), ("007", "A", "bart score", -4.125)]
    assert read(text, name) == (scores, [])


def test_a_long_table_keeps_its_signatures(file):
    text = "id,system,metric,value,signature\n1,A,bleu,3,tok:13a\n1,A,sms,4,\n"
    assert [record.signature for record in read_scores(file(text))[0]] == ["tok:13a", ""]


def test_a_long_record_without_its_metric_is_a_problem(read):
    whole = '{"id": 1, "system": "A", "metric": "a", "value": 1}\n'
    _, told = read(whole + '{"id": 2, "system": "A", "value": 1}', "scores.jsonl")
    assert told[0] == "line 2: the metric is missing"


def test_text_and_other_ids_are_passed_over_and_score_may_be_a_metric(read):
    text = "id,system,summary,split,run_id,score\n1,A,42,test,7,0\n2,A,Words.,test,7,\n"
    assert read(text) == (
        [("1", "A", "score", 0)],
        [
            "columns not read as scores: 'summary', 'split', 'run_id'",
            "empty cells, taken as no score: 1",
        ],
    )


@pytest.mark.parametrize("bad", ["NaN", "-inf", "1e999", "failed", "85%", "1_0", "1,234.5"])
def test_a_bad_score_is_named_by_row_and_column_and_costs_only_itself(read, bad):
    scores, [problem] = read(f'id,system,a,b\n1,A,1,2\n2,A,"{bad}",3\n')
    assert [score[-1] for score in scores] == [1, 2, 3]
    assert problem.startswith(f"line 3: the 'a' score '{bad}' is not a")


@pytest.mark.parametrize("bad", ["NaN", "Infinity", "true", "[1]"])
def test_json_has_bad_scores_too(read, bad):
    text = f'{{"id": 1, "system": "A", "a": 1}}\n{{"id": 2, "system": "A", "a": {bad}}}\n'
    scores, [problem] = read(text, "scores.jsonl")
    assert (len(scores), problem[:22]) == (1, "line 2: the 'a' score ")


@pytest.mark.parametrize(
    ("beside", "cell", "value"),
    [
        ("0,5", "1,234", 1.234),
        ("0.5", "1.234", 1.234),
        ("5", "1.234", 1.234),
        ("0.5", "1,234", None),
        ("5", "1,234", None),
        ("0,5", "1.234", None),
    ],
)
def test_a_mark_that_may_part_thousands_is_not_guessed(read, beside, cell, value):
    scores, told = read(f"id;system;a;b\n1;A;{beside};{cell}\n")
    assert [score[-1] for score in scores[1:]] == ([value] if value else [])
    assert any("two ways; write 1234 or" in problem for problem in told) == (value is None)


def test_of_repeated_scores_the_first_stays(read):
    scores, told = read("id,system,a,b\n1,A,1,2\n1,B,3,4\n1,A,5,6\n,A,7,8\n")
    assert [score[-1] for score in scores] == [1, 2, 3, 4]
    assert told == [
        "line 4: it repeats the id, system and metric of line 2: 'a' and 1 more",
        "line 5: the id is empty",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,bleu\n1,2\n", "no system column"),
        ("id,system,notes\n1,A,fine\n", "no column holds scores"),
        ("id,system,metric,result\n1,A,bleu,2\n", "no value column"),
        ("id,system,bleu,bleu\n1,A,1,2\n", "two columns are named 'bleu'"),
    ],
)
def test_a_file_that_is_no_table_of_scores_is_refused(read, text, cause):
    with pytest.raises(FileError, match=cause):
        read(text)


def test_summaries_need_an_id_but_no_reference_or_system(file):
    records, problems = read_summaries(file("id,summary\n1,Yes.\n2,\n,No.\n1,Again.\n"))
    assert [(record.id, record.summary) for record in records] == [("1", "Yes."), ("2", "")]
    assert {record.system for record in records} == {UNNAMED_SYSTEM}
    assert [problem.place for problem in problems] == ["line 4", "line 5"]


def test_a_summary_with_a_row_for_each_reference_is_one_summary(file):
    text = "fname,model_id,summary,reference\nt1,A,Yes.,One.\nt1,A,Yes.,Two.\n"
    [record], problems = read_summaries(file(text))
    assert (record.id, record.system, problems) == ("t1", "A", [])
