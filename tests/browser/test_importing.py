"""A lead uploads a workbook, names its columns, sees the problem rows and imports the rest."""

import pytest
from playwright.sync_api import expect

from annotation.imports import uploads
from tests.browser.pages import PHONE, assert_accessible
from tests.support import translation
from tests.support.files import workbook
from tests.support.uploads import creator, draft

ROWS = [
    ["Spring batch"],
    ["Key", "Body", "Draft", "Desk"],
    ["007", "The ferry resumed service on Monday after a week of storms.", "Ferry is back.", 4],
    ["008", None, "Nothing.", 4],
    ["1", "The zoo closed.", "Zoo shuts.", 2],
]


@pytest.fixture
def upload(address, sign_in, tmp_path):
    def upload(name, data, **options):
        page = sign_in(draft(creator()).members.get(), **options)
        page.goto(f"{address}/campaigns/pilot/documents/")
        (tmp_path / name).write_bytes(data)
        page.get_by_label("Add more from a file").set_input_files(tmp_path / name)
        page.get_by_role("button", name="Upload and preview").click()
        return page

    return upload


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["laptop", "phone"])
def test_a_lead_maps_columns_sees_the_problem_rows_and_imports_the_rest(upload, screen):
    page = upload("spring.xlsx", workbook(Spring=ROWS), **screen)
    expect(page.get_by_role("alert")).to_contain_text("choose the columns below")
    assert_accessible(page)
    for heading, meaning in {"Key": "Id", "Body": "Source", "Draft": "Candidate"}.items():
        page.get_by_label(heading, exact=True).select_option(label=meaning)
    page.get_by_role("button", name="Read it again").click()
    expect(page.get_by_role("row", name="Row 4")).to_contain_text("The source is empty")
    expect(page.get_by_role("row", name="Row 5")).to_contain_text("stored with another source")
    assert_accessible(page)
    for meaning, is_as_read in (("Summary", False), ("Not used", True)):
        page.get_by_label("Desk").select_option(label=meaning)
        expect(page.get_by_role("button", name="Import the rest")).to_be_enabled(enabled=is_as_read)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download all 2 as CSV").click()
    assert "row 4,the source is empty,skipped" in download.value.path().read_text()
    page.get_by_role("button", name="Import the rest").click()
    expect(page.get_by_role("status")).to_contain_text("Imported. 1 document added")
    assert_accessible(page)
    page.get_by_role("link", name="Go on").click()
    expect(page.locator(".documents tbody th")).to_have_text(["1", "007"])


def test_the_page_follows_a_large_file_through_its_jobs(upload, monkeypatch):
    monkeypatch.setattr(uploads, "SMALL_ROWS", 1)
    page = upload("more.csv", b"id,source\n2,It rained.\n3,It snowed.")
    expect(page.get_by_role("status")).to_contain_text("waits for a worker")
    assert_accessible(page)
    translation.work()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("waits for a worker")
    translation.work()
    expect(page.get_by_text("2 documents added")).to_be_visible()
