from playwright.sync_api import expect

from annotation.accounts import members
from annotation.kinds.translation.machine_translation.changes import Change
from annotation.models.translations import InitialText
from tests.browser.pages import assert_accessible, box, expect_answered, opened, press
from tests.support.translation import campaign_of_chats, machine_translate


def test_a_draft_is_marked_and_can_be_cleared_restored_and_sent(sqlite, sign_in):
    campaign = campaign_of_chats(["Host: Come soon\nGuest: Okay"] * 2, draft_model="hinglish")
    machine_translate()
    page = opened(sign_in(members.add(campaign, "translator")))
    unchanged, status = page.get_by_text("Machine draft, unchanged"), page.get_by_role("status")
    expect(page.get_by_text("This chat starts from a machine draft")).to_be_visible()
    expect(unchanged).to_have_count(3)
    assert_accessible(page)

    press(page, "F8")
    expect(status).to_have_text("Draft saved.")
    page.reload()
    expect(box(opened(page), 0)).to_have_value("")
    expect(unchanged).to_have_count(2)
    press(page, "F8")
    expect(box(page, 0)).to_have_value("Come soon yaar")
    press(page, "End", "!", "F8")
    expect(unchanged).to_have_count(3)
    press(page, "Control+z")
    expect(box(page, 0)).to_have_value("Come soon yaar!")
    press(page, "F8", "F8", "Control+z")
    expect(box(page, 0)).to_have_value("Come soon yaar")
    press(page, "Enter", "F8", *"Haan")
    expect(status).to_have_text("Draft saved.")
    press(page, "Control+Enter")
    expect_answered(page, 1)
    assert Change(InitialText.objects.earliest("pk").edits).by_box == [0, 7 / 9, 0]

    expect(unchanged).to_have_count(3)
    press(opened(page), "Control+Enter")
    expect(status).to_contain_text("You have changed nothing")
    press(opened(page), "Control+Enter")
    expect_answered(page, 2)
