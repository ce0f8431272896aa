"""The source, and the highlighting of a summary's words in it. The text is model-written."""

import pytest
from playwright.sync_api import expect

from annotation.quality.pace import paces
from tests.browser.pages import PHONE, assert_accessible, press
from tests.browser.questionnaire import member_for, ready, submitted
from tests.support import rating, study
from tests.support.questions import EVERY_TYPE

pytestmark = pytest.mark.usefixtures("sqlite")

FILLER = "It was a quiet day in the town, and nothing of note took place there.\n\n" * 3500
STORY = f"{FILLER}The ferry resumed on Monday.\n\n{FILLER}Police closed the pier."
MATCHES = """async ([source, summary]) => {
    const { SourceIndex } = await import("/static/js/questionnaire/overlap.js");
    const matches = new SourceIndex([source]).matches(summary);
    return matches.map(({ start, end }) => source.slice(start, end));
}"""


def highlighted(page, name):
    return page.evaluate("(name) => [...CSS.highlights.get(name)].map(String)", name)


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
def test_the_longest_source_scrolls_to_each_match_with_submit_in_view(sign_in, device):
    corpus = study.corpus_of([study.record(0, STORY)])
    summary = "The ferry resumed, say police."
    page = ready(sign_in(member_for(EVERY_TYPE, summary, corpus=corpus), **device))
    expect(page.get_by_role("region", name="Article").locator("p")).to_have_count(7002)
    paragraphs = page.locator("#paragraphs p")
    page.locator("#highlight").tap() if device else press(page, "h")
    assert (highlighted(page, "run"), highlighted(page, "word")) == (
        ["The ferry resumed"],
        ["Police"],
    )
    expect(paragraphs.nth(3500)).to_be_in_viewport()
    page.locator("#next-match").tap() if device else press(page, "j")
    expect(page.locator("#match-count")).to_have_text("2 of 2")
    expect(paragraphs.last).to_be_in_viewport()
    expect(page.locator("#submit")).to_be_in_viewport(ratio=1)


def test_reading_a_long_source_renews_the_lease_and_is_timed_without_a_long_pause(
    sign_in, new_page
):
    corpus = study.corpus_of([study.record(0, STORY[:20_000])])
    member, page = member_for(EVERY_TYPE[:1], "One.", corpus=corpus, lease_minutes=20), new_page()
    page.clock.install()
    ready(sign_in(member, page))
    for _ in range(3):
        page.clock.fast_forward("15:00")
        with page.expect_response("**/renew/"):
            page.locator("#source").evaluate("(pane) => pane.scrollBy(0, 500)")
    page.clock.fast_forward("08:00:00")
    press(page, "y", "Enter")
    submitted(page)
    [pace] = paces(member.campaign).values()
    assert pace.total_seconds / 60 == pytest.approx(3 * 15 + 20, abs=1)


def test_the_highlight_follows_the_cursor_through_a_chats_summaries(sign_in):
    corpus = rating.corpus_of(dialogue="Asha: The train is late\nBela: Take a taxi")
    page = ready(sign_in(member_for(EVERY_TYPE[:1], "No train.", "By taxi.", corpus=corpus)))
    press(page, "h")
    for text in page.locator(".candidate-text").all_text_contents():
        assert highlighted(page, "match") == [text[3:-1]]
        press(page, "y")
    assert_accessible(page)
    press(page, "h")
    assert highlighted(page, "match") == highlighted(page, "word") == []


def test_runs_and_telling_words_match_in_any_script_and_stray_function_words_do_not(sign_in):
    page = sign_in(member_for(EVERY_TYPE[:1], "One."))
    cases = [
        (
            "The cat sat on the mat, and the dog left.",
            "On the mat was a bird and fish",
            "on the mat",
        ),
        ("Om’s CAFÉ is shut", "the cafe\u0301", "CAFÉ"),
        ("😀 राम ने विद्यालय में पानी पिया है", "सीता विद्यालय में है", "विद्यालय में"),
        ("昨天北京下了大雨，交通中断。", "北京的天气", "北京"),
        ("Поезд опоздал на час", "Автобус опоздал на день", "опоздал на"),
    ]
    for source, summary, expected in cases:
        assert page.evaluate(MATCHES, [source, summary]) == [expected]
