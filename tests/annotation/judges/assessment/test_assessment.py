"""A judge's page and its API route. The people's answers here are simulated."""

import html

import pytest

from annotation.accounts import members
from annotation.models import Campaign, Task
from annotation.questions.types import Choice, Comment, Several, YesNo
from tests.support import preference, study
from tests.support.assessment import MERITS, judge_of, people_answer, rated, usual
from tests.support.people import client_of, lead_of

pytestmark = pytest.mark.usefixtures("sqlite")


def assessed(judge, query=""):
    """The API's reply, once the page has been seen to say the same."""
    client = client_of(lead_of(judge.campaign).person)
    path = f"/campaigns/pilot/judges/{judge.pk}/"
    found = client.get(f"/api/v1{path}assessment/{query}").json()
    found["page"] = html.unescape(client.get(path + query).text)
    for said in (found["finding"].split(". ")[-1], *found["remarks"], found["methods"]):
        assert said in found["page"]
    return found


def cells(found, table, row=0):
    own = found["tables"][table]["rows"][row].values()
    return [cell["value"] if isinstance(cell, dict) else cell for cell in own]


def chosen_by(ranking):
    return lambda *shown: min(shown, key=ranking.index)


def test_a_judge_that_answers_as_people_do_passes():
    people_answer(campaign := rated())
    found = assessed(judge_of(campaign))
    [question] = found["questions"]
    assert found["finding"] == "small passes the test on Quality."
    assert (question["result"], question["winning_rate"], question["advantage"]) == ("passes", 1, 1)
    assert question["warnings"] == question["biases"] == question["disagreements"] == []
    assert question["ranking"] == "It puts the 3 systems in the same order as people do."
    assert cells(found, "judge-agreement") == ["Quality", 1, 1, 0, 1, 1]
    assert "We gave small the study’s" in found["methods"]
    assert "asha" not in str(found["tables"])


def test_the_handicap_is_the_crowds_unless_the_lead_chooses():
    # It misses 2 of 30 items. The t-test's p is 0.24 at 0.1, and 0.004 at 0.2.
    people_answer(campaign := rated())
    judge = judge_of(campaign, lambda n, s: usual(n + (s == "fair" and n < 2), s))
    found = assessed(judge)
    assert (found["epsilon"], found["finding"]) == (0.1, "small does not pass on Quality.")
    assert "more human answers could change this" in found["questions"][0]["reason"]
    found = assessed(judge, "?annotators=experts")
    assert (found["epsilon"], found["questions"][0]["result"]) == (0.2, "passes")
    assert "ε = 0.2, the value advised for experts" in found["methods"]


def test_a_harsh_judge_that_likes_short_texts_is_shown_up():
    # By words, the summaries go good (10), fair (4) and poor (3).
    people_answer(campaign := rated())
    given = {"good": 1, "fair": 2, "poor": 3}
    found = assessed(judge_of(campaign, lambda number, system: {"quality": given[system]}))
    [question] = found["questions"]
    assert question["biases"] == [
        "It is harsher than people: a mean of 2.00 against their 3.17.",
        "Longer summaries do worse with it than with people.",
    ]
    # The longer of two gets 1, 3 and 2 more from people, and 1, 2 and 1 less from the judge.
    assert cells(found, "judge-length")[1:] == pytest.approx([2, -4 / 3, -10 / 3], abs=1e-5)
    assert "orders 0 of the 3 pairs" in question["ranking"]
    assert "It puts poor first, where people put good." in question["ranking"]
    assert cells(found, "judge-systems-1") == ["good", 4.5, 1, 1, 3]
    worst = question["disagreements"][0]
    assert (worst["people"], worst["judge"]) == ("5, 5, 5", "1")
    assert worst["texts"] == [preference.TEXTS["good"]]
    assert Task.objects.get(pk=worst["task"]).document.external_id == worst["document"]
    assert f"/campaigns/pilot/sets/{worst['task']}/" in found["page"]


