"""A lead uploads a file and tries its task, which stores nothing."""

from contextlib import contextmanager

from django.apps import apps
from playwright.sync_api import expect

from annotation.accounts import members
from annotation.imports.uploads import MAX_BYTES
from tests.browser import pages
from tests.support import translation
from tests.support.uploads import WITH_CANDIDATES, creator, draft


@contextmanager
def storing_nothing(page):
    def everything():
        return {model: list(model.objects.values()) for model in apps.get_models()}

    before = everything()
    yield
    assert everything() == before
    assert page.evaluate("localStorage.length") == 0


def test_a_lead_goes_from_a_file_to_trying_its_task(address, sign_in, tmp_path):
    page = sign_in(draft(creator()).members.get())
    page.goto(f"{address}/new-campaign/")
    with (file := tmp_path / "zoo.csv").open("wb") as too_large:
        too_large.truncate(MAX_BYTES + 1)
    page.get_by_label("File").set_input_files(file)
    assert "over the limit" in page.get_by_label("File").evaluate("(f) => f.validationMessage")
    (file := tmp_path / "news.csv").write_text(WITH_CANDIDATES + "2,It rained.,Rain.,Sun.\n")
    page.get_by_label("File").set_input_files(file)
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_label("The file’s own candidates")).to_be_checked()
    expect(page.get_by_label("Lengths")).to_be_hidden()
    pages.assert_accessible(page)
    page.get_by_role("button", name="Create the campaign").click()
    expect(page.get_by_text("2 tasks are ready")).to_be_visible()

    with storing_nothing(page):
        page.get_by_role("link", name="Try the task").click()
        pages.reveal(page)
        expect(page.locator("#source-text")).to_have_text("The zoo reopened.")
        pages.press(page, "n", "a", "a", "Enter")
        pages.expect_answered(page, 1)
        expect(page.locator("#reveal")).to_be_focused()
        pages.press(page, "b")
        pages.ready(page)
        assert pages.shown_answers(page) == "nyy yyy"
        pages.press(page, "Escape")
        page.get_by_role("button", name="Skip").click()
        page.get_by_role("dialog").get_by_role("button", name="Skip").click()
        expect(page.get_by_text("That was the last task")).to_be_visible()


def test_trying_a_translation_runs_the_real_checks(address, sign_in):
    campaign = translation.campaign_of_chats(1)
    page = sign_in(members.add(campaign, "lead", role="lead"))
    with storing_nothing(page):
        page.goto(f"{address}/campaigns/chats/try/")
        pages.type_turns(pages.opened(page), "५ बजे आ रहे हो?", "Haan, milte hain", "Guest aayega.")
        expect(page.locator(".findings").first).to_contain_text("Roman")
        pages.box(page, 0).fill("5 baje aa rahe ho? 😂")
        expect(page.locator(".findings").first).to_be_empty()
        page.get_by_role("button", name="Submit").click()
        expect(page.get_by_text("That was the last task")).to_be_visible()
        page.get_by_role("button", name="Correct last").click()
        expect(pages.box(page, 1)).to_have_value("Haan, milte hain")
