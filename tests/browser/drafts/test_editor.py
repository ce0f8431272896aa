"""The translation editor, where two things go wrong at once."""

import json

import pytest
from playwright.sync_api import expect

from annotation.accounts import members
from annotation.kinds.translation import versions
from annotation.models import Assignment, Revision, Translation
from tests.browser.pages import (
    assert_accessible,
    box,
    click,
    expect_answered,
    expect_status,
    fill_storage,
    opened,
    press,
    type_turns,
)
from tests.support import drafts
from tests.support.translation import campaign_of_chats, review, translate

TEXTS = ["Aaoge?", "Haan", "Theek hai", "Guest aa raha hai."]
API = "**/api/v1/**"


@pytest.fixture
def campaign(sqlite):
    return campaign_of_chats(["Host: Are you coming?\nGuest: Yes\nHost: All right"] * 2)


@pytest.fixture
def member(campaign):
    return members.add(campaign, "translator")


@pytest.fixture
def lead(campaign):
    return members.add(campaign, "lead", role="lead")


@pytest.fixture
def page(sign_in, member):
    """With every box filled and saved."""
    page = opened(sign_in(member))
    type_turns(page, *TEXTS)
    expect_status(page, "Draft saved.")
    return page


@pytest.fixture
def sent_back(page, lead):
    click(page, "Submit")
    expect_answered(page, 1)
    review(Translation.objects.get(), lead, send_back=True, comments={1: "Too short"})
    page.reload()
    expect(page.get_by_text("sent this chat back")).to_be_visible()
    return page


def submitted():
    return [
        segment.text for segment in versions.current_segments(Translation.objects.earliest("pk"))
    ]


def retype(page, position, text):
    box(page, position).fill(text)
    expect_status(page, "Draft saved.")


def test_a_submit_on_the_phone_shows_the_laptops_change_first(page, on_phone, member):
    phone = opened(on_phone(member))
    retype(page, 2, "Achha")
    click(phone, "Submit")
    expect(phone.get_by_text("This was changed in another tab or device.")).to_be_in_viewport()
    expect(phone.get_by_role("status")).to_be_in_viewport()
    assert not Revision.objects.exists()
    click(phone, "Submit")
    expect_answered(phone, 1)
    assert submitted() == ["Aaoge?", "Haan", "Achha", "Guest aa raha hai."]


def test_an_offline_submit_that_arrives_after_later_edits_deletes_none(page, on_phone, member):
    phone = opened(on_phone(member))
    phone.context.set_offline(True)
    box(phone, 2).fill("Chalo")
    click(phone, "Submit")
    expect(phone.get_by_text("cannot be reached")).to_be_visible()
    retype(page, 2, "Achha")
    phone.context.set_offline(False)
    expect(phone.locator(".conflicts q")).to_have_text("Achha")
    expect(box(phone, 2)).to_have_value("Chalo")
    assert_accessible(phone)
    assert not Revision.objects.exists()


def test_two_offline_tabs_both_take_typing_and_neither_loses_it(page, second_tab):
    other = opened(second_tab(page))
    page.context.route(API, lambda route: route.abort())
    for tab, position in [(page, 0), (other, 1), (page, 2), (other, 3)]:
        tab.evaluate("dispatchEvent(new Event('focus'))")
        box(tab, position).press("End")
        tab.keyboard.type(" yaar", delay=100)
    click(other, "Submit")
    page.context.unroute(API)
    expect_status(other, "Not submitted yet")
    expect(box(other, 2)).to_have_value("Theek hai yaar")
    click(other, "Submit")
    expect_answered(page, 1)
    assert submitted() == [f"{text} yaar" for text in TEXTS]


def test_typing_goes_on_while_every_request_hangs(page, second_tab):
    other = opened(second_tab(page))
    page.context.route(API, lambda route: None)
    for tab in (page, other, page):
        tab.evaluate("dispatchEvent(new Event('focus'))")
        box(tab, 0).press("End")
        tab.keyboard.type(" ji", delay=200)
    assert [box(tab, 0).input_value() for tab in (page, other)] == ["Aaoge? ji ji", "Aaoge? ji"]


def test_a_translators_submit_does_not_revert_a_reviewers_edit(sent_back, lead):
    page = sent_back
    retype(page, 1, "Haan ji")
    review(Translation.objects.get(), lead, texts=["Aa rahe ho?", "Ji haan", *TEXTS[2:]])
    click(page, "Submit")
    expect(page.get_by_text("A reviewer has accepted this chat meanwhile.")).to_be_visible()
    expect(page.locator(".conflicts li")).to_contain_text("Your reviewer wrote: Ji haan")
    assert submitted()[:2] == ["Aa rahe ho?", "Ji haan"]
    click(page, "Submit")
    expect_status(page, "✓ Saved.")
    assert submitted()[:2] == ["Aa rahe ho?", "Haan ji"]


def test_a_submit_stops_at_each_of_a_reviewers_edits_and_a_double_press_passes_none(
    sent_back, lead
):
    page = sent_back
    retype(page, 0, "Aaoge na?")
    retype(page, 2, "Achha")
    review(Translation.objects.get(), lead, texts=["Aa rahe ho?", "Haan", "Chalo", TEXTS[3]])
    click(page, "Submit")
    expect_status(page, "two versions, here and in 1 more")
    page.get_by_role("button", name="Submit").dispatch_event("click", {"detail": 2})
    expect_status(page, "two versions, here and in 1 more")
    click(page, "Submit")
    expect(box(page, 2)).to_be_focused()
    assert submitted()[2] == "Chalo"
    click(page, "Submit")
    expect_status(page, "✓ Saved.")
    assert submitted()[:3] == ["Aaoge na?", "Haan", "Achha"]


