"""Each type of question on the annotator's page, by keyboard, mouse and touch."""

import pytest
from playwright.sync_api import expect

from annotation.models import Assignment
from annotation.questions.types import Choice, Comment, Scale, Several, Spans
from generation.models import Candidate
from tests.browser.pages import PHONE, assert_accessible, click, expect_status, press
from tests.browser.questionnaire import cell, member_for, ready, submitted, word
from tests.support.questions import EVERY_TYPE, answer, span

pytestmark = pytest.mark.usefixtures("sqlite")

RIGHT, EXTEND = "ArrowRight", "Shift+ArrowRight"
ERRORS = Spans("errors", "Errors", "Mark what is wrong.", labels=("invented", "distorted"))
MANY = tuple(f"option {number}" for number in range(1, 31))
WIDE = (
    Scale("ten", "Ten", "From 0 to 10?", lowest=0, highest=10),
    Scale("signed", "Signed", "From -2 to 2?", lowest=-2, highest=2),
    Scale("hundred", "Hundred", "From 0 to 100?", lowest=0, highest=100),
    Choice("one", "One", "Which?", options=MANY),
    Several("some", "Some", "Which ones?", options=MANY),
)


def test_every_type_is_answered_by_keyboard_alone(sign_in):
    page = ready(sign_in(member_for(EVERY_TYPE, "The guest is coming at 5.", "The guest is gone.")))
    press(page, "n", "7", "2", "2", "1", "Space", RIGHT, RIGHT, EXTEND, "2")
    assert_accessible(page)
    press(
        page, "Space", *"bfsgh 1", "Shift+Enter", "y", "Enter"
    )  # none of these is a shortcut here
    press(page, "y", "5", "1", "Space")
    expect_status(page, "This needs an answer. Press n for “None of these”.")
    press(page, "n", "Enter")
    expect_status(page, "One answer is missing.")
    press(page, "n", "Control+Enter")
    first = answer(faithful=False, brevity=7, tone="promotional", covers=["who", "when"])
    first |= {"errors": [span(4, 12, "distorted")], "why": "bfsgh 1\ny"}
    assert submitted(page) == [first, answer(covers=[])]


def test_every_type_is_answered_by_touch_with_submit_always_in_view(sign_in):
    member = member_for((*EVERY_TYPE, WIDE[2]), "The guest is coming at 5.")
    page = ready(sign_in(member, color_scheme="dark", **PHONE))
    expect(page.locator("#submit")).to_be_in_viewport(ratio=1)
    for name in ("Yes", "5", "neutral", "None of these", "who"):
        page.locator(".answer label", has_text=name).tap()
    word(page, "coming").tap()
    word(page, "guest").tap()
    page.get_by_role("button", name="invented").tap()
    page.get_by_role("textbox").fill("Too short.")
    page.get_by_role("slider").tap()
    page.get_by_role("button", name="One more").tap()
    assert_accessible(page)
    page.locator("#submit").tap()
    assert submitted(page) == [answer(errors=[span(4, 19)], why="Too short.", hundred=51)]


def test_long_scales_and_lists_take_keys_of_several_characters(sign_in):
    page = ready(sign_in(member_for(WIDE, "One.", "Two.")))
    press(page, *"10", *"-2", *"100", *"30", *"01", *"12", *"29", *"12", "Space")
    press(page, *"153")
    expect_status(page, "There is no 13. Space keeps 1")
    press(page, "Space", "0", "7", "Space", *"07", "n")
    assert_accessible(page)
    press(page, "Enter")
    assert [list(row.values()) for row in submitted(page)] == [
        [10, -2, 100, "option 30", ["option 1", "option 29"]],
        [1, 0, 7, "option 7", []],
    ]


def test_offsets_are_code_points_and_no_cluster_is_split(sign_in):
    family, school = "👨‍👩‍👧", "विद्यालय"
    page = ready(sign_in(member_for([ERRORS], "x")))
    # Imports turn CRLF into LF, but what is stored counts, however it came.
    Candidate.objects.update(text=f"😀 {family} 🇮🇳\r\n{school} क्षमा. Next one")
    page.reload()
    press(ready(page), RIGHT, RIGHT, "1", RIGHT, RIGHT, EXTEND, "2", ".", "1", "Enter")
    assert submitted(page) == [{"errors": [span(2, 7), span(12, 26, "distorted"), span(28, 32)]}]


