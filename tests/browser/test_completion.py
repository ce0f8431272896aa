"""Word completion in the editor. All text is model-written."""

import pytest
from playwright.sync_api import expect

from annotation.accounts import members
from annotation.kinds.translation import setup
from annotation.models.translations import InitialText
from tests.browser.pages import PHONE, assert_accessible, box, expect_status, opened, press
from tests.support.services import eventually
from tests.support.study import claim
from tests.support.translation import campaign_of_chats, translate

CHAT = "Host: Come to the planetarium tomorrow\nGuest: Okay"


@pytest.fixture
def member(sqlite):
    campaign = campaign_of_chats([CHAT] * 2)
    translate(claim(members.add(campaign, "earlier")), ["Kal zaroor aana", "Theek hai"])
    return members.add(campaign, "translator")


def grey(page):
    return page.locator(".completion:not([hidden]) .rest")


def with_completion(page):
    expect(opened(page).get_by_text("take the grey word")).to_be_attached()
    expect(page.locator("#completion-key")).not_to_have_attribute("hidden", "")
    return page


def test_tab_takes_a_word_and_typing_on_ignores_it(member, sign_in):
    page = with_completion(sign_in(member))
    expect(grey(page)).to_have_count(0)
    press(page, *"Zar")
    expect(grey(page)).to_have_text("oor")
    assert_accessible(page)
    press(page, "Tab", *"pla")
    expect(grey(page)).to_have_text("netarium")
    press(page, "Tab", "!", "Space", *"zara")
    expect(box(page, 0)).to_have_value("Zaroor planetarium! zara")
    press(page, "Space", *"pla", "Tab", "Space")
    expect(box(page, 0)).to_have_value("Zaroor planetarium! zara planetarium ")
    expect_status(page, "Draft saved.")
    eventually(lambda: InitialText.objects.latest("pk").completed_words == 3)

    press(page, "Tab")  # no word is on offer
    expect(page.get_by_role("button", name="Kal zaroor aana")).to_be_focused()
    box(page, 1).focus()
    press(page, *"Thee", "Escape", "Tab")
    expect(page.get_by_role("button", name="Theek hai")).to_be_focused()
    expect(box(page, 1)).to_have_value("Thee")


def test_nothing_is_offered_within_a_text_or_to_an_input_method(member, sign_in):
    page = with_completion(sign_in(member))
    press(page, *"zar", "ArrowLeft")
    expect(grey(page)).to_have_count(0)
    press(page, "End", "Space")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": "zar", "selectionStart": 3, "selectionEnd": 3}
    )
    expect(box(page, 0)).to_have_value("zar zar")
    expect(grey(page)).to_have_count(0)


def test_a_tap_takes_a_word_and_keeps_the_keyboard_open(member, sign_in):
    page = with_completion(sign_in(member, **PHONE))
    box(page, 0).tap()
    press(page, *"Kal subah jaldi uthkar seedha wahin zar")
    grey(page).tap()
    expect(box(page, 0)).to_have_value("Kal subah jaldi uthkar seedha wahin zaroor ")
    expect(box(page, 0)).to_be_focused()


def typing_in(code, earlier, sign_in):
    campaign = campaign_of_chats([CHAT] * 2, language=code)
    translate(claim(members.add(campaign, "earlier")), [earlier, "Okay"], earlier)
    return with_completion(sign_in(members.add(campaign, "translator"), **PHONE))


def test_an_english_word_in_urdu_does_not_cover_what_is_typed(sqlite, sign_in):
    page = typing_in("ur", "کل ضرور آنا", sign_in)
    page.keyboard.type("pla")
    expect(grey(page)).to_have_text("planetarium")
    typed, offer = (one.bounding_box() for one in page.locator(".completion:visible > *").all())
    field = box(page, 0).bounding_box()
    # The box draws "pla" at its right edge, and the offer must lie left of that.
    assert offer["x"] + offer["width"] < field["x"] + field["width"] - typed["width"] - 8
    assert_accessible(page)
    for keys in ("، ضر", "۔"):
        grey(page).tap()
        page.keyboard.type(keys)
    expect(box(page, 0)).to_have_value("planetarium، ضرور۔")


def test_a_tamil_word_is_shown_with_the_vowel_that_goes_before_its_first_letter(sqlite, sign_in):
    page = typing_in("ta", "வேண்டும்", sign_in)
    page.keyboard.type("வ")
    expect(grey(page)).to_have_text("வேண்டும்")
    press(page, "Tab")
    expect(box(page, 0)).to_have_value("வேண்டும் ")


def test_a_word_that_wraps_stays_inside_its_box(member, sign_in):
    page = with_completion(sign_in(member, **PHONE))
    for _ in range(8):
        page.keyboard.type("aa p")
        offer, field = grey(page).bounding_box(), box(page, 0).bounding_box()
        assert offer["y"] + offer["height"] <= field["y"] + field["height"]
        press(page, "Backspace")


def test_words_that_are_taken_offline_are_counted_later(member, sign_in):
    page = with_completion(sign_in(member))
    page.context.set_offline(True)
    with page.expect_event("requestfailed", lambda request: request.url.endswith("/completion/")):
        press(page, *"zar", "Tab")
    page.context.set_offline(False)
    eventually(lambda: InitialText.objects.latest("pk").completed_words == 1)


def test_a_lead_can_turn_it_off(member, sign_in, new_page):
    setup.change(member.campaign, completes_words=False)
    page = new_page()
    with page.expect_response("**/completion/"):
        opened(sign_in(member, page))
    press(page, *"zar", "Tab")
    expect(box(page, 0)).to_have_value("zar")
    expect(box(page, 0)).not_to_be_focused()
