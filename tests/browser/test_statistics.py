from pathlib import Path

import pytest
from playwright.sync_api import expect

from annotation.accounts import members
from tests.browser.pages import PHONE, assert_accessible, press
from tests.support.study import claim
from tests.support.translation import campaign_of_chats, translate, work

CHAT = "Host: Come to the office tomorrow\nGuest: No <b>way</b> 😂"


@pytest.fixture
def lead(sqlite):
    campaign = campaign_of_chats([CHAT], twice_share=1)
    for name, no in (("asha", "Nahi"), ("bela", "Nhi")):
        turns = ["Kal tum office aa jaana", f"😂 {no} <b>yaar</b> {'ha' * 40}"]
        translate(claim(members.add(campaign, name)), turns)
    return members.add(campaign, "lata", role="lead")


@pytest.mark.parametrize("options", [{}, PHONE | {"color_scheme": "dark"}], ids=["laptop", "phone"])
def test_the_statistics_appear_by_themselves_and_pass_axe(sign_in, lead, address, options):
    page = sign_in(lead, **options)
    page.goto(f"{address}/campaigns/chats/statistics/")
    expect(page.get_by_text("A worker is tagging 2 translations")).to_be_visible()
    work()
    expect(page.get_by_role("img", name="Matrix language")).to_be_visible()
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Language tags as CoNLL").click()
    assert "office\ten" in Path(download.value.path()).read_text()
    page.get_by_role("link", name="Come to the office").first.click()
    expect(page.get_by_text("No <b>way</b>")).to_be_visible()
    assert_accessible(page)


def test_a_tag_is_corrected_by_mouse_or_keyboard(sign_in, lead, address):
    page = sign_in(lead)
    page.goto(f"{address}/campaigns/chats/statistics/chats/1/")
    turn = page.locator("#box-0")
    expect(turn).to_contain_text("Hindi as its matrix language: most words are Hindi")
    page.get_by_role("button", name="office en").dblclick()
    expect(page.get_by_role("button", name="office hi ✎")).to_be_focused()
    expect(turn).to_contain_text("C_u 0.0")
    expect(turn).not_to_contain_text("matrix language")
    press(page, "Tab")
    expect(page.get_by_role("button", name="Tag every “office”")).to_be_focused()
    press(page, "Tab", "Enter")
    expect(page.get_by_role("button", name="Nahi en ✎")).to_be_focused()
    press(page, "ArrowLeft")
    page.context.set_offline(True)
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("That was not saved")
    page.context.set_offline(False)
    page.reload()
    expect(page.get_by_role("button", name="✎")).to_have_count(2)
