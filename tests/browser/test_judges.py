"""A lead starts a model judge, and takes its answers."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import PHONE, assert_accessible, click
from tests.support import preference
from tests.support.people import lead_of
from tests.support.study import at_once
from tests.support.translation import work


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
def test_from_an_endpoint_to_its_answers(sqlite, sign_in, stand_in, device):
    stand_in.answer = lambda prompt: "" if "Story 1." in prompt else {"overall": "tie"}
    stand_in.register()
    page = sign_in(lead_of(preference.campaign_of(2)), **device)
    page.get_by_role("link", name="Model judges").click()
    click(page, "See the prompt")
    expect(page.locator("#estimate")).to_contain_text("That takes 12 requests")
    assert_accessible(page)
    click(page, "Start judging")
    expect(page.locator("#live")).to_contain_text("0 of 6 pairs, queued")
    at_once(work)  # on a thread, since Playwright holds this one's event loop
    expect(page.locator("#live")).to_contain_text("For 1 id, the reply was empty")
    assert_accessible(page)
    stand_in.answer = lambda prompt: {"overall": "tie"}
    click(page, "Carry on")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    at_once(work)
    expect(page.locator("#live")).to_contain_text("6 of 6 pairs")
    with page.expect_download() as started:
        click(page, "Model-votes as CSV")
    assert started.value.path().read_text().count(",lab,tie,") == 6
    page.get_by_role("link", name="Can it replace people?").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("replace people")
