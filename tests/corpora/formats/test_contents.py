"""Published shapes, columns that are named by hand, and line-aligned sets."""

import gzip
import json

import pytest

from corpora.formats.rows import FileError
from tests.support.files import file_of, inspected, parquet, workbook

TABLE = {"key": ["007"], "Body Text": ["It rained."], "text": ["Desk 4"], "title": ["Weather"]}
IN_EACH_FORMAT = {
    "a.csv": "key,Body Text,text,title\n007,It rained.,Desk 4,Weather\n",
    "a.jsonl": json.dumps({name: cell for name, [cell] in TABLE.items()}),
    "a.xlsx": workbook(Data=[list(TABLE), [cell for [cell] in TABLE.values()]]),
    "a.parquet": parquet(**TABLE),
}


def turns(*pairs):
    return [{"speaker": speaker, "text": text} for speaker, text in pairs]


def test_samsum_is_read_as_published_and_its_odd_chats_are_reported_by_id():
    dialogues = {
        "11": "Host: meet at 10:30\r\nGuest: <file_photo>\nHost: 5\r\nGuest: 0",
        "12": "Host: Hello\r\nGuest: \r\nsee you",
        "13": "",
    }
    chats = [{"id": id, "summary": "They meet.", "dialogue": d} for id, d in dialogues.items()]
    file = file_of("train.json.gz", gzip.compress(json.dumps(chats, indent=2).encode()))
    records, problems = inspected(file)
    assert [record["turns"] for record in records] == [
        turns(("Host", "meet at 10:30"), ("Guest", "<file_photo>"), ("Host", "5"), ("Guest", "0")),
        turns(("Host", "Hello"), ("Guest", ""), ("", "see you")),
    ]
    assert problems == ["record 3 (id 13): the chat is empty"]
    assert list(map(str, file.row_warnings)) == [
        "record 2 (id 12): turn 2 has no text; turn 3 has no speaker"
    ]


@pytest.mark.parametrize(
    ("summaries", "more"),
    [({"summary": "A."}, {}), ({"summary1": "A.", "summary2": "B."}, {"references": ["A.", "B."]})],
)
def test_dialogsum_is_read_as_published(summaries, more):
    chat = {"fname": "dev_0", "dialogue": "#Person1#: Hello.\n#Person2#: Hi.", "topic": "greeting"}
    said = turns(("#Person1#", "Hello."), ("#Person2#", "Hi."))
    assert inspected(file_of("dev.jsonl", json.dumps(chat | summaries))) == (
        [{"id": "dev_0", "turns": said, "summary": "A."} | more],
        [],
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Café."),
        ("a.csv", "id;source\n1;Café."),
        ("a.tsv", "id\tsource\n1\tCafé."),
        ("a.json", '["Café."]'),
        ("a.jsonl", '{"text": "Café."}'),
    ],
)
def test_each_text_format_may_be_gzipped(name, text):
    packed = gzip.compress(text.encode("utf-16"))
    assert inspected(file_of(f"{name}.gz", packed)) == ([{"id": "1", "source": "Café."}], [])
    with pytest.raises(FileError, match="ended before"):
        inspected(file_of(f"{name}.gz", packed[:-9]))


@pytest.mark.parametrize("name", IN_EACH_FORMAT)
def test_a_column_that_is_named_by_hand_wins_over_a_usual_one(name):
    renamed = {"KEY": "id", "body_text": "source", "title": ""}
    file = file_of(name, IN_EACH_FORMAT[name], renamed=renamed)
    assert inspected(file) == ([{"id": "007", "source": "It rained."}], [])
    assert file.columns_found == {"key": "id", "Body Text": "source", "text": "", "title": ""}


@pytest.mark.parametrize("name", IN_EACH_FORMAT)
@pytest.mark.parametrize(
    ("renamed", "cause"),
    [
        ({"bdy": "summary"}, "no column is named 'bdy'; it has 'key', 'Body Text'"),
        ({"key": "idd"}, "'key' cannot be read as 'idd'"),
    ],
)
def test_a_slip_in_naming_a_column_is_refused(name, renamed, cause):
    inspected(file := file_of(name, IN_EACH_FORMAT[name], renamed=renamed))
    with pytest.raises(FileError, match=cause):
        file.check_renamed()


def test_several_columns_may_be_candidates():
    renamed = {"bart": "candidate", "t5": "candidate"}
    [record], _ = inspected(file_of("a.csv", "bart,text,t5\nA.,It rained.,B.", renamed=renamed))
    assert record["candidates"] == [{"text": "A."}, {"text": "B."}]


def test_two_columns_cannot_be_named_as_one_field():
    with pytest.raises(FileError, match="two columns"):
        inspected(file_of("a.csv", "a,b\nRain.,Snow.", renamed={"a": "source", "b": "source"}))


def aligned(sources, lengths=None, **beside):
    others = {role: file_of(f"{role}.txt", text) for role, text in beside.items()}
    return inspected(file_of("input.txt", sources, beside=others, lengths=lengths))


def test_summaries_go_with_the_source_on_their_line():
    assert aligned("Rain.\r\n\r\nSnow.\r\n\r\nHail.", summaries="Wet.\n\n\nLost.\nIcy.\n\n") == (
        [
            {"id": "1", "source": "Rain.", "summary": "Wet."},
            {"id": "2", "source": "Snow."},
            {"id": "4", "source": "Hail.", "summary": "Icy."},
        ],
        ["line 4: the source is empty"],
    )


def test_an_aligned_line_may_be_a_whole_chat():
    [record], _ = aligned("Host: Hi <turn> Guest: 5", summaries="They greet.")
    assert record["turns"] == turns(("Host", "Hi"), ("Guest", "5"))


def test_neighbouring_lines_with_one_source_are_a_set_of_candidates():
    records, problems = aligned(
        "Rain.\nRain.\nSnow.\nSnow.",
        [7, 8],
        summaries="Wet.\nWet.\nCold.\nCold.",
        candidates="A.\nB.\nC.\nD.",
        verdicts="1\nNo\nmaybe\nTRUE",
    )
    sets = [[tuple(one.values()) for one in record["candidates"]] for record in records]
    assert sets == [[("A.", 7, True), ("B.", 8, False)], [("D.", 8, True)]]
    assert [record["summary"] for record in records] == ["Wet.", "Cold."]
    assert problems == ["line 3: in verdicts.txt, the verdict is 'maybe', not 1 or 0, yes or no"]


@pytest.mark.parametrize("role", ["summaries", "candidates"])
def test_aligned_files_of_different_lengths_are_refused(role):
    with pytest.raises(FileError, match=f"input.txt has 2, {role}.txt has 1"):
        aligned("Rain.\nSnow.", **{role: "Wet."})
