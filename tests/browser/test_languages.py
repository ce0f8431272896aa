"""A campaign in another language, from its upload to its release. The text is model-written."""

import json

import pytest
from playwright.sync_api import expect

from annotation.accounts import members
from annotation.kinds.translation import setup
from annotation.models import Campaign, Translation
from tests.browser.pages import assert_accessible, box, expect_answered, opened, press, type_turns
from tests.support import releases
from tests.support.languages import CHAT, SAMPLES, SUMMARY
from tests.support.rating import campaign_of
from tests.support.translation import work
from tests.support.uploads import creator, draft


@pytest.mark.parametrize(("code", "direction"), [("es", "ltr"), ("ta", "ltr"), ("ur", "rtl")])
def test_from_upload_to_release(code, direction, address, sign_in, command, tmp_path):
    sample, lead = SAMPLES[code], sign_in(draft(creator()).members.get())
    chats = [{"id": id, "dialogue": CHAT, "summary": SUMMARY} for id in "ab"]
    (file := tmp_path / "chats.json").write_text(json.dumps(chats))
    lead.goto(f"{address}/new-campaign/")
    lead.get_by_label("File").set_input_files(file)
    lead.get_by_role("button", name="Upload and preview").click()
    language = lead.get_by_label("Language mixed with English")
    lead.get_by_label("Rating:").check()
    expect(language).to_be_hidden()
    lead.get_by_label("Translation:").check()
    language.fill(sample.name)
    assert_accessible(lead)
    lead.get_by_role("button", name="Create the campaign").click()
    lead.wait_for_url("**/campaigns/chats/")
    setup.change(
        campaign := Campaign.objects.get(slug="chats"), trial_size=0, review_share=0, uses_ner=False
    )
    work()
    command("campaign", "launch", "chats")

    page = opened(sign_in(members.add(campaign, "translator")))
    expect(box(page, 0)).to_have_attribute("lang", code)
    expect(box(page, 0)).to_have_css("direction", direction)
    expect(page.locator("body")).to_contain_text(f"speaks {sample.name} and English")
    box(page, 0).fill("कल आओ")
    press(page, "Control+Enter")
    expect(page.locator("[data-check=script]")).to_be_visible()
    box(page, 0).fill("")
    box(page, 0).focus()
    type_turns(page, *sample.turns, sample.summary)
    press(page, "Enter")
    expect_answered(page, 1)

    first, rest = sample.turns[0].split(" ", 1)
    expect(opened(page).locator("#completion-key")).to_be_visible()
    page.keyboard.type(f"{first} {rest[0]}")
    offers = {"es": "l", "ta": "நாளைக்கு", "ur": "کل"}
    expect(page.locator(".completion .rest").first).to_have_text(offers[code])
    assert_accessible(page)
    box(page, 0).fill("")
    type_turns(page, *sample.turns, sample.summary)
    press(page, "Enter")
    expect_answered(page, 2)

    work()
    lead.goto(f"{address}/campaigns/chats/statistics/")
    expect(lead.locator(".finding")).to_contain_text(f"67% of the words are {sample.name}")
    lead.goto(f"{address}/campaigns/chats/statistics/chats/{Translation.objects.first().pk}/")
    words = lead.locator("#box-0 .token")
    expect(words.locator("small")).to_have_text(sample.tags.split())
    is_leftmost = words.first.bounding_box()["x"] < words.last.bounding_box()["x"]
    assert is_leftmost == (direction == "ltr")
    okay, host = (word.bounding_box()["x"] for word in lead.locator("#box-1 .token").all())
    assert okay < host

    lead.locator("#box-1 .token").first.click()
    expect(lead.locator("#box-1 .token small").first).to_have_text("other ✎")
    assert_accessible(lead)
    lead.get_by_role("button", name="Tag every “Okay” in the campaign as other").click()
    expect(lead.get_by_text("1 word has one tag everywhere")).to_be_visible()
    work()
    lead.get_by_role("link", name="See or undo that").click()
    expect(lead.locator(".finding")).to_contain_text(f"80% of the words are {sample.name}")
    assert_accessible(lead)

    folder = releases.unpacked(releases.made(campaign), tmp_path)
    assert f"`{code}`, `en` or `other`" in (folder / "README.md").read_text()
    command("verify", folder)


@pytest.mark.parametrize("kind", ["rating", "preference"])
def test_raters_read_urdu_from_the_right_though_it_begins_with_a_name(kind, sqlite, sign_in):
    urdu, english = "Ravi کل office آئے گا۔", "Ravi wrote سلام and left the office."
    texts, dialogue = {"one": urdu, "other": english}, f"Host: {urdu}\nGuest: {english}"
    campaign = campaign_of(texts=texts, dialogue=dialogue, kind=kind, overlap=1)
    page = sign_in(members.add(campaign, "asha"))
    for shown in ("#turns span[dir]", ".candidate-text"):
        expect(page.locator(shown, has_text=urdu)).to_have_css("direction", "rtl")
        expect(page.locator(shown, has_text=english)).to_have_css("direction", "ltr")
