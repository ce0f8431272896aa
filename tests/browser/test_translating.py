import pytest
from playwright.sync_api import expect

from annotation.accounts import members
from annotation.kinds.translation import versions
from annotation.models import Assignment, Translation
from tests.browser.pages import (
    PHONE,
    assert_accessible,
    box,
    expect_answered,
    opened,
    press,
    type_turns,
)
from tests.support.drafts import shown
from tests.support.study import claim, team
from tests.support.translation import campaign_of_chats, translate

CHAT = "Host: 👨‍👩‍👧 Are you coming at 5?\nGuest: Thank you"
DRAFT = "**/draft/"


@pytest.fixture
def campaign(sqlite):
    return campaign_of_chats([CHAT] * 3)


@pytest.fixture
def member(campaign):
    return members.add(campaign, "translator")


@pytest.fixture
def page(sign_in, member):
    return opened(sign_in(member))


def expect_saved(page):
    expect(page.get_by_role("status")).to_have_text("Draft saved.")


def submit(page):
    expect_saved(page)  # so that every warning has been shown
    press(page, "Control+Enter")


def drafted():
    return [latest for latest, *_ in shown(Assignment.objects.get(state="leased"))]


def submitted():
    return [segment.text for segment in versions.current_segments(Translation.objects.latest("pk"))]


def test_enter_moves_on_one_key_copies_and_every_letter_types(page):
    page.keyboard.type("sfgb yn 1")
    press(page, "Enter", "F2", "Enter", *"ok", "Shift+Enter")
    expect(box(page, 1)).to_be_focused()
    assert page.locator(".english mark").all_text_contents() == ["👨‍👩‍👧", "5"]
    press(page, "F1")
    expect(page.get_by_role("heading", name="Examples")).to_be_visible()
    expect(box(page, 1)).to_be_focused()
    assert_accessible(page)
    submit(page)
    expect_answered(page, 1)
    assert submitted() == ["sfgb yn 1", "Thank you", "ok"]


def test_enter_that_confirms_an_input_method_neither_moves_nor_submits(page):
    for modifiers in ({}, {"ctrlKey": True}):
        box(page, 0).dispatch_event("keydown", {"key": "Enter", "isComposing": True, **modifiers})
    expect(box(page, 0)).to_be_focused()
    expect(page.get_by_role("status")).to_be_empty()


def test_checks_appear_while_typing_and_only_some_block(page):
    page.keyboard.insert_text("पाँच baje aa rahe ho?")
    for check in ("devanagari", "lost-emoji", "lost-number"):
        expect(page.locator(f"[data-check={check}]")).to_be_visible()
    expect(page.locator("[data-check=empty]")).to_have_count(0)
    press(page, "Control+Enter")
    expect(page.get_by_role("status")).to_have_text("3 boxes need mending first.")
    assert_accessible(page)
    box(opened(page), 0).fill("")
    type_turns(page, "paanch baje aa rahe ho?", "Shukriya", "Guest aa raha hai.")
    expect_saved(page)
    page.get_by_role("button", name="Submit").click()
    expect_answered(page, 1)


def test_a_warning_that_appears_only_on_submitting_stops_it_once(sign_in, new_page, member):
    page = new_page()
    page.clock.install(time="2030-01-01T00:00")
    page.clock.pause_at("2030-01-01T01:00")  # so that nothing is saved before the submit
    opened(sign_in(member, page))
    type_turns(page, "Aaoge?", "Shukriya", "Guest aa raha hai.")
    press(page, "Enter")
    expect(page.get_by_role("status")).to_contain_text("new reminder")
    expect(page.locator("[data-check=lost-number]")).to_be_visible()
    page.get_by_role("button", name="Submit").click()
    expect_answered(page, 1)


def test_a_chat_submitted_offline_is_sent_when_the_page_is_next_opened(page):
    context, url = page.context, page.url
    context.set_offline(True)
    type_turns(page, "Aaoge?", "Shukriya", "Guest aa raha hai.")
    press(page, "Enter")
    expect(page.get_by_role("button", name="Submit")).to_be_focused()
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    page.close()
    context.set_offline(False)
    again = context.new_page()
    again.goto(url)
    expect_answered(again, 1)
    assert submitted() == ["Aaoge?", "Shukriya", "Guest aa raha hai."]


