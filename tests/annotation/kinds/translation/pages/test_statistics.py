from xml.etree import ElementTree

from annotation.accounts import members
from annotation.kinds.translation import setup
from generation.ml.options import ModelError
from tests.support.analysis import CHAT, PAGE, run_next, submit
from tests.support.translation import campaign_of_chats, work


def test_the_page_says_how_to_go_on_when_the_entity_model_cannot_load(sqlite, signed_in):
    campaign = campaign_of_chats([CHAT], uses_ner=True)
    client = signed_in(members.add(campaign, "lata", role="lead"))
    assert "No translations yet" in client.get(PAGE).text
    submit(campaign)
    assert "A worker is tagging 1 translation" in client.get(PAGE).text

    def find(texts):
        raise ModelError("cannot load the entity model")

    run_next(find)
    page = client.get(PAGE).text
    assert "cannot load the entity model" in page
    assert "Find named entities with a model" in page
    assert "A worker is tagging" in client.post(f"{PAGE}refresh/", follow=True).text
    setup.change(campaign, uses_ner=False)
    work()
    assert "15.00" in client.get(PAGE).text


def test_who_sees_the_pages_and_downloads(sqlite, signed_in):
    campaign = campaign_of_chats([CHAT])
    translation = submit(campaign)
    work()
    translator = translation.assignment.member
    reviewer = signed_in(members.add(campaign, "ravi", role="reviewer"))
    outsider = signed_in(members.add(campaign_of_chats(slug="other"), "omar", role="lead"))
    for tail in (
        *("", f"?by={translator.pk}&part=summaries", "?by=nobody&part=x&page=x", "numbers.json"),
        *("charts/c_u.svg", "charts/classes.csv", f"chats/{translation.pk}/"),
    ):
        replies = (
            client.get(PAGE + tail) for client in (reviewer, signed_in(translator), outsider)
        )
        assert [reply.status_code for reply in replies] == [200, 403, 404]
    assert outsider.get(f"/campaigns/other/statistics/chats/{translation.pk}/").status_code == 404
    assert reviewer.get("/campaigns/chats/export/tags.conll").status_code == 403
    assert "Mixed,1,0.5" in reviewer.get(f"{PAGE}charts/classes.csv").text
    assert ElementTree.fromstring(reviewer.get(f"{PAGE}charts/turns.svg").text).tag.endswith("svg")
    numbers = reviewer.get(f"{PAGE}numbers.json?pseudonyms=false").json()
    assert numbers["translators"][0]["name"] == "asha"
