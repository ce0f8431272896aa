"""A lead builds questions in the browser, and annotators' open pages follow."""

import pytest
from playwright.sync_api import expect

from annotation.accounts import members
from annotation.models import Answer, Campaign
from annotation.questions.definitions import Definitions
from annotation.questions.types import Comment, Preference, Scale, Several
from annotation.setup import campaigns, lifecycle, questions
from tests.browser.pages import PHONE, assert_accessible, click, expect_answered, press
from tests.support import rating
from tests.support.people import lead_of
from tests.support.questions import FILE

GUPSHUP = ["1. Coherence", "2. Consistency", "3. Fluency", "4. Relevance"]


@pytest.fixture
def campaign(sqlite):
    return rating.campaign_of(2)


@pytest.fixture
def editor(sign_in, address):
    def open_editor(campaign, name="lead", **options):
        page = sign_in(lead_of(campaign, name), **options)
        page.goto(f"{address}/campaigns/pilot/questions/")
        expect(preview(page).locator("#task")).to_be_visible()
        return page

    return open_editor


def preview(page):
    return page.locator("#frames iframe:not(.loading)").content_frame


def titles(page):
    return page.locator("#cards [data-part=title]")


def card(page, title):
    found = page.locator(".question", has=page.locator("summary", has_text=title))
    if found.locator("details").get_attribute("open") is None:
        found.locator("summary").click()
    return found


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()


def save_as(page, version):
    save(page)
    expect(page.get_by_text(f"The questions are saved as version {version}.")).to_be_visible()
    return Campaign.objects.get().questions


def tab_and_type(page, *texts):
    for text in texts:
        press(page, "Tab")
        page.keyboard.type(text)


def test_a_lead_builds_questions_by_keyboard_beside_the_real_page(campaign, editor):
    page = editor(campaign)
    for label in ("Coherence", "Consistency", "Relevance"):
        page.get_by_role("button", name=f"Remove: {label}").press("Enter")
    page.get_by_label("Type of the new question").press("S")
    press(page, "Tab", "Enter")
    page.keyboard.type("How brief <b>is</b> it?")
    expect(preview(page).locator("#task")).to_contain_text("How brief <b>is</b> it?")
    expect(page.locator("#cards [name=text]").last).to_be_focused()
    tab_and_type(page, "Not wordy", "", "", "0", "2", "Wordy", "", "Tight")
    page.get_by_role("button", name="Move up: Not wordy").press("Enter")
    expect(page.get_by_role("button", name="Move up: Not wordy")).to_be_focused()
    for type, text in (("several", "What does it tell?"), ("comment", "Why?")):
        page.get_by_label("Type of the new question").select_option(type)
        click(page, "Add a question")
        page.keyboard.type(text)
    card(page, "3. question_3").get_by_label("Options").fill("who\nwhen\n")
    page.get_by_label("Hide the chat at first").press("Space")
    expect(preview(page).locator("#reveal")).to_be_visible()
    preview(page).locator("#reveal").press("Enter")
    card(page, "4. question_4").locator("[name=text]").fill("Why so?")
    expect(preview(page).get_by_text("Why so?").locator("visible=true").first).to_be_visible()
    expect(preview(page).locator("#source")).to_be_visible()
    assert_accessible(page)
    names = ((0, "Wordy"), (2, "Tight"))
    assert save_as(page, 2) == (
        Scale("not_wordy", "Not wordy", "How brief <b>is</b> it?", 0, 0, 2, names),
        campaign.questions[2],
        Several("question_3", "Question 3", "What does it tell?", options=("who", "when")),
        Comment("question_4", "Question 4", "Why so?", required=False),
    )
    assert Campaign.objects.get().hides_source
    expect(page.locator("#kept-back")).to_be_hidden()


def test_a_file_or_a_preset_starts_it_on_a_phone_before_there_are_tasks(sqlite, editor, tmp_path):
    page = editor(campaigns.create("pilot", kind="rating", corpus=rating.corpus_of()), **PHONE)
    expect(preview(page).locator("#source")).to_contain_text("The kitchen tap is leaking again.")
    page.get_by_text("Start from a preset or a file").click()
    (file := tmp_path / "ours.yaml").write_text(FILE.replace("options", "choices"))
    page.locator("#file").set_input_files(file)
    expect(page.locator("#file-problem")).to_contain_text("ours.yaml: question 3 (tone): 'choices'")
    file.write_text(FILE)
    page.locator("#file").set_input_files(file)
    expect(preview(page).locator("#task")).to_contain_text("What is its tone?")
    card(page, "Brevity")
    assert_accessible(page)
    click(page, "Undo")
    page.locator("#preset").select_option(label="Error spans")
    click(page, "Add it to these")
    expect(titles(page)).to_have_text([*GUPSHUP, "5. Errors", "6. Remark"])
    assert len(save_as(page, 2)) == 6


