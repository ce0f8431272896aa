from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from annotation import engine
from annotation.accounts import credentials, members
from annotation.models import Credential
from annotation.setup import campaigns
from generation.overgeneration import runs
from tests.support.study import answer, campaign_of, claim, corpus_of, record, team

pytestmark = pytest.mark.usefixtures("sqlite")
MARKUP = "<img src=x onerror=alert(1)>"


def lead_pages(campaign):
    tails = ["", "sets/", "disputes/", f"sets/{campaign.tasks.first().pk}/", "results/"]
    tails += ["export/votes.csv", "export/verdicts.jsonl"]
    return [f"/campaigns/{campaign.slug}/{tail}" for tail in tails]


def test_only_its_leads_see_a_campaigns_results(signed_in):
    campaign = campaign_of()
    [annotator] = team(campaign, 1)
    clients = {
        200: signed_in(members.add(campaign, "lead", role="lead")),
        403: signed_in(annotator),
        404: signed_in(members.add(campaign_of(slug="other"), "other-lead", role="lead")),
        302: Client(),
    }
    for status, client in clients.items():
        assert {client.get(page).status_code for page in lead_pages(campaign)} == {status}


def test_a_lead_cannot_reach_another_campaigns_set_through_their_own(signed_in):
    other = campaign_of(slug="other")
    client = signed_in(members.add(campaign_of(), "lead", role="lead"))
    assert client.get(f"/campaigns/pilot/sets/{other.tasks.get().pk}/").status_code == 404


def test_users_text_stays_text_on_every_page(signed_in):
    corpus = corpus_of([record(MARKUP, MARKUP, [MARKUP], summary=MARKUP)])
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus)
    answer(claim(members.add(campaign, MARKUP))).flags.create(reason=MARKUP)
    engine.skip(claim(members.add(campaign, "skipper")), reason=MARKUP)
    client = signed_in(members.add(campaign, f"lead {MARKUP}", role="lead"))
    for page in ["/", *lead_pages(campaign)[:4]]:
        html = client.get(page).text
        assert ("&lt;img src=x" in html, "<img src=x" in html) == (True, False)


def test_a_lead_cancels_and_retries_generation_and_an_annotator_cannot(signed_in):
    corpus = corpus_of([record("a")])
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus)
    lead = signed_in(members.add(campaign, "lead", role="lead"))
    assert "No tasks yet" in lead.get("/campaigns/pilot/").text
    run, _ = runs.start(corpus, model="starter", lengths=[7], beam=None)
    path = f"/campaigns/pilot/runs/{run.pk}"
    assert signed_in(*team(campaign, 1)).post(f"{path}/cancel/").status_code == 403
    assert "1 cancelled" in lead.post(f"{path}/cancel/", follow=True).text
    assert "1 to go, waiting for a worker" in lead.post(f"{path}/retry/", follow=True).text


def test_a_sign_in_link_works_again_until_it_expires():
    [member] = team(campaign_of(), 1)
    link = credentials.new_sign_in_path(member.person)
    assert [Client().get(link).url for _ in range(2)] == ["/campaigns/pilot/annotate/"] * 2
    Credential.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert Client().get(link).status_code == 403


def test_revoking_ends_links_and_logins():
    [member] = team(campaign_of(), 1)
    link, client = credentials.new_sign_in_path(member.person), Client()
    assert client.get(link, follow=True).status_code == 200
    credentials.revoke_all(member.person)
    assert (client.get("/").status_code, Client().get(link).status_code) == (302, 403)


def test_a_token_or_link_can_be_pasted_and_is_never_stored():
    [member] = team(campaign_of(), 1)
    token = credentials.new_api_token(member.person)
    link = f"http://127.0.0.1{credentials.new_sign_in_path(member.person)}"
    statuses = [Client().post("/sign-in/", {"secret": s}).status_code for s in (token, link, "x")]
    assert statuses == [302, 302, 403]
    assert token not in str(Credential.objects.values_list())
