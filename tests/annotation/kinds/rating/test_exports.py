import pytest

from annotation import kinds
from annotation.accounts import members
from annotation.kinds.rating.questions import FIELDS
from corpora.formats.files import InputFile
from tests.support.rating import TEXTS, USUAL, campaign_of, exported, rate_everything
from tests.support.study import claim
from tests.support.translation import work
from tests.support.uploads import import_votes

pytestmark = pytest.mark.usefixtures("sqlite")

WITH_TWINS = TEXTS | {"twin": TEXTS["good"]}
HEADER = f"id,system,annotator,{','.join(FIELDS)}"


def file_of(path, lines):
    path.write_text("".join(lines), encoding="utf-8")
    return InputFile(path)


def imported(campaign, tmp_path, *rows):
    return import_votes(campaign, file_of(tmp_path / "r.csv", [f"{r}\n" for r in (HEADER, *rows)]))


def test_a_text_that_two_systems_wrote_is_rated_once_and_counts_for_both():
    campaign = campaign_of(texts=WITH_TWINS)
    assert len(claim(members.add(campaign, "asha")).shown_order) == 3
    rate_everything(campaign, "asha", USUAL | {"twin": 5})
    rate_everything(campaign, "bela", USUAL | {"good": 4, "twin": 4})
    assert exported(campaign, "verdicts", "system", "votes", "coherence") == [
        ("fair", 2, 3),
        ("good", 2, 4.5),
        ("poor", 2, 1),
        ("twin", 2, 4.5),
    ]
    assert len(exported(campaign, "votes", "system")) == 8


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_exported_ratings_import_into_another_campaign_unchanged(format, tmp_path):
    first, second = (campaign_of(3, texts=WITH_TWINS, slug=slug) for slug in ("one", "two"))
    rate_everything(first, "asha", USUAL | {"twin": 5})
    rate_everything(first, "bela", dict.fromkeys(WITH_TWINS, 2))
    lines = kinds.of(first).tables(first)["votes"].lines(first, format)
    assert import_votes(second, file_of(tmp_path / f"votes.{format}", lines)).problems == []
    columns = ("document", "system", "votes", *FIELDS)
    assert sorted(exported(second, "verdicts", *columns)) == sorted(
        exported(first, "verdicts", *columns)
    )


def test_twins_that_were_rated_apart_elsewhere_keep_their_own_ratings(tmp_path):
    campaign = campaign_of(texts={"one": "Same.", "two": "Same."})
    report = imported(campaign, tmp_path, "0,one,w,5,5,5,5", "0,two,w,3,3,3,3")
    assert (report.problems, report.warnings) == ([], [])
    assert exported(campaign, "verdicts", "system", "fluency") == [("one", 5), ("two", 3)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0,one,w,5,5,6,5", "the vote on fluency is '6', not a whole number from 1 to 5"),
        ("0,one,w,5,5,2.5,5", "not a whole number"),
        ("0,other,w,5,5,5,5", "does not rate a system 'other'"),
        ("7,one,w,5,5,5,5", "no task for a document '7'"),
    ],
)
def test_a_bad_rating_is_named_and_the_rest_are_stored(tmp_path, row, cause):
    campaign = campaign_of(texts={"one": "Only."})
    [problem] = imported(campaign, tmp_path, "0,one,v,4,4,4,4", row).problems
    assert (problem.place, cause in problem.cause) == ("line 3", True)
    assert exported(campaign, "votes", "fluency") == [(4,)]


def test_exported_summaries_score_as_the_exported_scores_say(panch, tmp_path):
    campaign = campaign_of()
    work()
    panch("export", "pilot", "--table", "summaries", "--out", tmp_path / "summaries.csv")
    scores = exported(campaign, "scores", "system", "metric", "value", "signature")
    [(*_, value, signature)] = [row for row in scores if row[:2] == ("fair", "rouge1")]
    assert value == pytest.approx(75)
    printed = panch("score", tmp_path / "summaries.csv", "--metrics", "rouge", "--json").out
    assert ('"rouge1": 75.0' in printed, signature in printed) == (True, True)
