"""A study of each kind with one source kept, one redone and one withdrawn."""

import json
import re
from html import unescape

import pytest

from annotation.releases import verifying
from tests.support import preference, releases
from tests.support.corrections import correct, every_export, exported, withdraw
from tests.support.people import client_of, lead_of
from tests.support.study import Caller, answer, campaign_of, claim, team
from tests.support.translation import work

pytestmark = pytest.mark.usefixtures("sqlite")


def paired(documents):
    campaign = preference.campaign_of(documents, overlap=2)
    for name in ("asha", "ravi"):
        preference.choose_everything(campaign, name)
    return campaign


@pytest.fixture(params=[*releases.CAMPAIGNS.values(), paired], ids=lambda one: one.__name__)
def study(request):
    return request.param(8)


def change(campaign):
    kept, redone, withdrawn = campaign.tasks.order_by("document").distinct()[:9:3]
    for task, choice in ((kept, "keep"), (redone, "redo")):
        correct(campaign, f"{task.source} quokka", choice, id=task.document.external_id)
    withdraw(campaign, withdrawn.document.external_id)
    work()
    return kept.document, redone.document, withdrawn.document


@pytest.mark.slow
def test_old_and_new_releases_verify_and_the_new_say_what_changed(study, tmp_path):
    first = releases.made(study)
    kept, redone, withdrawn = change(study)
    old, new, bare = (
        releases.unpacked(one, tmp_path)
        for one in (first, releases.made(study, "v2"), releases.made(study, "v3", ids_only=True))
    )
    assert [verifying.verify(folder).faults for folder in (old, new, bare)] == [[]] * 3
    assert ["quokka" in releases.everything_in(one) for one in (old, new, bare)] == [0, 1, 0]
    assert f'"{withdrawn.external_id}"' not in json.dumps(exported(study, "documents", "id"))
    facts = json.loads((new / "release.json").read_text())
    earlier = {
        one["document"]: one["answers_on_earlier_text"] for one in facts["corrected_sources"]
    }
    assert earlier[kept.external_id] > earlier[redone.external_id] == 0
    assert "Some sources were withdrawn" in (new / "README.md").read_text()


@pytest.mark.slow
def test_every_page_that_a_lead_can_reach_still_opens(study):
    change(study)
    client, start = client_of(lead_of(study).person), f"/campaigns/{study.slug}/"
    due, seen, offers_versions = [start], {start}, False
    while due:
        reply = client.get(path := due.pop(), follow=True)
        assert reply.status_code == 200, path
        if reply["Content-Type"].startswith("text/html"):
            found = set(re.findall(rf'href="({start}[^"#?]*)', reply.text)) - seen
            due, seen = due + sorted(found), seen | found
            offers_versions |= "source-versions.csv" in reply.text
    assert offers_versions
    assert sum("/sources/" in path for path in seen) == 8 + 7


def test_no_table_has_the_withdrawn_source_and_kept_answers_saw_the_first_text(study):
    kept, redone, withdrawn = (one.external_id for one in change(study))
    tables = every_export(study)
    for name, rows in tables.items():
        assert withdrawn not in {row.get("document", row.get("id")) for row in rows}, name
    answers = tables.get("votes") or tables["translations"]
    assert {row["source_version"] for row in answers if row["document"] == kept} == {1}
    assert redone not in {row["document"] for row in answers}
    texts = [row["source"] for row in tables["source-versions"] if row["document"] == kept]
    assert ["quokka" in text for text in texts] == [False, True]


def hidden(page):
    return {n: unescape(v) for n, v in re.findall(r'hidden" name="(\w+)" value="(.*?)"', page.text)}


def test_the_page_asks_again_when_the_count_the_version_or_the_text_has_moved():
    campaign = campaign_of(1)
    first, second = team(campaign, 2)
    answer(claim(first))
    client = client_of(lead_of(campaign).person)
    path = f"/campaigns/pilot/sources/{campaign.tasks.get().document_id}/"

    def send(page, step, source="<b>New</b>"):
        return client.post(path, hidden(page) | {"step": step, "source": source})

    page = send(client.get(path), "review")
    assert "1 answer rests on the old text" in page.text
    assert "<b>New" not in page.text
    answer(claim(second))
    page = send(page, "redo")
    assert (page.status_code, "2 answers rest on the old text" in page.text) == (409, True)
    assert "edited after you looked" in send(page, "redo", "Unseen.").text
    correct(campaign, "Theirs.", "keep")
    page = send(page, "redo")
    assert "Someone saved version 2" in page.text
    assert [send(page, "redo").status_code for _ in range(2)] == [302, 302]
    assert [one.source for one in campaign.source_versions.all()] == ["Theirs.", "<b>New</b>"]


def test_the_api_corrects_withdraws_and_restores():
    campaign = campaign_of(1)
    answer(claim(*team(campaign, 1)))
    lead = Caller(lead_of(campaign))
    [listed] = lead.client.get("/api/v1/campaigns/pilot/documents/").json()["results"]
    path, new = f"campaigns/pilot/sources/{listed['key']}", {"source": "New."}
    assert lead.post(f"{path}/preview/", new).json()["impact"]["answers"] == 1
    sent = new | {"based_on": 1, "answers": 1}
    assert lead.post(f"{path}/correct/", sent).status_code == 409
    assert lead.post(f"{path}/correct/", sent | {"note": "\0"}).status_code == 400
    reply = lead.post(f"{path}/correct/", sent | {"choice": "keep"}).json()
    assert [(one["source"], one["answers"]) for one in reply["versions"]] == [
        *[("New.", 0), ("Source 0.", 1)]
    ]
    assert lead.post(f"{path}/withdraw/", {"answers": 1}).json()["is_withdrawn"]
    assert not lead.post(f"{path}/restore/").json()["is_withdrawn"]


def test_a_ruling_from_a_page_whose_source_was_withdrawn_is_said_not_to_be_saved():
    campaign = campaign_of(1)
    client = client_of(lead_of(campaign).person)
    withdraw(campaign)
    path = f"/campaigns/pilot/disputes/{campaign.tasks.get().pk}/"
    assert "were not saved" not in client.get(path, follow=True).text
    assert "Your rulings were not saved" in client.post(path, {"note": "No."}, follow=True).text
