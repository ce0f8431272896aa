import pytest

from annotation.models import Judge
from annotation.setup import guidelines
from generation.models import Endpoint
from tests.support import rating
from tests.support.judges import ALL_FOURS, shown
from tests.support.people import client_of, lead_of
from tests.support.translation import work

LIST = "/campaigns/pilot/judges/"
NEW = f"{LIST}new/?model=endpoint:lab"
API = f"/api/v1{LIST}"


@pytest.fixture
def campaign(sqlite, stand_in):
    stand_in.answer = lambda prompt: "" if shown(prompt) == "Nobody is." else ALL_FOURS
    stand_in.register()
    return rating.campaign_of(2)


@pytest.fixture
def lead(campaign):
    return client_of(lead_of(campaign).person)


def test_without_an_endpoint_it_says_what_an_admin_must_do(lead):
    Endpoint.objects.all().delete()
    assert "Ask an admin to register an endpoint" in lead.get(LIST).text
    assert "Choose one of the endpoints" in lead.post(NEW, {"name": "lab"}, follow=True).text


def test_a_lead_sees_the_prompt_and_the_cost_before_anything_is_sent(lead, stand_in):
    page = lead.get(NEW).text
    assert "The texts go to 127.0.0.1, for the model stand-in-1b. That takes 6 requests" in page
    assert "Does the chat support every fact in it?" in page
    work()
    assert (stand_in.bodies, Judge.objects.count()) == ([], 0)


def test_a_judge_is_started_once_shows_its_faults_and_is_removed_once(lead, campaign):
    for _ in range(2):
        lead.post(NEW, {"name": "lab", "based_on": 1})
    work()
    page = lead.get(LIST).text
    for said in ("4 of 6 summaries", "For 2 ids, the reply was empty", "That takes 2 requests"):
        assert said in page
    assert "The judge lab already has this model and this prompt" in lead.get(NEW).text
    assert "has begun, by people or a model judge" in lead.get("/campaigns/pilot/systems/").text
    assert "export/model-votes.csv" in page
    remove = f"{LIST}{Judge.objects.get().pk}/remove/"
    assert "The judge lab is removed." in lead.post(remove, follow=True).text
    assert "may have been removed already" in lead.post(remove, follow=True).text


def test_a_page_that_shows_an_older_prompt_starts_nothing(lead, campaign):
    guidelines.revise(campaign, "Be very strict.")
    page = lead.post(NEW, {"name": "mine", "based_on": 1})
    assert (page.status_code, Judge.objects.count()) == (400, 0)
    for said in ("have changed meanwhile", "Be very strict.", 'value="mine"', 'on" value="2"'):
        assert said in page.text


def test_a_new_prompt_does_not_carry_on_an_older_judge_of_that_name(lead, campaign):
    lead.post(NEW, {"name": "mine", "based_on": 1})
    guidelines.revise(campaign, "Be very strict.")
    assert "mine has another prompt" in lead.post(NEW, {"name": "mine", "based_on": 2}).text


def test_the_api_plans_starts_stops_carries_on_and_removes(lead):
    def post(path, **body):
        return lead.post(path, body, content_type="application/json")

    plan = lead.get(f"{API}plan/?model=endpoint:lab").json()
    assert (plan["host"], plan["requests"], plan["based_on"]) == ("127.0.0.1", 6, 1)
    assert post(API, model="http://127.0.0.1/v1").status_code == 400
    assert post(API, model="endpoint:lab", based_on=0).status_code == 409
    own = f"{API}{post(API, model='endpoint:lab').json()['id']}/"
    assert "is stopped" in post(f"{own}cancel/").json()["message"]
    assert "is queued" in post(f"{own}carry-on/").json()["message"]
    work()
    [judge] = lead.get(API).json()["results"]
    assert (judge["answered"], judge["total"], judge["prompt"]) == (4, 6, plan["prompt"])
    [fault] = judge["faults"]
    assert (fault["cause"], sorted(fault["documents"])) == ("the reply was empty", ["0", "1"])
    assert [lead.delete(own).status_code for _ in range(2)] == [204, 404]