def test_a_copied_turn_survives_a_reload_with_nothing_typed_and_nothing_yet_sent(page):
    page.route(DRAFT, lambda route: route.abort())
    press(page, "Enter", "F2")
    page.goto("about:blank")
    page.unroute(DRAFT)
    page.go_back()
    expect(box(page, 1)).to_have_value("Thank you")
    assert drafted()[1] == "Thank you"


def test_a_slow_reply_never_overwrites_what_was_typed_since(page):
    held = []
    page.route(DRAFT, lambda route: held.append(route), times=1)
    with page.expect_request(DRAFT):
        page.keyboard.type("kal milte")
    page.keyboard.type(" hain")
    expect(page.get_by_role("status")).to_have_text("Saving…")
    held[0].continue_()
    expect_saved(page)
    assert box(page, 0).input_value() == drafted()[0] == "kal milte hain"


def test_two_tabs_that_write_the_same_turn_keep_both_texts(page):
    second = page.context.new_page()
    second.goto(page.url)
    held = []
    second.route(DRAFT, lambda route: held.append(route), times=1)
    with second.expect_request(DRAFT):
        opened(second).keyboard.insert_text("kal aana")
    box(page, 0).fill("kal milte")
    expect_saved(page)
    held[0].continue_()
    expect(second.locator(".conflicts q")).to_have_text("kal milte")
    expect(box(second, 0)).to_have_value("kal aana")
    second.get_by_role("button", name="Use that").click()
    expect_saved(second)
    expect(second.locator(".conflicts q")).to_have_count(0)
    assert drafted()[0] == "kal milte"


def test_31_turns_survive_a_lost_connection_and_an_expired_login(sign_in, sqlite):
    long = campaign_of_chats(["\n".join(f"A: Line {n}" for n in range(31))], slug="long")
    [member] = team(long, 1)
    page, texts = opened(sign_in(member)), [f"Baat {n}" for n in range(32)]
    page.context.set_offline(True)
    type_turns(page, *texts[:15])
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    page.context.clear_cookies()
    page.context.set_offline(False)
    type_turns(page, *texts[15:])
    press(page, "Control+Enter")
    expect(page.get_by_text("no longer signed in")).to_be_visible()
    sign_in(member, page.context.new_page())
    expect_answered(page, 1)
    assert submitted() == texts


def test_a_suggestion_is_one_key_away_and_its_use_is_recorded(sign_in, campaign, member):
    translate(claim(*team(campaign, 1)), ["5 baje?", "Shukriya"])
    page = opened(sign_in(member))
    expect(page.get_by_role("button", name="Shukriya")).to_be_visible()
    type_turns(page, "Aaoge?")
    press(page, "F4", *" ji", "Enter", *"ok")
    submit(page)
    expect_answered(page, 1)
    own = versions.current_segments(Translation.objects.get(assignment__member=member))
    assert [(s.text, s.suggestion) for s in own[:2]] == [
        ("Aaoge?", ""),
        ("Shukriya ji", "Shukriya"),
    ]


def test_the_last_chat_can_be_corrected(page):
    type_turns(page, "Aaoge?", "Shukriya", "ok")
    submit(page)
    page.get_by_role("button", name="Correct last").click()
    expect(box(page, 1)).to_have_value("Shukriya")
    box(opened(page), 1).fill("abandoned")
    page.get_by_role("button", name="Leave it as it was").click()
    page.get_by_role("button", name="Correct last").click()
    expect(box(page, 1)).to_have_value("Shukriya")
    box(opened(page), 1).fill("Thanks yaar")
    submit(page)
    expect(page.get_by_text("correcting your last")).to_be_hidden()
    assert submitted() == ["Aaoge?", "Thanks yaar", "ok"]


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
def test_a_chat_can_be_translated_on_a_phone(sign_in, member, color_scheme):
    page = opened(sign_in(member, color_scheme=color_scheme, **PHONE))
    for button in page.get_by_role("button", name="Use English").all():
        button.tap()
    expect_saved(page)
    assert_accessible(page)
    page.get_by_role("button", name="Submit").tap()
    expect_answered(page, 1)
    assert submitted()[1] == "Thank you"