@pytest.mark.parametrize(
    ("reads", "warning"),
    [(False, "Its answer is always “Yes”"), (True, "A judge that always answered “Yes” would")],
)
def test_a_pass_that_takes_no_reading_gets_a_warning(reads, warning):
    def rule(number, system):
        return {"fine": (number, system) != (0, "poor")}

    people_answer(campaign := rated(12, questions=[YesNo("fine", "Fine", "Is it?")]), rule)
    judge = judge_of(campaign, rule if reads else lambda *_: {"fine": True})
    found = assessed(judge, "?annotators=experts")
    assert found["finding"] == "small passes on Fine, but with a warning."
    assert warning in found["questions"][0]["warnings"][0]
    assert warning in found["methods"]


def test_each_criterion_of_each_type_gets_its_own_answer():
    questions = [
        Choice("tone", "Tone", "Which?", options=("calm", "loud")),
        Several("errors", "Errors", "Which?", options=("names", "dates"), better="lower"),
        Comment("why", "Why", "Why?", required=False),
    ]

    def rule(number, system, tone=None, dates=()):
        errors = ["names"] * (system == "poor") + ["dates"] * (system == "fair" or bool(dates))
        return {"tone": tone or ("calm", "loud")[number % 2], "errors": errors, "why": ""}

    people_answer(campaign := rated(questions=questions), rule)
    found = assessed(judge_of(campaign, lambda n, s: rule(n, s, "loud" if n else "calm", [1])))
    assert found["finding"] == (
        "small passes the test on Errors (names). It does not pass on Tone and Errors (dates)."
    )
    tone, _, dates = found["questions"]
    assert "It answers “loud” more often than people: 90.0% against their 50.0%." in tone["biases"]
    assert tone["ranking"] == ""
    assert dates["biases"][0].startswith("It is harsher than people")


@pytest.mark.parametrize(
    ("articles", "overlap", "names", "needed", "advice"),
    [
        (10, 3, [], 90, "at least 90 more human answers, each on one summary, or 30 whole tasks"),
        (10, 3, ["asha"], 60, "at least 60 more"),
        (10, 3, ["asha", "ravi"], 30, "at least 30 more"),
        (10, 1, ["asha"], 60, "Each task goes to only one person, so raise the overlap"),
        (10, 2, ["asha", "ravi"], 30, "At an overlap of 2 it takes 45 summaries"),
        (15, 2, ["asha", "ravi"], 30, "Every task has all its answers, so raise the overlap"),
        (9, 3, ["asha", "ravi", "mina"], 9, "the campaign has 27, so add more articles"),
    ],
)
def test_too_few_answers_say_what_is_missing(articles, overlap, names, needed, advice):
    people_answer(campaign := rated(articles, overlap=overlap), names=names)
    found = assessed(judge_of(campaign))
    assert found["questions"][0]["result"] == "too few answers"
    assert (found["answers_needed"], found["methods"]) == (needed, "")
    assert advice in found["remarks"][0]


def test_a_closed_campaign_a_quota_and_simulated_votes_are_told():
    judge = judge_of(rated())
    Campaign.objects.update(state="closed", quota=9, is_simulated=True)
    found = assessed(judge)
    assert "The quota of 9 tasks" in found["remarks"][0]
    assert "The campaign is closed" in found["remarks"][0]
    assert found["finding"].startswith("The people’s answers are simulated.")


@pytest.mark.parametrize("done", [0, 6])
def test_what_the_judge_has_not_answered_is_counted_and_not_blamed_on_people(done):
    people_answer(campaign := rated())
    judge = judge_of(campaign, lambda number, system: number < done and usual(number, system))
    last = campaign.tasks.get(document__external_id="n9")
    judge.use.faults.create(item=last.candidates[0].pk, label="n9", cause="refused")
    found = assessed(judge)
    assert [found[n] for n in ("total", "answered", "failed", "answers_needed")] == [
        30,
        3 * done,
        1,
        0,
    ]
    assert "People have answered enough" in found["remarks"][0]
    assert f"It has yet to be asked about {29 - 3 * done}," in found["remarks"][1]


