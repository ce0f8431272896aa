"""Choosing between two summaries, and a lead's way from a file of preferences to who won."""

import json

import pytest
from playwright.sync_api import expect

from annotation.accounts import members
from annotation.kinds.preference.questions import OVERALL
from annotation.models import Assignment
from annotation.questions.types import Comment, Preference
from tests.browser.pages import PHONE, assert_accessible, click, expect_answered, press
from tests.support.people import lead_of
from tests.support.preference import ARTICLE, TEXTS, campaign_of, rows
from tests.support.uploads import creator, draft

QUESTIONS = (
    OVERALL,
    Preference("short", "Short", "Which wastes fewer words?"),
    Comment("why", "Why", "Why?", required=False),
)


def ready(page):
    expect(page.locator("#task:not([inert]) .answer.current:focus")).to_be_visible()
    return page


def summaries(page):
    return page.locator("#sides .candidate-text").all_text_contents()


def chosen(page):
    return page.locator(".answer :checked + span bdi").all_text_contents()


def winners(campaign, key="overall"):
    return [row.get(f"text_{row[key]}", "tie") for row in rows(campaign, "votes")]


def test_keys_choose_a_side_a_draft_survives_a_reload_and_an_answer_is_corrected(sqlite, sign_in):
    campaign = campaign_of(overlap=1, questions=QUESTIONS)
    page = ready(sign_in(members.add(campaign, "asha")))
    left, right = summaries(page)
    boxes = [side.bounding_box() for side in page.locator("#sides section").all()]
    assert (boxes[0]["y"], boxes[0]["x"] < boxes[1]["x"]) == (boxes[1]["y"], True)
    assert_accessible(page)
    press(page, "2", "Enter")
    expect(page.get_by_text("One answer is missing.")).to_be_visible()
    page.reload()
    assert (summaries(ready(page)), chosen(page)) == ([left, right], ["Summary 2"])
    press(page, "t")
    page.keyboard.type("It is true.")
    press(page, "Control+Enter")
    expect_answered(page, 1)
    assert (winners(campaign), winners(campaign, "short")) == ([right], ["tie"])

    ready(page).keyboard.press("b")
    expect(page.locator("#correcting")).to_be_visible()
    assert (summaries(ready(page)), chosen(page)) == ([left, right], ["Summary 2", "Tie"])
    press(page, "1", "Control+Enter")
    expect(page.locator("#correcting")).to_be_hidden()
    assert (winners(campaign), rows(campaign, "votes")[0]["why"]) == ([left], "It is true.")


def test_a_choice_is_undone_and_one_made_offline_counts_for_the_same_summary(sqlite, sign_in):
    campaign = campaign_of(overlap=1)
    page = ready(sign_in(members.add(campaign, "asha")))
    press(page, "1", "Backspace")
    assert chosen(page) == []
    page.context.set_offline(True)
    right = summaries(page)[1]
    press(page, "2", "Enter")
    page.context.set_offline(False)
    expect_answered(page, 1)
    assert winners(campaign) == [right]


def test_the_source_shows_the_matches_of_either_summary(sqlite, sign_in):
    campaign = campaign_of(texts={"one": "Repairs took", "two": "Tickets cost"})
    page = ready(sign_in(members.add(campaign, "asha")))
    for key, text in zip("hx", summaries(page), strict=True):
        press(page, key)
        expect(page.locator("#match-text")).to_have_text(text)
    assert_accessible(page)


def test_it_works_by_touch_with_a_hidden_source_and_text_stays_text(sqlite, sign_in):
    markup = "<img src=x onerror=alert(1)>"
    campaign = campaign_of(texts={"one": markup, "two": TEXTS["good"]}, hides_source=True)
    page = sign_in(members.add(campaign, "asha"), **PHONE)
    expect(page.get_by_text(markup)).to_be_visible()
    expect(page.get_by_role("radio")).to_have_count(0)
    assert "Tickets" not in page.content()
    assert_accessible(page)
    page.get_by_role("button", name="Show the article").tap()
    page.get_by_role("radio", name=f"Summary {summaries(page).index(markup) + 1}").tap()
    assert_accessible(page)
    page.get_by_role("button", name="Submit").tap()
    expect_answered(page, 1)
    assert winners(campaign) == [markup]


def test_a_lead_tries_the_task_and_nothing_is_stored(sqlite, sign_in, address):
    page = sign_in(lead_of(campaign_of()))
    page.goto(f"{address}/campaigns/pilot/try/")
    press(ready(page), "t", "Enter")
    expect_answered(page, 1)
    ready(page).keyboard.press("b")
    expect(page.locator("#correcting")).to_be_visible()
    assert (chosen(page), Assignment.objects.count()) == (["Tie"], 0)


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["laptop", "phone"])
def test_a_file_of_preferences_becomes_a_page_that_says_who_won(
    sqlite, sign_in, address, tmp_path, screen
):
    votes = [
        {
            **{"article_id": n, "evaluator_id": rater, "article_text": f"{ARTICLE} Story {n}."},
            **{"writer_summary": TEXTS["good"], "model_summary": TEXTS["poor"]},
            "overall_writer_better": (n + rater) % 5 > 0,
        }
        for n in range(20)
        for rater in range(5)
    ]
    (tmp_path / "study.json").write_text(json.dumps(votes))
    page = sign_in(draft(creator()).members.get(), **screen)
    page.goto(f"{address}/new-campaign/")
    page.locator("#file").set_input_files(tmp_path / "study.json")
    click(page, "Upload and preview")
    expect(page.locator(".figures")).to_contain_text("100 preferences")
    click(page, "Create the campaign")
    page.get_by_role("link", name="Results").first.click()
    expect(page.locator(".finding")).to_contain_text("writer won. The votes were 80 for writer, 20")
    expect(page.get_by_role("img", name="Win rate")).to_be_visible()
    assert_accessible(page)
    for route in ("sets", "disputes"):
        page.goto(f"{address}/campaigns/study/{route}/")
        page.locator("tbody a").first.click()
        expect(page.locator(".pair > div")).to_have_count(2)
        assert_accessible(page)
