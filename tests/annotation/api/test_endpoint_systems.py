from tests.annotation.api.calling import as_lead
from tests.support import articles
from tests.support.translation import work


def test_a_script_estimates_tries_and_runs_an_endpoint(sqlite, stand_in):
    lead = as_lead(articles.campaign_of(["a1", "a2", "a3", "a4"]))
    chosen = {"model": stand_in.register(), "prompt": "Shorten:"}
    assert "That takes 4 requests" in lead.post("systems/estimate/", **chosen)["message"]
    stand_in.answer = lambda prompt: "" if "a3" in prompt else "Short."
    trial = lead.post("systems/trials/", **chosen)
    work()
    assert lead.get(f"systems/trials/{trial['id']}/")["examples"] == [
        {"id": "a1", "summary": "Short.", "fault": ""},
        {"id": "a3", "summary": "", "fault": "the reply was empty"},
        {"id": "a4", "summary": "Short.", "fault": ""},
    ]
    lead.post("systems/", **chosen)
    work()
    system = lead.get("systems/")["results"][-1]
    assert (system["name"], system["written"]) == ("lab", 3)
    assert system["faults"] == [{"cause": "the reply was empty", "documents": ["a3"]}]
    assert all(prompt.startswith("Shorten: The ferry") for prompt in stand_in.prompts)
