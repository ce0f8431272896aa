"""A grid of answers, where two things go wrong at once."""

import json

import pytest
from playwright.sync_api import expect

from annotation.accounts import members
from annotation.models import Assignment, Campaign, Flag, Revision
from annotation.setup import campaigns
from tests.browser.pages import (
    ALL_YES,
    ONE_NO,
    assert_accessible,
    click,
    expect_answered,
    expect_status,
    fill_storage,
    press,
    ready,
    reveal,
    shown_answers,
)
from tests.support import drafts, gold
from tests.support.study import answer, answers, claim, corpus_of, pass_minutes, record, team

TEXTS = [f"The bridge will close for {n} years." for n in range(7)]


@pytest.fixture
def campaign(sqlite):
    corpus = corpus_of([record(n, "The council will close the bridge.", TEXTS) for n in range(3)])
    return campaigns.create("pilot", kind="admissibility", corpus=corpus, overlap=1)


@pytest.fixture
def member(campaign):
    return members.add(campaign, "annotator")


@pytest.fixture
def page(sign_in, member):
    page = sign_in(member)
    reveal(page)
    return page


@pytest.fixture
def correcting(page):
    press(page, *"aaaaaaa", "Enter")
    expect_answered(page, 1)
    press(page, "b")
    expect(page.get_by_text("correcting your last answer")).to_be_visible()
    ready(page)
    return page


def stored():
    """The first task's submitted answers, in the notation of `shown_answers`."""
    first = Assignment.objects.earliest("pk")
    marks = "".join("ny"[one.value] for one in drafts.fields_of(first).stored(first))
    return " ".join(marks[at : at + 3] for at in range(0, len(marks), 3))


def look_away(page):
    page.evaluate("dispatchEvent(new Event('blur'))")
    expect_status(page, "Draft saved.")


def expect_count(page, count):
    expect(page.locator(".answer :checked")).to_have_count(count)


def test_a_clean_set_costs_one_request_to_reveal_and_one_to_submit_and_get_the_next(
    sign_in, new_page, member
):
    page, sent = new_page(), []
    page.clock.install(time="2030-01-01T00:00")
    page.clock.pause_at("2030-01-01T01:00")
    expect(sign_in(member, page).locator("#reveal")).to_be_focused()
    page.on("request", lambda request: sent.append(request.url.split("/")[-2]))
    reveal(page)
    for key, seconds in zip([*"aaaaaaa", "Enter"], [6, 1, 1, 4, 1, 1, 1, 1], strict=True):
        page.clock.run_for(1000 * seconds)
        press(page, key)
    expect_answered(page, 1)
    assert sent == ["reveal", "submit"]


def test_a_half_answered_set_goes_on_on_another_device(page, on_phone, member):
    press(page, *"nyyaa")
    look_away(page)
    phone = on_phone(member)
    ready(phone)
    assert shown_answers(phone).startswith("nyy yyy yyy --- ")
    for button in phone.get_by_role("button", name="All yes").all()[3:]:
        button.tap()
    phone.get_by_role("button", name="Submit").tap()
    expect_answered(phone, 1)
    assert stored() == ONE_NO
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect_status(page, "You finished that task in another tab or device.")
    page.reload()
    expect(page.locator("#reveal")).to_be_focused()
    expect(page.get_by_text("went to others")).to_be_hidden()


def test_every_long_pause_saves_the_draft(sign_in, new_page, member):
    page = new_page()
    page.clock.install()
    reveal(sign_in(member, page))
    for rows in (1, 2):
        press(page, "a")
        page.clock.run_for(10_000)
        expect_status(page, "Draft saved.")
        assert drafts.shown(Assignment.objects.get()).count([True]) == 3 * rows


def test_a_reload_stays_with_the_task_in_hand_after_a_correction_was_put_off(correcting):
    page = correcting
    press(page, "n", "Escape")
    reveal(page)
    press(page, "y")
    page.reload()
    expect(page.get_by_text("changes to an earlier answer")).to_be_visible()
    assert shown_answers(page).startswith("y-- ---")


