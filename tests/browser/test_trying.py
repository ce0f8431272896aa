import pytest
from playwright.sync_api import expect

from annotation.kinds.admissibility import tryouts
from annotation.models import Tryout
from annotation.setup import model_choices
from annotation.setup.model_choices import Generator, Offer
from tests.browser.pages import PHONE, assert_accessible
from tests.support.people import client_of, lead_of
from tests.support.study import campaign_of, with_own_connection
from tests.support.translation import work


@pytest.fixture
def lead(sqlite, tiny_model, monkeypatch):
    monkeypatch.setattr(model_choices, "offered", lambda _: {"starter": Offer("Tiny", tiny_model)})
    return lead_of(campaign_of())


def test_a_typed_sentence_goes_through_a_worker_and_plays_back(sign_in, lead, address):
    page = sign_in(lead, **PHONE)
    page.goto(f"{address}/campaigns/pilot/generator/")
    page.get_by_label("A sentence").fill("The <b>ferry</b> stopped.")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    with_own_connection(work)
    expect(page.get_by_role("button", name="Pause")).to_be_visible()

    page.get_by_label("Step").fill("2")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.locator(".token:not(.open)")).to_have_count(2 * 7)
    first = Tryout.objects.get().summaries[0]
    latest = page.locator(".token.latest span").first
    assert latest.text_content() == first["tokens"][first["order"].index(2)].strip()
    expect(page.get_by_label("A sentence")).to_have_value("The <b>ferry</b> stopped.")
    assert_accessible(page)


def test_a_new_try_replaces_a_waiting_one_and_a_failure_is_shown(lead, tiny_model):
    old, new = (
        tryouts.start(lead.campaign, text, Generator(tiny_model, [3], 1), by=lead.person)
        for text in ("Rain.", "rain " * 190)
    )
    work()
    client = client_of(lead.person)
    assert "A later try took" in client.get(f"/campaigns/pilot/generator/{old.pk}/").text
    assert "It failed: too long" in client.get(f"/campaigns/pilot/generator/{new.pk}/").text
    heavy = {"source": "Rain.", "generator": "starter", "lengths": "1-64"}
    assert "too much for a try" in client.post("/campaigns/pilot/generator/", heavy).text


def test_a_try_says_how_it_was_made(lead, tiny_model):
    generator = Generator(tiny_model, [1], 1, fast=True, search="paper")
    tried = tryouts.start(lead.campaign, "Rain.", generator, by=lead.person)
    work()
    page = client_of(lead.person).get(f"/campaigns/pilot/generator/{tried.pk}/").text
    assert "1 token," in page
    assert "The search was the paper’s, in the fast mode, and the beam was 1." in page