def test_gold_excluded_people_and_repeated_texts_are_left_out():
    texts = preference.TEXTS | {"twin": preference.TEXTS["good"]}

    def rule(number, system):
        return usual(number, system if system in MERITS else "good")

    campaign = rated(11, texts=texts, overlap=4)
    people_answer(campaign, rule)
    [spammer] = people_answer(campaign, lambda *_: {"quality": 2}, ["spammer"])
    judge = judge_of(campaign, rule)
    members.remove(spammer, keep_votes=False)
    campaign.tasks.filter(document__external_id="n10").update(gold_use=Task.GoldUse.CHECK)
    found = assessed(judge)
    assert (found["total"], found["answered"]) == (30, 30)
    assert [row["Summaries"] for row in found["tables"]["judge-people"]["rows"]] == [30] * 3
    assert cells(found, "judge-agreement")[1:3] == [1, 1]
    assert cells(found, "judge-systems-1", 1) == ["twin", 4.5, 1, 4.5, 1]


def test_admissibility_has_no_systems_to_rank():
    def rule(number, system):
        return {"content": number % 2 == 0, "truthful": number % 3 == 0, "grammatical": number > 6}

    people_answer(campaign := study.campaign_of(15, overlap=3), rule)
    found = assessed(judge_of(campaign, rule))
    assert found["finding"] == "small passes the test on every question."
    assert "order of the systems" not in found["page"]


def test_a_judge_of_other_questions_is_not_assessed():
    judge = judge_of(campaign := rated(1))
    Campaign.objects.update(questions_version=campaign.questions_version + 1)
    client, path = client_of(lead_of(campaign).person), f"/campaigns/pilot/judges/{judge.pk}/"
    assert "no longer asks" in client.get(path + "?annotators=nonsense").text
    assert client.get(f"/api/v1{path}assessment/").status_code == 409
    assert client.get(f"/api/v1{path}assessment/?annotators=nonsense").status_code == 400


def test_a_few_sources_are_not_taken_to_show_that_there_is_no_bias():
    people_answer(campaign := rated(4))
    found = assessed(judge_of(campaign, lambda n, system: {"quality": 1 + (system == "good")}))
    assert "no clear bias" not in found["page"]
    assert found["questions"][0]["ranking"].endswith("That rests on only 4 articles.")


def test_a_campaign_with_no_tasks_or_only_comments_has_a_page():
    judge = judge_of(campaign := rated(1, texts={}))
    assert "the campaign has 0, so add more" in assessed(judge)["remarks"][0]
    Campaign.objects.update(stored_questions=[Comment("why", "Why", "Why?").to_json()])
    page = client_of(lead_of(campaign).person).get(f"/campaigns/pilot/judges/{judge.pk}/")
    assert "ask only for comments" in page.text


@pytest.fixture
def pairs():
    campaign = preference.campaign_of(10)
    for name in ("asha", "ravi", "mina"):
        preference.choose_everything(campaign, name)
    return campaign


def test_a_preference_that_survives_the_swap_passes(pairs):
    found = assessed(judge_of(pairs, chosen_by(preference.BEST_FIRST)))
    assert found["finding"] == "small passes the test on Overall."
    assert cells(found, "judge-position")[1:] == [0.5, 0, 0]
    assert cells(found, "judge-length")[1:] == [1, 1, 0]
    assert cells(found, "judge-systems-1") == ["good", 1, 1, 1, 1]


def test_a_preference_for_the_first_place_is_a_tie_and_a_bias(pairs):
    def rule(first, second):
        """It knows only that `poor` loses, and otherwise takes the first."""
        return second if first == "poor" else first

    found = assessed(judge_of(pairs, rule))
    [question] = found["questions"]
    assert question["result"] == "does not pass"
    assert cells(found, "judge-position")[1:] == pytest.approx([4 / 6, 1 / 3, 1 / 3], abs=1e-5)
    assert cells(found, "judge-leniency")[1:3] == pytest.approx([0, 1 / 3], abs=1e-5)
    assert cells(found, "judge-systems-1") == ["good", 1, 1, 0.75, 1]
    assert "It favours the summary shown first: the first gets 66.7%" in str(question["biases"])
    assert question["disagreements"][0]["judge"] == "Tie (A, and B when swapped)"


def test_a_pair_with_one_order_is_unanswered(pairs):
    judge = judge_of(pairs, chosen_by(preference.BEST_FIRST))
    judge.answers.filter(is_swapped=True).first().delete()
    assert assessed(judge)["answered"] == 29
    judge.answers.all().delete()
    assert assessed(judge)["tables"] == {}