def test_closing_a_stale_tab_takes_no_answers_from_another(page, second_tab):
    press(page, "a")
    other = second_tab(page)
    expect_count(other, 3)
    page.context.set_offline(True)
    press(page, *"aaaaaa")
    page.context.set_offline(False)
    other.close(run_before_unload=True)
    page.reload()
    ready(page)
    assert shown_answers(page) == ALL_YES


def test_a_submit_stops_at_an_answer_that_another_device_changed(page, sign_in, member):
    other = sign_in(member)
    ready(other)
    press(other, "n")
    look_away(other)
    press(page, *"aaaaaaa", "Enter")
    expect_status(page, "there are two versions")
    expect(page.locator(".conflicts li")).to_contain_text("In another tab or device: No")
    assert_accessible(page)
    assert not Revision.objects.exists()
    click(page, "Use that")
    click(page, "Submit")
    expect_answered(page, 1)
    assert stored() == ONE_NO


def test_a_reload_keeps_both_sides_of_a_conflict(page):
    answer(Assignment.objects.get())
    press(page, *"nyyaaaaaa", "Enter")
    expect(page.get_by_text("answered this differently")).to_be_visible()
    press(page, "ArrowDown", "n")
    page.reload()
    expect(page.get_by_text("answered this differently")).to_be_visible()
    ready(page)
    assert (shown_answers(page)[:8], stored()) == ("nyy nyy ", ALL_YES)


def test_a_correction_outlasts_an_expired_login_and_a_reload(correcting, sign_in, member):
    page = correcting
    page.context.clear_cookies()
    press(page, "n")
    page.reload()
    expect(page.get_by_label("Password")).to_be_visible()
    sign_in(member, page)
    expect(page.get_by_text("Your changes are kept, but not submitted yet.")).to_be_visible()
    ready(page)
    press(page, "Enter")
    expect_status(page, "✓ Saved.")
    assert stored() == ONE_NO


def test_escape_keeps_a_correction_and_a_discard_can_be_undone(correcting):
    page = correcting
    press(page, "n", "g", "Escape", "Escape")
    expect(page.get_by_text("changes to an earlier answer")).to_be_visible()
    assert_accessible(page)
    click(page, "Open")
    click(page, "Leave it as it was")
    expect_status(page, "Left as it was.")
    expect(page.get_by_text("changes to an earlier answer")).to_be_hidden()
    click(page, "Undo")
    expect(page.get_by_text("Your changes are kept")).to_be_visible()
    assert (shown_answers(page), stored()) == (ONE_NO, ALL_YES)


def test_a_correction_submitted_offline_is_never_said_to_be_left_as_it_was(correcting):
    page = correcting
    page.context.set_offline(True)
    press(page, "n", "Enter", "Escape")
    click(page, "Leave it as it was")
    expect_status(page, "still on its way")
    page.context.set_offline(False)
    expect_status(page, "✓ Saved.")
    assert stored() == ONE_NO


def test_an_answer_changed_while_its_submit_waits_becomes_a_correction(page):
    page.context.set_offline(True)
    press(page, *"aaaaaaa", "Enter")
    page.locator(".answer").first.get_by_label("No").click()
    page.context.set_offline(False)
    expect_status(page, "Your later changes are not submitted yet.")
    assert (shown_answers(page), stored()) == (ONE_NO, ALL_YES)


def test_with_full_storage_the_page_says_so_and_still_submits(page):
    fill_storage(page)
    page.context.set_offline(True)
    press(page, *"nyyaaaaaa", "Enter")
    expect(page.locator("#offline")).to_contain_text("keep this tab open", use_inner_text=True)
    expect(page.locator("#offline")).not_to_contain_text("are kept", use_inner_text=True)
    page.context.set_offline(False)
    expect_answered(page, 1)
    assert stored() == ONE_NO


def test_work_on_a_task_that_went_to_others_can_be_opened_or_dismissed(page, campaign):
    press(page, "n")
    pass_minutes(11)
    answer(claim(*team(campaign, 1)))
    page.reload()
    click(page, "Open")
    expect_count(page, 1)
    press(page, "Escape")
    with page.expect_response("**/discard/"):
        click(page, "Discard it")
    page.reload()
    expect(page.locator("#reveal")).to_be_focused()
    expect(page.get_by_text("others")).to_be_hidden()