def test_a_correction_is_not_submitted_over_comments_that_were_never_shown(page, lead):
    click(page, "Submit")
    click(page, "Correct last")
    expect(box(page, 1)).to_have_value("Haan")
    retype(page, 1, "Haan ji")
    review(Translation.objects.get(), lead, send_back=True, comments={2: "Too stiff"})
    click(page, "Submit")
    expect_status(page, "a reviewer has just sent this chat back")
    expect(page.get_by_text("Reviewer: Too stiff")).to_be_visible()
    assert Translation.objects.get().status == "returned"


def test_typing_on_while_a_submit_waits_for_its_checks_says_that_it_is_off(page):
    page.route("**/draft/", lambda route: None)
    box(page, 1).fill("Haan j")
    press(page, "Control+Enter", "i")
    expect_status(page, "Not submitted, since you typed on.")


def test_the_checks_on_another_devices_text_are_not_shown_under_ones_own(page):
    drafts.save(Assignment.objects.get(), 1, "हाँ", writer="phone")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator(".conflicts q")).to_have_text("हाँ")
    expect(page.locator("[data-check=devanagari]")).to_have_count(0)


def test_on_a_short_screen_no_message_covers_the_box_in_use(on_phone, sqlite):
    long = campaign_of_chats(["\n".join(f"A: Line {n}" for n in range(8))], slug="long")
    phone = opened(on_phone(members.add(long, "translator")))
    phone.set_viewport_size({"width": 360, "height": 400})
    is_on_top = """(box) => {
        const { left, bottom } = box.getBoundingClientRect();
        return document.elementFromPoint(left + 20, bottom - 5) === box;
    }"""
    for position in range(1, 8):
        type_turns(phone, "Baat")
        assert box(phone, position).evaluate(is_on_top)


def test_rework_of_a_sent_back_chat_cannot_be_discarded_by_leaving_a_correction(sent_back):
    page = sent_back
    retype(page, 1, "Haan ji")
    click(page, "Correct last")
    expect(page.get_by_role("button", name="Finish later")).to_be_visible()
    expect(page.get_by_role("button", name="Leave it as it was")).to_be_hidden()
    press(page, "Escape")
    expect(page.get_by_role("button", name="Finish later")).to_be_hidden()
    expect(box(page, 1)).to_have_value("Haan ji")


def test_a_correction_outlasts_an_expired_login_and_a_reload(page, sign_in, member):
    click(page, "Submit")
    click(page, "Correct last")
    expect(box(page, 1)).to_have_value("Haan")
    page.context.clear_cookies()
    box(page, 1).fill("Haan ji")
    page.reload()
    sign_in(member, page)
    expect(page.get_by_text("Your changes are kept, but not submitted yet.")).to_be_visible()
    expect(box(page, 1)).to_have_value("Haan ji")


def test_offline_edits_to_a_chat_submitted_elsewhere_are_shown_even_after_a_reload(page):
    context, url = page.context, page.url
    context.set_offline(True)
    box(page, 1).fill("Haan ji")
    page.close()
    translate(Assignment.objects.get(), ["Aaoge?", "Ji haan", "Theek hai"])
    context.set_offline(False)
    page = context.new_page()
    for _ in range(2):
        page.goto(url)
        expect(page.get_by_text("answered this differently")).to_be_visible()
        expect(box(page, 1)).to_have_value("Haan ji")
        expect(page.locator(".conflicts li")).to_contain_text("As submitted: Ji haan")


def test_typed_text_that_use_english_replaced_can_be_brought_back_by_touch(page, on_phone, member):
    phone = opened(on_phone(member))
    phone.get_by_role("button", name="Use English: Turn 3").tap()
    expect(box(phone, 2)).to_have_value("All right")
    assert_accessible(phone)
    phone.get_by_role("button", name="Bring it back").tap()
    expect(box(phone, 2)).to_have_value("Theek hai")


def test_ctrl_z_undoes_a_key_that_replaced_the_text(page):
    box(page, 2).press("F2")
    press(page, "Control+z")
    expect(box(page, 2)).to_have_value("Theek hai")


def test_with_full_storage_a_chat_is_still_submitted(page):
    fill_storage(page)
    box(page, 1).fill("Haan ji")
    press(page, "Control+Enter")
    expect_answered(page, 1)
    assert submitted()[1] == "Haan ji"


def test_the_guidelines_scroll_by_keyboard_while_the_box_keeps_the_focus(page):
    box(page, 0).press("F1")
    press(page, "PageDown")
    page.wait_for_function("() => document.getElementById('guidelines').scrollTop > 0")
    expect(box(page, 0)).to_be_focused()


def test_edits_that_a_page_of_the_first_release_left_in_the_browser_are_taken_up(page, member):
    edit = {"position": 1, "text": "Haan ji", "stamp": 0, "suggestion": "", "settled": []}
    pk = Assignment.objects.get().pk
    batch = {"id": pk, "revision": 0, "writer": "1-2", "sequence": 7, "edits": {1: edit}}
    item = [f"panch:{member.pseudonym}:edits:{pk}:1-2", json.dumps(batch)]
    page.evaluate("(item) => localStorage.setItem(...item)", item)
    page.reload()
    expect(box(page, 1)).to_have_value("Haan ji")
    expect(page.locator(".conflicts q")).to_have_text("Haan")
