"""Flags from question to answer, and notices, on pages that are never reloaded."""

from playwright.sync_api import expect

from annotation.accounts import members
from annotation.messaging import notices
from annotation.models import Flag, Member, NoticeReceipt
from tests.browser.pages import (
    PHONE,
    assert_accessible,
    box,
    click,
    expect_status,
    opened,
    press,
    reveal,
    shown_answers,
)
from tests.support.people import lead_of
from tests.support.study import answer, campaign_of, claim, team
from tests.support.translation import campaign_of_chats


def test_a_flag_from_question_to_answer(sign_in, address):
    campaign = campaign_of(3, overlap=1)
    page, lead = sign_in(members.add(campaign, "asha")), sign_in(lead_of(campaign))
    reveal(page)
    press(page, "f")
    page.keyboard.type("Is a <b>title</b> a sentence?")
    press(page, "Enter")
    expect_status(page, "Flagged")
    expect(page.locator("#own-flags")).to_contain_text("Your flag, openIs a <b>title</b>")

    lead.goto(address)
    expect(lead.locator("#attention li")).to_have_text(["pilot: 1 flag is open. Answer or resolve"])
    assert_accessible(lead)
    for _ in range(2):
        lead.get_by_role("link", name="Answer or resolve").click()
        assert_accessible(lead)
    lead.get_by_label("Answer to asha").fill("Yes, judge it <i>as one</i>.")
    click(lead, "Save and resolve")
    expect(lead.get_by_text("No flag is open.")).to_be_visible()

    press(page, "n")
    before = page.locator("#task").bounding_box()
    page.evaluate("dispatchEvent(new Event('focus'))")  # they come back to this window
    expect(page.locator("#message")).to_contain_text("Yes, judge it <i>as one</i>.")
    expect(page.locator("#own-flags")).to_contain_text("Your flag, resolved")
    assert page.locator("#task").bounding_box() == before
    assert_accessible(page)
    press(page, "y")
    with page.expect_response("**/inbox/read/"):
        press(page, "F2")
    expect(page.locator("#message")).to_be_hidden()
    assert (shown_answers(page)[:3], Flag.objects.get().is_unread) == ("ny-", False)

    page.get_by_role("link", name="Your flags and notices").click()
    expect(page.get_by_role("list", name="Your flags")).to_contain_text("judge it")
    assert_accessible(page)
    lead.get_by_role("link", name="Resolved (1)").click()
    expect(lead.get_by_text("asha has read it.")).to_be_visible()
    lead.goto(address)
    expect(lead.locator("#attention")).to_have_count(0)


def test_a_notice_reaches_a_translator_who_goes_on_typing_on_a_phone(sign_in):
    campaign = campaign_of_chats(2)
    page, lead = opened(sign_in(members.add(campaign, "asha"), **PHONE)), sign_in(lead_of(campaign))
    asked = []
    page.on("request", lambda request: asked.append(request.url.split("/")[-2]))
    page.keyboard.type("Tum aa ")
    lead.get_by_role("link", name="Notices").click()
    lead.get_by_label("A notice to everyone").fill("Keep names\nin English.")
    click(lead, "Post the notice")
    expect(lead.get_by_text("Seen by 0 of 1")).to_be_visible()
    assert_accessible(lead)

    page.keyboard.type("rahe ")
    expect(page.locator("#message")).to_contain_text("Keep names in English.")
    assert_accessible(page)
    assert "inbox" not in asked
    page.context.set_offline(True)
    page.get_by_role("button", name="Got it").tap()
    expect(page.locator("#message")).to_be_hidden()
    expect(box(page, 0)).to_be_focused()
    with page.expect_response("**/inbox/read/"):
        page.context.set_offline(False)
        page.keyboard.type("ho?")
    expect(box(page, 0)).to_have_value("Tum aa rahe ho?")
    lead.reload()
    expect(lead.get_by_text("Seen by 1 of 1")).to_be_visible()


def test_a_notice_comes_to_someone_who_has_finished_and_goes_when_it_is_taken_back(sign_in):
    campaign = campaign_of(1, overlap=1)
    [member], lead = team(campaign, 1), lead_of(campaign)
    answer(claim(member))
    page = sign_in(member)
    expect(page.get_by_text("All done")).to_be_visible()
    first, _ = notices.post("More comes on Monday.", by=lead)
    notices.post("Thank you all.", by=lead)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#message")).to_contain_text("(1 more)More comes on Monday.")
    notices.withdraw(first, by=lead)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#message-text")).to_have_text("Thank you all.")
    with page.expect_response("**/inbox/read/"):
        click(page, "Got it")
    page.reload()
    expect(page.get_by_text("All done")).to_be_visible()
    expect(page.locator("#message")).to_be_hidden()
    assert NoticeReceipt.objects.filter(member__role=Member.Role.ANNOTATOR).count() == 1
