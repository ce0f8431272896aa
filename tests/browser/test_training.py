"""From accepted translations, through training, to a scored system."""

import re

from playwright.sync_api import expect

from annotation.accounts import members
from annotation.models import Translation
from generation.ml.text_models import callback
from generation.models import Score
from tests.browser.pages import PHONE, assert_accessible, click
from tests.support.training import TEST, creating_lead, translated_campaign
from tests.support.translation import review, work


def test_from_accepted_translations_through_training_to_a_scored_system(
    address, sign_in, bases, monkeypatch
):
    campaign = translated_campaign(review_share=1)
    reviewer = members.add(campaign, "ravi", role="reviewer")
    page = sign_in(creating_lead(campaign))
    page.get_by_role("link", name="Training").click()
    page.get_by_label("Base model").select_option(label="The model t5")
    page.get_by_label("Multi-task").check()
    page.get_by_label("Name").fill("Small")
    page.get_by_text("More settings").click()
    page.get_by_label("Tokens written").fill("24")
    click(page, "Start training")
    expect(page.get_by_role("alert")).to_contain_text("no accepted translations yet")
    assert_accessible(page)

    for translation in Translation.objects.all():
        review(translation, reviewer)
    click(page, "Start training")  # the form has kept what was chosen
    card = page.get_by_role("region", name=re.compile("^Small"))
    expect(card).to_contain_text("5 for training and validation, and 2 left out for testing")
    click(page, "Cancel")
    expect(card).to_contain_text("Cancelled")
    click(page, "Resume")
    expect(card).to_contain_text("Queued")

    def watch(*_, **__):
        if watched:
            return
        page.evaluate("htmx.trigger('#live', 'refresh')")
        expect(card).to_contain_text(re.compile(r"Running, about .* left\. Step 2 of 6"))
        expect(card.locator("polyline")).to_have_count(2)
        watched.append(True)

    watched = []
    monkeypatch.setattr(callback.ReportingCallback, "on_save", watch)
    work("training")
    expect(card).to_contain_text("Ready")
    assert watched
    assert_accessible(page)

    click(page, "Make the test campaign")
    page.get_by_label("Model", exact=True).select_option(label="Small, trained on chats")
    page.get_by_label("Beam").fill("1")
    click(page, "Run the model")
    work("gpu"), work()
    page.reload()
    expect(page.locator("#live")).to_contain_text("Small-h2e")
    expect(page.locator("#live")).to_contain_text("ROUGE 2 of 2 summaries")
    page.get_by_role("link", name="Comparison").click()
    expect(page.get_by_role("row", name=re.compile(r"Small-h2e.*\d\.\d")).first).to_be_visible()
    assert set(Score.objects.values_list("output__document__external_id", flat=True)) == {*TEST}


def test_on_a_phone_a_translator_is_started_once_and_deleted(address, sign_in, bases):
    page = sign_in(creating_lead(translated_campaign()), **PHONE)
    page.goto(f"{address}/campaigns/chats/training/")
    page.get_by_label("Multi-view").check()
    page.get_by_label("A translator").check()
    expect(page.get_by_label("Direction")).to_be_hidden()
    for _ in range(2):
        page.get_by_label("Name", exact=True).fill("A-long-name-" * 5)
        click(page, "Start training")
    expect(page.get_by_role("alert")).to_contain_text("You have a model named")
    expect(page.locator(".training")).to_have_count(1)
    expect(page.locator(".training")).to_contain_text("A translator from bart")
    assert_accessible(page)
    page.locator(".training summary").click()
    click(page, "Delete it")
    expect(page.locator("#live")).to_contain_text("You have no model")
