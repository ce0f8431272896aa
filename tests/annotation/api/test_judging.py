"""Sets, disputes, gold, annotators' records, results and selectors."""

import json

import pytest

from annotation.kinds.admissibility import tasks
from annotation.models import Tryout
from annotation.setup import campaigns
from tests.annotation.api.calling import as_lead
from tests.annotation.kinds.admissibility.test_selectors import taught_campaign
from tests.generation.ml.selectors.test_corruptions import PAIRS
from tests.support.models import capitalised_names
from tests.support.people import lead_of
from tests.support.study import answer_everything, campaign_of, corpus_of, record, team
from tests.support.translation import work


@pytest.fixture
def campaign(database):
    campaign = campaign_of(2, overlap=3, texts=["One.", "Two.", "One."])
    for member, truthful in zip(team(campaign, 3), (True, True, False), strict=True):
        answer_everything(member, truthful=truthful)
    return campaign


@pytest.fixture
def lead(campaign):
    return as_lead(campaign)


def first_set(lead):
    shown = lead.rows("sets/")[0]
    return shown["id"], shown["candidates"][0]["id"]


def test_a_set_has_its_votes_and_verdicts(lead):
    task, candidate = first_set(lead)
    first, _, repeat = lead.get(f"sets/{task}/")["candidates"]
    assert [vote["truthful"] for vote in first["votes"]] == [True, True, False]
    assert first["majorities"] == {"content": True, "truthful": True, "grammatical": True}
    assert (first["admissible"], repeat["same_as"]) == (True, candidate)


def test_a_ruling_settles_a_dispute_and_leaves_the_majority(lead):
    task, candidate = first_set(lead)
    assert lead.get("disputes/")["count"] == 2
    body = {"rulings": [{"candidate": candidate, "truthful": False}], "note": "Wrong day."}
    ruled = lead("PUT", f"disputes/{task}/", body)
    assert ruled["candidates"][0]["rulings"] == {"truthful": False}
    assert (ruled["candidates"][0]["admissible"], ruled["adjudications"][0]["author"]) == (
        True,
        "lead",
    )
    assert [row["task"] for row in lead.rows("disputes/?settled=true")] == [task]


def test_an_answer_to_another_candidate_or_question_is_refused(lead):
    task, candidate = first_set(lead)
    for ruling in ({"candidate": 9999, "content": False}, {"candidate": candidate, "fluency": 3}):
        assert lead.refusal("PUT", f"disputes/{task}/", {"rulings": [ruling]})[0] == 400
    assert lead.rows("disputes/?settled=true") == []


def test_gold_leaves_the_results_and_returns(lead):
    task, candidate = first_set(lead)
    answer = {"candidate": candidate, "content": False}
    assert lead.refusal("PUT", f"gold/{task}/", {"use": "quiz", "answers": [answer]})[0] == 400
    saved = lead(
        "PUT", f"gold/{task}/", {"use": "quiz", "answers": [answer | {"reason": "Vague."}]}
    )
    first = saved["candidates"][0]
    assert (first["gold"], first["gold_reason"]) == ({"content": False}, "Vague.")
    assert [(row["id"], row["use"]) for row in lead.rows("gold/")] == [(task, "quiz")]
    assert lead.get("progress/")["answers"] == 3
    lead("DELETE", f"gold/{task}/")
    assert lead.get("progress/")["answers"] == 6


def test_gold_rules_are_in_percent(campaign, lead):
    rules = lead("PATCH", "gold/rules/", {"pause_below": 60})
    campaign.refresh_from_db()
    assert (rules["pause_below"], campaign.pause_below, campaign.quiz_pass_share) == (60, 0.6, 0.8)
    assert "Nobody can be paused yet" in rules["warnings"][0]
    assert lead.refusal("PATCH", "gold/rules/", {"check_rate": 0.2})[0] == 400


