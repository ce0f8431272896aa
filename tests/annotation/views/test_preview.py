from tests.support import study, translation
from tests.support.uploads import CHATS, TRANSLATED, creator, draft


def ask(client, **body):
    return client.post("/api/v1/campaigns/pilot/try/", body, content_type="application/json")


def test_only_the_campaigns_leads_try_it(sqlite, signed_in):
    lead = creator()
    [annotator] = study.team(draft(lead), 1)
    for client, status in [(lead, 200), (signed_in(annotator), 403), (creator("other"), 404)]:
        assert client.get("/campaigns/pilot/try/").status_code == ask(client).status_code == status


def test_a_lead_waits_for_the_first_task_and_is_told_of_the_last(sqlite):
    lead = creator()
    draft(lead, CHATS, **TRANSLATED)
    assert ask(lead).json()["state"] == "wait"
    translation.work()
    assert ask(lead).json()["assignment"]["summary"] == "The guest is coming."
    assert ask(lead, number=2).json()["state"] == "done"
    assert ask(lead, texts=["Haan"]).json() == {"detail": "This chat has 3 boxes, not 1."}
    assert ask(lead, number=0).status_code == 400