def test_spans_overlap_and_are_relabelled_and_removed_by_mouse_and_by_key(sign_in):
    page = ready(sign_in(member_for([ERRORS], "The guest is coming at five.")))
    word(page, "guest").drag_to(word(page, "coming"))
    click(page, "invented")
    word(page, "coming").click()
    word(page, "five").click()
    press(page, "2")
    word(page, "The").click()
    press(page, "1", "n")
    expect_status(page, "Remove the marked spans before answering “No errors”.")
    click(page, "Relabel “guest is coming”")
    press(page, "2")
    click(page, "Remove “The”")
    expect(word(page, "five")).to_have_attribute("data-labels", "distorted")
    press(page, "m", "1", "Enter")
    assert submitted(page) == [{"errors": [span(4, 19), span(13, 27, "distorted")]}]

    press(page, "b")
    press(ready(page), "Backspace", "Backspace", "Enter")
    expect_status(page, "One answer is missing.")  # and not "No errors"


def test_a_required_comment_is_asked_for_and_a_pasted_nul_does_not_stop_it(sign_in):
    page = ready(sign_in(member_for([Comment("why", "Why", "Why?")], "One.")))
    press(page, "Space", "Enter")
    expect_status(page, "This needs an answer.")
    page.get_by_role("textbox").evaluate(
        r"(box) => { box.value = 'a\0b\ud83d'; box.dispatchEvent(new Event('input')) }"
    )
    expect_status(page, "Draft saved.")
    press(page, "Enter", "Backspace")  # goes back to the comment, and leaves it whole
    expect(page.get_by_role("textbox")).to_be_focused()
    press(page, "Escape", "Enter")
    assert submitted(page) == [{"why": "ab\ufffd"}]


def test_a_hidden_source_is_sent_only_when_it_is_asked_for(sign_in):
    page = sign_in(member_for(EVERY_TYPE[:1], "One.", hides_source=True))
    expect(page.get_by_role("button", name="Show the chat")).to_be_focused()
    expect(cell(page, "faithful")).to_be_hidden()
    assert_accessible(page)
    press(page, "y")
    expect_status(page, "Show the source first.")
    assert Assignment.objects.get().revealed_at is None
    press(page, "Space", "n")
    expect(page.locator("#source")).to_be_visible()
    press(page, "Enter")
    assert submitted(page) == [{"faithful": False}]


def test_a_lead_tries_every_type_behind_a_hidden_source_and_nothing_is_stored(sign_in, address):
    lead = member_for(EVERY_TYPE, "The guest is coming.", hides_source=True, role="lead")
    page = sign_in(lead)
    page.goto(f"{address}/campaigns/pilot/try/")
    expect(page.locator("#reveal")).to_be_focused()
    press(page, "Space")
    press(ready(page), "y", "5", "1", "1", "Space", RIGHT, "1", "Space", *"Hm", "Enter", "Enter")
    expect(page.get_by_text("That was the last task")).to_be_visible()
    press(page, "b")
    expect(page.get_by_role("textbox")).to_have_value("Hm")
    expect(page.locator(".span-list")).to_contain_text("invented “The”")
    assert not Assignment.objects.exists()


def test_the_page_takes_under_100_kb_before_its_text_with_long_lists_too(
    sign_in, new_page, address
):
    signed_in = ready(sign_in(member_for((*EVERY_TYPE, *WIDE), "One.")))
    page, requests = new_page(storage_state=signed_in.context.storage_state()), []
    page.on("requestfinished", lambda request: requests.append(request))
    page.goto(f"{address}/campaigns/pilot/annotate/")
    ready(page)
    sizes = [request.sizes() for request in requests if "/api/" not in request.url]
    assert sum(one["responseBodySize"] + one["responseHeadersSize"] for one in sizes) < 100_000
