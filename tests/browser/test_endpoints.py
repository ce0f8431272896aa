"""From registering a stand-in endpoint to a system, in a browser. All text is model-written.

Jobs run in a thread of their own, since Playwright keeps an event loop running in this one.
"""

from types import SimpleNamespace

from playwright.sync_api import expect

from tests.browser.pages import PHONE, assert_accessible, click
from tests.support import articles
from tests.support.endpoints import Reply
from tests.support.people import admin, lead_of
from tests.support.study import at_once
from tests.support.translation import work


def test_an_admin_adds_tests_and_caps_an_endpoint(sign_in, address, stand_in):
    campaign = articles.campaign_of()
    page = sign_in(SimpleNamespace(person=admin()))
    page.goto(f"{address}/site/endpoints/")
    page.get_by_label("Name", exact=True).fill("lab")
    page.get_by_label("Address").fill(stand_in.url)
    page.get_by_label("Model").fill("small")
    page.get_by_label("Variable").fill("sk-secret")
    click(page, "Add it")
    expect(page.get_by_text("such as LAB_API_KEY, not the key")).to_be_visible()
    assert "sk-secret" not in page.content()
    click(page, "Add it")
    expect(page.get_by_text("Not tested yet.")).to_be_visible()
    assert stand_in.prompts == []

    stand_in.answer = lambda prompt: {"verdict": True} if "JSON" in prompt else "<b>Paris</b>"
    click(page, "Test lab")
    expect(page.get_by_text("The test waits for a worker")).to_be_visible()
    at_once(work)
    expect(page.get_by_text("said: “<b>Paris</b>” It keeps to a JSON schema.")).to_be_visible()
    page.get_by_label("Campaign", exact=True).select_option(campaign.slug)
    page.get_by_label("Tokens", exact=True).fill("50000")
    click(page, "Set the cap")
    expect(page.locator("#spending")).to_contain_text("50,000")
    assert_accessible(page)

    page.get_by_role("link", name="Change lab").click()
    page.get_by_label("Extra parameters").fill('{"seed": 1}')
    assert_accessible(page)
    click(page, "Save")
    expect(page.get_by_text("Not tested yet.")).to_be_visible()


def test_a_lead_tries_a_prompt_and_makes_a_system_of_it(sign_in, address, stand_in):
    campaign = articles.campaign_of(["a1", "a2", "a3", "a4"])
    stand_in.register(concurrency=1)
    page = sign_in(lead_of(campaign), **PHONE)
    page.goto(f"{address}/campaigns/news/systems/")
    click(page, "Write its prompt")
    expect(page.locator("#estimate")).to_contain_text("go to 127.0.0.1, for the model stand-in-1b")
    assert stand_in.prompts == []

    page.get_by_label("Prompt", exact=True).fill("In five words:\n{text}")
    page.get_by_label("Name of the system").fill("terse")
    click(page, "Try it on three articles")
    expect(page.get_by_text("Waiting for a worker…")).to_have_count(3)
    page.get_by_label("Prompt", exact=True).fill("In six words:\n{text}")
    at_once(work)
    expect(page.get_by_text("A summary.")).to_have_count(3)
    assert_accessible(page)

    stand_in.answer = lambda prompt: Reply("It", "length") if len(stand_in.bodies) == 4 else "Back."
    click(page, "Summarise all 4")
    expect(page.get_by_text("The system terse is queued")).to_be_visible()
    at_once(work)
    assert stand_in.prompts[3].startswith("In six words:\nThe ferry")
    page.get_by_text("For 1 id, the reply was cut at its token limit").click()
    expect(page.locator(".fault p")).to_have_text("a1")
    assert_accessible(page)
    click(page, "Summarise the rest")
    expect(page.get_by_text("The rest of terse is queued.")).to_be_visible()
    at_once(work)
    expect(page.locator(".fault")).to_have_count(0)
    assert len(stand_in.prompts) == 3 + 4 + 1
