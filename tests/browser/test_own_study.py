"""From a file of articles, through the question editor, to a verified release.

The text is model-written.
"""

import json

import pandas as pd
from playwright.sync_api import expect

from annotation.accounts import credentials, members
from annotation.models import Campaign, Person
from tests.browser.pages import PHONE, assert_accessible, click, expect_answered, press
from tests.browser.questionnaire import ready
from tests.browser.test_question_editor import card, preview, save_as
from tests.support.translation import work

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
SYSTEMS = {"plain": "The ferry resumed on {}.", "wild": "🎉 Free ferry resumed on {}."}
RIGHT = "ArrowRight"


def articles(path):
    rows = [
        {
            "article_id": day,
            "article": f"The ferry resumed on {day}.\r\n\r\nPolice said: the pier is safe again.",
            "model": system,
            "generated_summary": summary.format(day),
        }
        for day in DAYS
        for system, summary in SYSTEMS.items()
    ]
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def follow(page, link):
    page.get_by_role("link", name=link, exact=True).first.click()


def ask_own_questions(page):
    follow(page, "Questions")
    for label in ("Coherence", "Consistency", "Fluency", "Relevance"):
        click(page, f"Remove: {label}")
    page.get_by_label("Type of the new question").select_option("yes-no")
    click(page, "Add a question")
    page.keyboard.type("Is all of it true?")
    press(page, "Tab")
    page.keyboard.type("Faithful")
    page.get_by_text("Start from a preset or a file").click()
    page.locator("#preset").select_option(label="Error spans")
    click(page, "Add it to these")
    card(page, "Errors").get_by_label("Labels").fill("made up\ntwisted")
    expect(preview(page).locator("#task")).to_contain_text("made up")
    assert [one.field for one in save_as(page, 2)] == ["faithful", "errors", "remark"]


def answer_all(page):
    for done in range(1, len(DAYS) + 1):
        expect(ready(page).locator("#source")).to_contain_text("Police said: the pier")
        for summary in page.locator(".candidate-text").all_text_contents():
            keys = ["n", RIGHT, RIGHT, "1", "Space"] if "Free" in summary else ["y", "n"]
            press(page, *keys)
            expect(page.locator("textarea:focus")).to_be_visible()
            press(page, "Enter")
        press(page, "Control+Enter")
        expect_answered(page, done)


def test_articles_in_and_a_verified_release_out(address, new_page, sign_in, command, tmp_path):
    person, lead = Person.objects.create(username="lead", may_create_campaigns=True), new_page()
    lead.goto(address + credentials.new_sign_in_path(person))
    lead.goto(f"{address}/new-campaign/")
    lead.locator("#file").set_input_files(articles(tmp_path / "ferry.jsonl"))
    click(lead, "Upload and preview")
    lead.get_by_label("Rating").check()
    lead.get_by_label("Annotators per task").fill("2")
    click(lead, "Create the campaign")
    ask_own_questions(lead)
    follow(lead, "Overview")
    click(lead, "Launch")
    expect(lead.get_by_role("button", name="Pause")).to_be_visible()

    campaign = Campaign.objects.get(slug="ferry")
    for name in ("first", "second"):
        answer_all(page := sign_in(members.add(campaign, name)))
        assert "chat" not in page.locator("body").text_content().lower()

    follow(lead, "Comparison")
    expect(lead.locator(".finding")).to_contain_text("plain is better than wild")
    follow(lead, "Spans")
    expect(lead.locator(".finding")).to_contain_text("from 0.0% for plain to 100.0% for wild")
    expect(lead.locator("mark.by-most")).to_have_text(["Free"] * len(DAYS))
    lead.set_viewport_size(PHONE["viewport"])
    assert_accessible(lead)

    follow(lead, "Releases")
    lead.get_by_label("Name").fill("v1")
    click(lead, "Make the release")
    expect(lead.get_by_text("It waits for a worker.")).to_be_visible()
    work()
    with lead.expect_download() as download:
        lead.get_by_role("link", name="Download").click()
    download.value.save_as(tmp_path / "release.zip")
    assert "holds" in command("verify", "release.zip").out
    command("export", "ferry", "--table", "spans", "--out", "spans.parquet")
    spans = pd.read_parquet(tmp_path / "spans.parquet")[["system", "start", "end", "label", "text"]]
    assert spans.to_numpy().tolist() == [["wild", 2, 6, "made up", "Free"]] * 2 * len(DAYS)
