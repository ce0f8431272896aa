"""Drafts whose values are lists of options or spans, or typed comments."""

import pytest
from playwright.sync_api import expect

from annotation.models import Assignment
from tests.browser.pages import assert_accessible, click, expect_status, press
from tests.browser.questionnaire import cell, member_for, ready, stored, submitted
from tests.support import drafts
from tests.support.questions import EVERY_TYPE, span

ANSWERS = ("2", "1", "Space", "ArrowRight", "1", "Space", *"Mine")
GIVEN = {"covers": ["who", "when"], "errors": [span(0, 3)], "why": "Mine"}


@pytest.fixture
def member(sqlite):
    return member_for(EVERY_TYPE[3:], "The guest is coming.")


@pytest.fixture
def page(sign_in, member):
    return ready(sign_in(member))


def test_offline_work_survives_a_reload_and_is_submitted_later(page):
    page.route("**/draft/", lambda route: route.abort())
    press(page, *ANSWERS)
    expect(page.locator("#offline")).to_be_visible()
    page.unroute("**/draft/")
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value("Mine")
    expect(page.locator(".conflicts li")).to_have_count(0)
    press(page, "Enter")
    assert submitted(page) == [GIVEN]


def test_a_comment_is_saved_while_it_is_being_typed(sign_in, new_page, member):
    page = new_page()
    page.clock.install(time="2030-01-01T00:00")
    page.clock.pause_at("2030-01-01T01:00")
    press(ready(sign_in(member, page)), "n", "n")
    for letter in "abc":
        press(page, letter)
        page.clock.run_for(700)
    expect_status(page, "Draft saved.")
    assert drafts.shown(Assignment.objects.get()) == [[[]], [[]], ["abc"]]


def test_another_devices_answers_are_shown_in_words_and_typing_on_loses_none(page):
    for position, value in enumerate([[], [span(4, 9, "distorted")], "Theirs"]):
        drafts.save(Assignment.objects.get(), position, value, writer="phone")
    press(page, *ANSWERS)
    expect(page.locator(".conflicts q")).to_have_text(
        ["None of these", "distorted: “guest”", "Theirs"]
    )
    assert_accessible(page)
    press(page, "!", "Control+Enter")
    expect_status(page, "there are two versions, here and in 2 more")
    page.get_by_role("button", name="Use that").nth(1).click()
    for _ in range(2):
        page.get_by_role("button", name="Keep this").first.click()
    click(page, "Submit")
    assert submitted(page) == [GIVEN | {"errors": [span(4, 9, "distorted")], "why": "Mine!"}]


def test_equal_lists_from_two_devices_are_no_conflict(page):
    drafts.save(Assignment.objects.get(), 0, ["when", "who"], writer="phone")
    drafts.save(Assignment.objects.get(), 1, [dict(reversed(span(0, 3).items()))], writer="phone")
    press(page, *ANSWERS, "Control+Enter")
    assert submitted(page) == [GIVEN]


def test_a_correction_is_discarded_brought_back_and_submitted(page):
    press(page, *ANSWERS, "Control+Enter")
    submitted(page)
    press(page, "b")
    press(ready(page), "1", "Space", "m", "2", "Space", "!")
    click(page, "Leave it as it was")
    click(page, "Undo")
    expect(page.get_by_role("textbox")).to_have_value("Mine!")
    expect(cell(page, "errors")).to_contain_text("distorted “The”")
    assert stored() == [GIVEN]
    press(ready(page), "Control+Enter")
    expect_status(page, "✓ Saved")
    assert stored() == [{"covers": ["when"], "errors": [span(0, 3, "distorted")], "why": "Mine!"}]
