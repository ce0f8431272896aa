import pytest

from annotation.setup import campaigns
from tests.annotation.api.calling import as_lead
from tests.support.rating import campaign_of, rate_everything
from tests.support.translation import work


@pytest.fixture
def campaign(database):
    return campaign_of(4, overlap=2)


@pytest.fixture
def lead(campaign):
    return as_lead(campaign)


def test_the_rating_setup_changes_until_work_begins(campaign, lead):
    chosen = [row["id"] for row in lead.rows("systems/")[:2]]
    lead("PATCH", "systems/lineup/", {"chosen": chosen})
    changed = lead("PATCH", "systems/lineup/", {"sample_size": 2})
    assert (changed["rated"], lead.get("progress/")["tasks"]) == (chosen, 2)
    rate_everything(campaign, "rater")
    assert lead.refusal("PATCH", "systems/lineup/", {"seed": 1})[0] == 400
    assert lead.refusal("PATCH", "systems/lineup/", {"sample_size": 1})[0] == 409
    assert lead("PATCH", "systems/lineup/", {"sample_size": 3})["has_begun"]


def test_a_system_is_run_stopped_carried_on_and_removed(lead):
    before = lead.rows("systems/")
    assert lead.refusal("POST", "systems/", {"model": "/models/mine"})[0] == 400
    lead.post("systems/", model=next(iter(lead.get("/choices/")["writers"])), name="new")
    path = f"systems/{lead.rows('systems/')[-1]['id']}/"
    for action, is_under_way in (("cancel", False), ("carry-on", True), ("cancel", False)):
        lead.post(f"{path}{action}/")
        assert lead.rows("systems/")[-1]["is_under_way"] == is_under_way
    lead("DELETE", path)
    assert lead.rows("systems/") == before
    assert lead.rows("log/")[0]["detail"] == "The system new is removed."


def test_a_corpus_that_feeds_someone_elses_campaign_is_not_changed(campaign, lead):
    campaigns.create("theirs", kind="rating", corpus=campaign.corpus)
    assert lead.refusal("POST", "metrics/computed/", {"metric": "bleu"})[0] == 403


def test_metrics_are_computed_imported_and_removed(lead):
    for row in lead.rows("metrics/computed/"):
        lead("DELETE", f"metrics/computed/{row['id']}/")
    lead.post("metrics/computed/", metric="bleu")
    work()
    [computed] = lead.rows("metrics/computed/")
    assert computed["scored"] == computed["total"] > 0
    scores = f"id,system,metric,value\n0,{lead.rows('systems/')[0]['name']},mine,0.5\n"
    upload = lead.upload(scores, holds="scores", signature="v1")
    lead.post(f"/uploads/{upload['key']}/confirm/")
    assert lead.get("results/?metrics=mine")["signatures"] == {"mine": "v1"}
    lead("DELETE", f"metrics/imported/{lead.rows('metrics/imported/')[0]['id']}/")
    assert lead.refusal("GET", "results/?metrics=mine")[0] == 400


def test_ratings_show_in_the_sets_and_the_results(campaign, lead):
    for name in ("first", "second"):
        rate_everything(campaign, name)
    systems = {row["name"] for row in lead.rows("systems/")}
    candidates = lead.get(f"sets/{lead.rows('sets/')[0]['id']}/")["candidates"]
    assert {one["system"] for one in candidates} == systems
    assert all(one["means"]["fluency"] == one["votes"][0]["fluency"] for one in candidates)
    ratings = lead.get("results/")["tables"]["ratings"]
    assert {row[ratings["columns"][0]] for row in ratings["rows"]} == systems


def test_a_rated_system_and_an_imported_metric_keep_their_figures_when_renamed(campaign, lead):
    rate_everything(campaign, "rater")
    system = lead.rows("systems/")[0]
    upload = lead.upload(f"id,system,score\n0,{system['name']},0.5\n", holds="scores", name="raw")
    lead.post(f"/uploads/{upload['key']}/confirm/")
    [metric] = lead.rows("metrics/imported/")

    def figures(name):
        table = lead.get("results/")["tables"]["ratings"]
        first = table["columns"][0]
        return [row | {first: None} for row in table["rows"] if row[first] == name]

    [before] = figures(system["name"])
    lead.post(f"systems/{system['id']}/rename/", name="BART v2")
    lead.post(f"metrics/imported/{metric['id']}/rename/", name="judge")
    assert figures("BART v2") == [before]
    assert list(lead.get("results/?metrics=judge")["signatures"]) == ["judge"]
    assert lead.rows("log/")[0]["detail"] == "The metric raw is now named judge."
    other = lead.rows("systems/")[1]["id"]
    assert lead.refusal("POST", f"systems/{other}/rename/", {"name": "BART v2"})[0] == 400