def test_on_a_phone_the_status_is_on_the_screen(on_phone, member, campaign):
    phone = on_phone(member)
    phone.get_by_role("button", name="Show the source").tap()
    for button in phone.locator(".revealed .all-yes").first, *phone.locator(".all-yes").all():
        button.tap()
    Assignment.objects.update(lease_ends_at="2020-01-01T00:00Z")
    answer(claim(*team(campaign, 1)))
    phone.set_viewport_size({"width": 360, "height": 480})
    phone.get_by_role("button", name="Submit").tap()
    expect_answered(phone, 1)
    expect_status(phone, "Saved, but not counted")
    expect(phone.get_by_role("status")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("letters", ["нтф", "बलो"], ids=["Russian", "Hindi"])
def test_letter_keys_work_by_their_place_under_other_layouts(page, letters):
    keyboard = page.context.new_cdp_session(page)
    for key, code in zip(letters, ["KeyY", "KeyN", "KeyA"], strict=True):
        keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code})
    assert shown_answers(page).startswith("yny --- ")


@pytest.mark.parametrize("key", ["ArrowDown", "PageDown", "End"])
def test_the_guidelines_scroll_by_keyboard_once_opened(page, key):
    press(page, "g")
    page.locator("#guidelines").hover()  # which waits until it is drawn
    press(page, key)
    page.wait_for_function("() => document.getElementById('guidelines').scrollTop > 0")
    press(page, "n")
    assert shown_answers(page).startswith("n-- ")


def test_a_quiz_task_that_was_answered_on_another_device_is_left(campaign, member, sign_in):
    for document in ("0", "1"):
        gold.make_gold(campaign, document, "quiz")
    page = sign_in(member)
    reveal(page)
    answer(Assignment.objects.get())
    press(page, *"nyyaaaaaa", "Enter")
    expect(page.locator("#quiz")).to_contain_text("2 of 2")
    expect_status(page, "You finished that task in another tab or device.")


def test_a_tab_that_sends_a_closed_tabs_submit_does_not_call_its_own_answers_saved(
    page, second_tab
):
    other = second_tab(page)
    ready(other)
    page.context.set_offline(True)
    press(page, *"aaaaaaa", "Enter")
    page.close()
    press(other, "n")
    other.context.set_offline(False)
    expect(other.get_by_text("answered this differently")).to_be_visible()
    expect(other.get_by_role("status")).not_to_contain_text("✓")
    assert (shown_answers(other), stored()) == (ONE_NO, ALL_YES)


def test_a_consent_text_added_midway_is_linked_and_nothing_is_lost(page):
    Campaign.objects.update(consent_text="We publish your answers under a pseudonym.")
    press(page, *"nyyaaaaaa", "Enter")
    with page.context.expect_page() as consent:
        page.get_by_role("link", name="Read the consent page").click()
    click(consent.value, "I agree")
    expect(page.locator("#reveal")).to_be_visible()
    assert stored() == ONE_NO


def test_what_a_page_of_the_first_release_left_in_the_browser_is_taken_up(page, member):
    first = Assignment.objects.get()
    url = page.url
    page.goto(url.split("/campaigns/")[0] + "/account/")
    answer(first)
    second = claim(member)
    Assignment.objects.update(aliases=None)  # as that release gave them out
    begun = answers(second.shown_order[:1], content=False, grammatical=None)
    left = {
        f"outbox:{first.pk}": {**answers(first.shown_order, truthful=False), "revision": 2},
        f"draft:{second.pk}:0": {"given": begun, "timing": {}, "begun": True},
        f"flag:{second.pk}:1700000000000": {"reason": "odd"},
    }
    for key, value in left.items():
        item = [f"panch:{member.pseudonym}:{key}", json.dumps(value)]
        page.evaluate("(item) => localStorage.setItem(...item)", item)
    page.goto(url)
    ready(page)
    assert (stored()[:4], shown_answers(page)[:8]) == ("yny ", "ny- --- ")
    assert (Flag.objects.get().reason, page.evaluate("localStorage.length")) == ("odd", 0)