def test_an_annotator_is_paused_excluded_and_restored(campaign, lead):
    record = lead.rows("annotators/")[2]
    path = f"annotators/{record['member']['id']}/"
    assert lead.get(path)["profile"]["yes_rate"]["value"] == pytest.approx(2 / 3)
    assert lead.post(f"{path}pause/")["standing"] == "Paused by a lead"
    assert lead.post(f"{path}resume/")["standing"] == "Active"
    assert lead.get(f"{path}preview/")["answers"] == 2
    assert lead.post(f"{path}exclude/", reason="Too fast")["status"] == "excluded"
    assert (lead.get("progress/")["answers"], lead.rows("log/")[0]["detail"]) == (4, "Too fast")
    assert lead.refusal("POST", f"members/{record['member']['id']}/restore/")[0] == 409
    lead.post(f"{path}restore/")
    assert lead.get("progress/")["answers"] == 6
    assert lead.refusal("POST", f"annotators/{lead_of(campaign).pk}/exclude/")[0] == 404


def test_results_have_every_row_of_each_table(lead):
    results = lead.get("results/?pseudonyms=true")
    majority = results["tables"]["verdicts"]["rows"][0]
    assert (majority["Verdict by"], majority["Admissible"]["value"]) == ("Majority", 1)
    pairs = results["tables"]["pairs"]["rows"]
    assert [row["Annotator"][:10] for row in pairs] == ["annotator-"] * 3
    assert results["methods"]


def test_each_table_that_the_campaign_names_is_exported(lead):
    assert "jsonl" in lead.get("")["tables"]["votes"]
    votes = [
        json.loads(line)
        for line in lead.download("export/votes.jsonl?pseudonyms=true").splitlines()
    ]
    assert {vote["annotator"][:10] for vote in votes} == {"annotator-"}
    assert lead.refusal("GET", "export/votes.doc")[0] == 404
    assert lead.refusal("GET", "export/votes.csv?split=half")[0] == 400


def test_a_drafted_gold_set_is_approved_with_some_corruptions_or_dismissed(sqlite, monkeypatch):
    monkeypatch.setattr(tasks, "find_entities", capitalised_names)
    records = [record(n, s, ["One."], summary) for n, (s, summary) in enumerate(PAIRS[:6])]
    lead = as_lead(campaigns.create("pilot", kind="admissibility", corpus=corpus_of(records)))
    assert lead.post("gold/drafting/")["job"]["state"] == "queued"
    work()
    first, second, *rest = lead.rows("gold/drafts/")
    kept = {next(iter(first["corruptions"])): "Something else entirely."}
    gold = lead.post(f"gold/drafts/{first['id']}/approve/", use="check", corruptions=kept)
    assert [one["text"] for one in gold["candidates"]] == [first["original"], *kept.values()]
    lead("DELETE", f"gold/drafts/{second['id']}/")
    assert lead.rows("gold/drafts/") == rest


def test_a_selector_is_fitted_and_downloaded(sqlite, selectors):
    lead = as_lead(taught_campaign())
    assert lead.post("selectors/run/")["count"] == 0
    fit = lead.post("selectors/")
    assert lead.rows("selectors/") == [fit]
    assert str(next(iter(fit["weights"]))) in lead.download(f"selectors/{fit['id']}.json")
    assert list(lead.get("/choices/")["selectors"].values()) == ["Also pilot fit 1"]


def test_a_lead_chooses_the_search_and_reads_which_was_used(sqlite):
    lead = as_lead(campaign_of())
    tried = lead.post("tryouts/", source="The zoo reopened.")
    assert (tried["search"], tried["fast"]) == ("guarded", True)
    tried = lead.post("tryouts/", source="The zoo reopened.", search="paper")
    assert tried["search"] == "paper"
    tried = lead.post("tryouts/", source="The zoo reopened.", fast=False)
    assert (tried["search"], tried["fast"]) == ("guarded", False)
    assert lead.refusal("POST", "tryouts/", {"source": "Rain.", "search": "wide"})[0] == 400


def test_a_tryout_has_the_pages_limit(sqlite):
    lead = as_lead(campaign_of())
    too_much = {"source": "The zoo reopened.", "lengths": "7-30", "beam": 20}
    assert "too much for a try" in lead.refusal("POST", "tryouts/", too_much)[1]
    path = f"tryouts/{lead.post('tryouts/', source='The zoo reopened.')['id']}/"
    made = [{"text": "Zoo.", "length": 2, "score": -1.0, "tokens": ["Zoo", "."], "order": [1, 2]}]
    Tryout.objects.update(summaries=made)
    assert lead.get(path)["summaries"] == made