def test_a_preference_campaign_asks_preferences_and_comments(sqlite, editor):
    page = editor(campaigns.create("pilot", kind="preference", corpus=rating.corpus_of()))
    expect(page.locator("#new-type option")).to_have_text(["Preference", "Comment"])
    click(page, "Add a question")
    page.keyboard.type("Which is shorter?")
    tab_and_type(page, "Length")
    expect(preview(page).locator("#task")).to_contain_text("Which is shorter?")
    assert_accessible(page)
    assert save_as(page, 2)[1] == Preference("length", "Length", "Which is shorter?")


def test_a_problem_is_shown_at_its_field_and_stops_the_save(campaign, editor):
    page = editor(campaign)
    key = card(page, "Fluency").get_by_label("Key")
    key.fill("system")
    expect(page.locator("#problem")).to_contain_text("Question 3 (system): the key 'system' is ta")
    save(page)
    expect(key).to_be_focused()
    expect(key).to_have_attribute("aria-invalid", "true")
    assert_accessible(page)
    key.fill("fluency")
    expect(page.locator("#problem")).to_be_empty()
    expect(page.locator("#discard")).to_be_hidden()


def test_unsaved_work_comes_back_and_two_leads_choose(campaign, editor):
    one, other = editor(campaign, "one"), editor(campaign, "other")
    card(one, "Fluency").get_by_label("Short label").fill("Style")
    one.reload()
    expect(titles(one).nth(2)).to_have_text("3. Style")
    click(other, "Remove: Relevance")
    save_as(other, 2)
    save(one)
    expect(one.get_by_role("alert").first).to_contain_text("other saved version 2")
    expect(one.locator("[role=alert] del")).to_contain_text("Relevance (relevance)")
    save(one)
    expect(one.get_by_role("button", name="Keep mine")).to_be_focused()
    assert_accessible(one)
    click(one, "Use theirs")
    expect(titles(one)).to_have_text(GUPSHUP[:3])
    card(one, "Fluency").get_by_label("Short label").fill("Style")
    assert [question.label for question in save_as(one, 3)] == ["Coherence", "Consistency", "Style"]


def test_an_answer_leaves_only_the_wording_and_closing_leaves_nothing(campaign, editor):
    page = editor(campaign)
    click(page, "Remove: Relevance")
    rating.rate_everything(campaign, "asha")
    save(page)
    expect(page.get_by_role("alert").first).to_contain_text("but 'relevance' is removed")
    click(page, "Discard changes")
    fluency = card(page, "Fluency")
    expect(fluency.get_by_label("Key")).to_be_disabled()
    expect(page.get_by_role("button", name="Add a question")).to_be_hidden()
    fluency.get_by_label("Name of point 5").fill("Flawless")
    assert save_as(page, 2)[2].names == ((1, "poor"), (5, "Flawless"))
    page.get_by_text("Version 2, in force").click()
    expect(page.locator(".wordings ins").first).to_contain_text("Flawless")
    lifecycle.move(campaign, "close")
    page.reload()
    expect(card(page, "Fluency").get_by_label("Short label")).to_be_disabled()
    assert_accessible(page)


def test_an_open_task_starts_again_under_other_questions(campaign, sign_in):
    page = sign_in(members.add(campaign, "asha"))
    expect(page.locator("#task:not([inert])")).to_be_visible()
    page.context.set_offline(True)
    press(page, *"555")
    questions.replace(campaign, Definitions((Scale("wit", "Wit", "How witty?"),)))
    page.context.set_offline(False)
    expect(page.locator("#new-questions")).to_be_visible()
    expect(page.locator("#task:not([inert])")).to_contain_text("How witty?")
    expect(page.locator("#task input:checked")).to_have_count(0)
    press(page, *"121", "Enter")
    expect_answered(page, 1)
    assert sorted(one.values["wit"] for one in Answer.objects.all()) == [1, 1, 2]
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.includes(':queue:'))") == []
