"""A lead corrects a chat twice while a translator has it open, and then withdraws it."""

import pytest
from playwright.sync_api import expect

from annotation.accounts import members
from annotation.models import Revision
from tests.browser.pages import PHONE, assert_accessible, box, click, opened, press, type_turns
from tests.support.corrections import correct
from tests.support.people import lead_of
from tests.support.translation import campaign_of_chats

TYPO, FIXED = "Host: Come to the ofice\nGuest: Yes", "Host: Come to the office\nGuest: Yes"


def review(lead, text):
    lead.get_by_label("Text", exact=True).fill(text)
    click(lead, "See what would change")


def test_a_translator_loses_nothing_and_each_answer_has_the_text_that_it_saw(address, sign_in):
    campaign = campaign_of_chats([TYPO])
    translator = opened(sign_in(members.add(campaign, "translator")))
    lead = sign_in(lead_of(campaign), **PHONE)
    lead.goto(f"{address}/campaigns/chats/documents/")
    lead.get_by_role("link", name="0", exact=True).click()
    review(lead, FIXED)
    expect(lead.locator("#resting")).to_contain_text("1 person has begun it")
    assert_accessible(lead)
    click(lead, "Save, and keep the work")
    expect(lead.locator("ins")).to_have_text("office")

    type_turns(translator, "office aao", "haan", "Guest aa raha hai.")
    expect(translator.locator("#correcting")).to_contain_text("has just corrected this source")
    expect(translator.get_by_text("Come to the ofice")).to_be_visible()
    review(lead, f"Host: Hello\n{FIXED}")
    expect(lead.get_by_text("a box for each turn, and 2 become 3")).to_be_visible()
    expect(translator.get_by_role("status")).to_have_text("Draft saved.")
    press(translator, "Control+Enter")
    expect(translator.get_by_text("All done")).to_be_visible()

    click(lead, "Save, and redo the work")
    expect(lead.get_by_role("alert")).to_contain_text("now has 1 answer, not 0")
    click(lead, "Save, and redo the work")
    expect(translator.get_by_text("Hello")).to_be_visible()
    type_turns(opened(translator), "namaste")
    press(translator, "F4", "Enter", "F4", "Enter", "F4")
    expect(box(translator, 1)).to_have_value("office aao")
    expect(translator.get_by_role("status")).to_have_text("Draft saved.")

    lead.get_by_role("link", name="Withdraw").click()
    assert_accessible(lead)
    click(lead, "Withdraw it")
    expect(lead.get_by_role("button", name="Restore it")).to_be_visible()
    press(translator, "Control+Enter")
    expect(translator.get_by_role("status")).to_contain_text("not counted")
    click(lead, "Restore it")
    expect(lead.get_by_text("The source is back in the campaign.")).to_be_visible()
    assert_accessible(lead)
    seen = Revision.objects.order_by("pk").values_list("source_version", "assignment__seat__state")
    assert list(seen) == [(1, None), (3, "taken")]


@pytest.mark.parametrize(("choice", "seat"), [("keep", "taken"), ("redo", None)])
def test_an_answer_from_an_offline_second_tab_has_the_text_that_it_saw(sign_in, choice, seat):
    campaign = campaign_of_chats([TYPO])
    first = opened(sign_in(members.add(campaign, "translator")))
    second = first.context.new_page()
    second.goto(first.url)
    expect(opened(second).locator("#correcting")).to_be_hidden()
    type_turns(second, "office aao", "haan", "Guest aa raha hai.")
    expect(second.get_by_role("status")).to_have_text("Draft saved.")
    first.context.set_offline(True)
    press(second, "Control+Enter")
    correct(campaign, FIXED, choice)
    first.context.set_offline(False)
    if choice == "keep":
        expect(second.get_by_text("All done")).to_be_visible()
    else:
        expect(second.locator("#correcting")).to_contain_text("You have had this source before")
        expect(second.get_by_text("Come to the office")).to_be_visible()
        expect(second.get_by_role("button", name="Finish later")).to_be_hidden()
    seen = Revision.objects.values_list("source_version", "assignment__seat__state")
    assert list(seen) == [(1, seat)]
