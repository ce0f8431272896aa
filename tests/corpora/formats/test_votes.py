import pytest

from corpora.formats.files import InputFile
from corpora.formats.labels import meanings, yes_or_no
from corpora.formats.rows import FileError
from corpora.formats.vote_columns import Layout
from corpora.formats.votes import read_votes


@pytest.fixture
def read(tmp_path):
    def run(text, name="votes.csv", **layout):
        (tmp_path / name).write_text(text)
        file = InputFile(tmp_path / name)
        records, problems = read_votes(file, Layout(**layout))
        votes = [(record.item, record.annotator, record.labels) for record in records]
        return votes, [*map(str, problems), *sorted(file.warnings)]

    return run


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("votes.csv", "item,annotator,label\n007,NA,4\n7,NA,5\n"),
        ("votes.csv", "Round 1\n\nWorkerId;Task;Answer;Seconds\nNA;007;4;9\nNA;7;5;8\n"),
        ("votes.tsv", "question\trater\trating\n007\tNA\t4\n7\tNA\t5\n"),
        (
            "votes.json",
            '[{"item": "007", "worker": "NA", "vote": 4}, {"item": 7, "worker": "NA", "vote": 5}]',
        ),
    ],
)
def test_usual_headings_are_known_and_ids_stay_as_typed(read, name, text):
    assert read(text, name) == ([("007", "NA", {"label": "4"}), ("7", "NA", {"label": "5"})], [])


def test_long_and_wide_files_give_the_same_records(read):
    long = "item,rater,criterion,label\na,x,Fluency,4\na,x,Facts,2\na,y,Fluency,5\na,y,Facts,\n"
    wide = "item,rater,Fluency,Facts\na,x,4,2\na,y,5,\n"
    votes = [("a", "x", {"Fluency": "4", "Facts": "2"}), ("a", "y", {"Fluency": "5"})]
    assert read(long) == read(wide) == (votes, ["empty labels, taken as missing votes: 1"])


def test_facts_about_items_and_people_are_not_criteria_unless_named(read):
    text = "item,rater,good,same,age,topic\na,x,1,1,30,war\na,y,2,1,41,war\nb,x,2,2,30,art\n"
    votes, said = read(text)
    assert votes[0][2] == {"good": "1", "same": "1"}
    assert said == ["columns not read as votes: 'age', 'topic'"]
    assert read(text, criteria=("topic",))[0][0][2] == {"topic": "war"}


def test_columns_can_be_named_by_hand(read):
    text = "item,pic,who,says\n1,cat.png,x,cat\n"
    votes, _ = read(text, item="pic", annotator="Who", label="says")
    assert votes == [("cat.png", "x", {"label": "cat"})]
    with pytest.raises(FileError, match="no column is named 'said'"):
        read(text, annotator="who", label="said")


def test_an_id_that_repeats_for_each_system_or_source_is_told_apart(read):
    by_system, _ = read("id,model,rater,label\n1,A,x,4\n1,B,x,5\n")
    by_source, _ = read("document,candidate,rater,label\nd,1,x,4\ne,1,x,5\n")
    assert [item for item, *_ in by_system + by_source] == ["1/A", "1/B", "d/1", "e/1"]


def test_bad_rows_and_look_alike_names_are_named(read):
    text = "item,rater,label\na,Zoé,1\na,Zoe\u0301,2\n,Zoé,1\nb,Zoé\nb,zoé,1\n"
    assert read(text)[1] == [
        "line 3: a second vote by 'Zoé' on the item 'a'; the first is on line 2",
        "line 4: the item is empty",
        "line 5: the label is missing",
        "the annotators 'Zoé' and 'zoé' count as two",
    ]


def test_spellings_of_one_criterion_are_one_question(read):
    text = "item,rater,question,label\na,x,Clarté,4\nb,x,CLARTÉ,5\nc,x,clarte\u0301,3\n"
    records, remarks = read(text)
    assert [labels for *_, labels in records] == [{"Clarté": label} for label in "453"]
    assert remarks == []


def test_spellings_of_one_label_mean_the_same():
    spellings = ["Yes", "y", "TRUE", "1", "1.0", "No", "0", "NA"]
    assert [yes_or_no(label) for label in spellings] == [*[True] * 5, False, False, None]
    assert list(meanings(spellings).values()) == [*[True] * 5, False, False, "na"]
    assert list(map(repr, meanings(["1", "4", "4.0", "4,0", "4E+00"]).values())) == list("14444")
