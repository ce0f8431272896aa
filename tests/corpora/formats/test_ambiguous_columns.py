"""Two columns that could be one field: the right one is read, or the user is told of both."""

import json

import pytest

from corpora.formats.contents import read_contents, read_sentences
from corpora.formats.outputs import read_outputs, read_outputs_for, read_summaries
from corpora.formats.parallel import read_translated
from corpora.formats.rows import FileError
from corpora.formats.scores import read_scores
from corpora.formats.votes import read_votes
from tests.support.files import annotation, file_of, inspected, label_studio, parquet, workbook

SENTENCE = "The library will close for a week in May."
CHAT = "Asha: Tea?\nRavi: Yes."
FORMS = {
    "a.jsonl": json.dumps,
    "a.csv": lambda row: ",".join(row) + "\n" + ",".join(f'"{cell}"' for cell in row.values()),
    "a.xlsx": lambda row: workbook(Sheet=[list(row), list(row.values())]),
    "a.parquet": lambda row: parquet(**{name: [cell] for name, cell in row.items()}),
}


@pytest.fixture(params=FORMS)
def table(request):
    def table(renamed=(), **row):
        return file_of(request.param, FORMS[request.param](row), renamed=dict(renamed))

    return table


@pytest.mark.parametrize(
    ("reader", "known", "first", "second", "field"),
    [
        (read_contents, {}, "source", "text", "source"),
        (read_sentences, {}, "text", "article", "source"),
        (read_contents, {"source": SENTENCE}, "headline", "title", "summary"),
        (read_contents, {"source": SENTENCE}, "summary", "reference", "summary"),
        (read_contents, {"dialogue": CHAT}, "summary", "reference", "summary"),
        (read_contents, {}, "conversation", "chat", "dialogue"),
        (read_summaries, {"id": "c1"}, "summary", "output", "summary"),
        (read_outputs, {"summary": "Tea."}, "target", "gold", "reference"),
        (read_translated, {"hinglish": "Chai?"}, "en", "text", "english"),
        (read_votes, {"item": "a", "worker": "b"}, "answer", "score", "label"),
    ],
)
def test_a_toss_up_is_refused_until_the_user_says_which(table, reader, known, first, second, field):
    row = known | {first: "Asha: first", second: "Asha: second"}
    with pytest.raises(FileError, match=f"both '{first}' and '{second}' could be the {field}"):
        reader(table(**row))
    for heading, word, other in ((first, "first", "second"), (second, "second", "first")):
        [record], problems = reader(file := table({heading: field}, **row))
        assert (word in repr(record), other in repr(record), problems) == (True, False, [])
        assert not any("if that is wrong" in warning for warning in file.warnings)


@pytest.mark.parametrize(
    ("reader", "row", "said"),
    [
        (read_contents, {"text": "A", "title": "B", "summary": "C"}, "'summary', not 'title'"),
        (read_contents, {"text": "A", "uid": "1", "doc_id": "2"}, "'doc_id', not 'uid'"),
        (read_votes, {"item": "a", "user_id": "b", "rater": "c", "label": "1"}, "not 'user_id'"),
        (read_scores, {"id": "a", "model_id": "7", "system": "t5", "f": "1"}, "not 'model_id'"),
    ],
)
def test_a_column_that_is_passed_over_is_named(table, reader, row, said):
    assert len(reader(file := table(**row))[0]) == 1
    assert any(said in warning for warning in file.warnings)


@pytest.mark.parametrize("heading", ["prediction", "generated_summary", "Model Output"])
def test_beside_a_systems_column_the_summary_is_the_reference(table, heading):
    row = {"id": "c1", "summary": "They have tea.", heading: "Tea."}
    for reader in (read_outputs, read_summaries):
        [record], _ = reader(table(**row))
        assert (record.summary, record.references) == ("Tea.", ["They have tea."])
    [chat], _ = inspected(table(**row, dialogue=CHAT, system="t5"))
    assert chat["summary"] == "They have tea."
    assert chat["candidates"] == [{"text": "Tea.", "system": "t5"}]


def test_references_are_not_taken_for_a_systems_summaries(table):
    row, test_set = {"id": "c1", "summary": "They have tea."}, {"c1": ["They have tea."]}
    with pytest.raises(FileError, match="'summary' holds the references, and it also has 'bart'"):
        read_outputs_for(test_set, table(**row, bart="Tea."))
    [record], _ = read_outputs_for(test_set, table({"bart": "summary"}, **row, bart="Tea."))
    assert record.summary == "Tea."
    for more in ({"dialogue": CHAT}, {"reference": "They have tea.", "simulated": "false"}):
        assert len(read_outputs_for(test_set, table(**row, **more))[0]) == 1
    _, [problem] = inspected(table(dialogue=CHAT, system="t5", reference="They have tea."))
    assert problem.endswith("it names a system, and has no summary")


def test_a_source_beside_a_conversation_is_never_dropped_unsaid(table):
    row = {"source": SENTENCE, "conversation": "Thread: 12"}
    with pytest.raises(FileError, match="both 'source' and 'conversation'"):
        read_contents(table(**row))
    assert inspected(table({"source": "source"}, **row))[0] == [{"id": "1", "source": SENTENCE}]
    assert "turns" in inspected(table({"conversation": "dialogue"}, **row))[0][0]
    with pytest.raises(FileError, match="both 'english' and 'chat'"):
        read_translated(table(english=SENTENCE, chat="Thread: 12", hinglish="Library band hai."))


def test_cells_that_cannot_be_a_source_or_a_chat_settle_it(table):
    file = table(source=SENTENCE, conversation="12")
    assert inspected(file)[0] == [{"id": "1", "source": SENTENCE}]
    assert "'source', not 'conversation'" in min(file.warnings)
    file = table(source="WhatsApp", conversation=CHAT)
    assert len(inspected(file)[0][0]["turns"]) == 2
    assert "'conversation', not 'source'" in min(file.warnings)


def test_a_listed_summary_with_two_texts_is_a_problem_row():
    record = {"dialogue": CHAT, "candidates": [{"text": CHAT, "summary": "Tea."}]}
    _, [problem] = inspected(file_of("a.jsonl", json.dumps(record)))
    assert "both a 'text' and a 'summary'" in problem


def test_a_label_studio_export_is_scored_by_the_text_that_was_judged():
    data = {"text": SENTENCE, "summary": "Library to close.", "prediction": "Library opens."}
    export = label_studio((data, annotation(2, "prediction", truthful="no")))
    [record], _ = read_outputs(file_of("project.json", export))
    assert (record.summary, record.references) == ("Library opens.", ["Library to close."])
