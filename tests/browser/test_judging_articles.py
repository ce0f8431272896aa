"""From a file of articles to verdicts on an endpoint's candidates. The text is model-written."""

import json

import pytest
from playwright.sync_api import expect

from annotation.accounts import credentials
from annotation.models import Campaign, Person
from tests.browser.pages import PHONE, assert_accessible, press
from tests.support import articles, study
from tests.support.translation import work

STORY = "It was a quiet day, and nothing took place.\n\n" * 200 + "The ferry came back."


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
def test_a_lead_sends_articles_to_an_endpoint_and_people_judge_what_it_wrote(
    address, new_page, sign_in, stand_in, tmp_path, device
):
    stand_in.register()
    stand_in.answer = articles.overshooting
    (file := tmp_path / "news.jsonl").write_text(json.dumps({"id": "a1", "source": STORY}))
    lead = new_page(**device)
    person = Person.objects.create(username="lead", may_create_campaigns=True)
    lead.goto(address + credentials.new_sign_in_path(person))
    lead.goto(f"{address}/new-campaign/")
    lead.locator("[name=file]").set_input_files(file)
    lead.locator("form:has([name=file]) button").first.click()
    lead.get_by_label("Admissibility").check()
    lead.get_by_label("The endpoint lab").check()
    expect(lead.get_by_label("Beam")).to_be_hidden()
    lead.get_by_label("Lengths").fill("20,40")
    lead.get_by_label("Annotators per task").fill("1")
    lead.get_by_role("button", name="Create the campaign").click()
    expect(lead.locator("#estimate")).to_be_in_viewport()
    expect(lead.locator("#estimate")).to_contain_text("2 requests")
    assert_accessible(lead)
    lead.get_by_role("button", name="and send the texts").click()
    expect(lead.locator("#making")).to_contain_text("asked for 20,40 words")
    study.at_once(work)  # in a thread, since Playwright runs an event loop in this one

    Campaign.objects.update(state="open")
    [member] = study.team(campaign := Campaign.objects.get(), 1)
    page = sign_in(member, **device)
    expect(page.locator(".candidate")).to_have_count(2)
    assert "quiet day" not in page.content()
    page.get_by_role("button", name="Show the article").click()
    page.locator("#highlight").click()
    expect(page.get_by_text("The ferry came back.")).to_be_in_viewport()
    expect(page.locator("#submit")).to_be_in_viewport()
    assert_accessible(page)
    with page.expect_response("**/submit/"):
        press(page, "a", "n", "a", "Enter")
    lead.goto(f"{address}/campaigns/{campaign.slug}/results/")
    expect(lead.locator(".headline")).to_contain_text("1 of 2 decided")
