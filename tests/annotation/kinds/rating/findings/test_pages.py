"""The finding, the Methods paragraph and the examples, by page, API and command."""

import json
from dataclasses import replace
from html import unescape

import pytest

from annotation.models import Campaign
from annotation.questions.definitions import Definitions
from annotation.setup import questions
from corpora.formats.scores import ScoreRecord
from tests.support.people import client_of, lead_of
from tests.support.rating import campaign_of, import_scores, rate_everything
from tests.support.study import Caller

RESULTS = "/campaigns/pilot/results/"
TEXTS = {"good": "The guest is <b>coming</b>.", "poor": "Nobody is."}
GAPS = [0.1, 0.5, -0.3, 0, 0.2, -0.1]


@pytest.fixture
def campaign(sqlite):
    """Two of the three raters have finished, and `mine` has `good` ahead by GAPS."""
    campaign = campaign_of(len(GAPS), texts=TEXTS)
    for name in ("asha", "bela"):
        rate_everything(campaign, name)
    scores = [
        ScoreRecord("", str(id), system, "mine", value, "")
        for id, gap in enumerate(GAPS)
        for system, value in (("good", 1 + gap), ("poor", 1))
    ]
    import_scores(campaign.corpus, scores)
    return campaign


@pytest.fixture
def lead(campaign):
    return client_of(lead_of(campaign).person)


def from_api(campaign, path):
    return Caller(lead_of(campaign)).client.get(f"/api/v1{RESULTS}{path}")


def test_the_page_the_api_and_the_command_say_the_same(campaign, lead, panch):
    reply, page = from_api(campaign, "").json(), unescape(lead.get(RESULTS).text)
    won = "On the sum of the ratings, good is better than poor."
    assert reply["finding"].startswith(won)
    assert page.index(won) < page.index("<table")
    assert reply["methods"] in page
    for name in ("finding", "methods"):
        printed = panch("compare", "pilot", f"--{name}", "--format", "json").out
        assert json.loads(printed) == {name: reply[name]}
    everything = panch("compare", "pilot", "--format", "json")
    assert json.loads(everything.out).keys() == reply["tables"].keys()
    assert won in everything.err
    assert panch("compare", "pilot", "--methods", "--format", "latex").out.isascii()
    assert "prints a paragraph" in panch("compare", "pilot", "--finding", "--format", "csv").err


def test_a_study_is_called_unfinished_only_while_it_is_open(campaign):
    reply = from_api(campaign, "").json()
    assert "12 of 18 planned answers" in reply["finding"]
    assert reply["methods"].startswith(
        "2 annotators rated the summaries that 2 systems wrote of 6 chats, and each summary was "
        "rated by 2. The study was unfinished, with 6 answers still to come."
    )
    Campaign.objects.update(state=Campaign.State.CLOSED)
    assert "unfinished" not in from_api(campaign, "").text


def test_the_methods_say_when_answers_were_given_to_an_earlier_wording(campaign):
    assert "earlier" not in from_api(campaign, "").json()["methods"]
    first, *others = campaign.questions
    questions.replace(campaign, Definitions((replace(first, wording="Does it flow?"), *others)))
    methods = from_api(campaign, "").json()["methods"]
    assert ("“Does it flow?”" in methods, "given to an earlier one" in methods) == (True, True)


def test_a_costly_fold_comes_alone_or_in_the_whole_page(lead):
    title = "<h3>Automatic metrics, English to English</h3>"
    assert title not in lead.get(RESULTS).text
    whole = lead.get(f"{RESULTS}?open=metrics").text
    alone = lead.get(f"{RESULTS}?open=metrics", headers={"HX-Request": "true"}).text
    assert (title in whole, title in alone, "<h1>" in alone) == (True, True, False)
    stale = lead.get(f"{RESULTS}?open=metrics&metric=gone", headers={"HX-Request": "true"})
    assert stale["HX-Redirect"] == RESULTS


def test_examples_are_the_widest_gaps_on_each_side(campaign, lead):
    found = from_api(campaign, "examples/?test=mine&first=poor&count=2").json()
    assert found["ties"] == 1
    assert [
        (side["system"], side["ahead_on"], [one["document"] for one in side["examples"]])
        for side in found["sides"]
    ] == [("poor", 2, ["2", "5"]), ("good", 3, ["1", "4"])]
    assert found["sides"][1]["examples"][0]["summaries"] == [
        {"system": "poor", "text": TEXTS["poor"], "value": 1},
        {"system": "good", "text": TEXTS["good"], "value": 1.5},
    ]
    page = lead.get(f"{RESULTS}examples/").text
    assert ("good is ahead on 6 chats" in page, "<b>" in page) == (True, False)
    assert lead.get(f"{RESULTS}examples/?more=1").text.count("<article") == 6


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("first=good&second=good", "two different systems"),
        ("first=gone", "known: good, poor"),
        ("test=gone", "no scores of"),
    ],
)
def test_a_bad_choice_of_examples_says_why(campaign, lead, query, cause):
    refused = from_api(campaign, f"examples/?{query}")
    assert (refused.status_code, cause in refused.text) == (400, True)
    assert cause in lead.get(f"{RESULTS}examples/?{query}", follow=True).text
