"""All of a lead's path, on PostgreSQL and Redis. The one command is the one that starts Panch."""

import csv
import re
from collections import Counter

from playwright.sync_api import expect

from tests.browser.pages import assert_accessible, press, reveal, shown_texts
from tests.support.people import PASSWORD

TASKS, CANDIDATES = 5, 3
NEWS = "Id,Text,Desk\n" + "".join(
    f"{number},The bridge closed for {number} days.,city\n" for number in range(1, TASKS + 2)
)


def sign_up(page, link, name):
    page.goto(link)
    page.locator("[name=username]").fill(name)
    for box in page.locator("[type=password]").all():
        box.fill(PASSWORD)
    page.get_by_role("button", name="Create").click()
    return page


def open_tab(lead, name):
    lead.get_by_role("navigation").get_by_role("link", name=name, exact=True).click()


def answer(page, *, carefully):
    """The candidate that sorts first stands for a bad one. Careless people pass it, and at once."""
    reveal(page)
    texts = shown_texts(page)
    if carefully:
        page.clock.fast_forward(30_000)
    press(page, *"".join("nnn" if carefully and text == min(texts) else "a" for text in texts))
    with page.expect_response("**/submit/"):
        press(page, "Enter")


def work(page, link, name, *, carefully=True):
    page.clock.install()
    sign_up(page, link, name)
    expect(page.get_by_text(re.compile("quiz", re.I)).locator("visible=true")).not_to_have_count(0)
    answer(page, carefully=True)
    expect(page.get_by_text("9 of your 9 scored answers")).to_be_visible()
    page.get_by_role("link", name="Start").click()
    for _ in range(TASKS):
        answer(page, carefully=carefully)
    expect(page.get_by_text("All done")).to_be_visible()


def set_up_study(lead, file):
    lead.get_by_role("link", name="New campaign").click()
    lead.get_by_label("File").set_input_files(file)
    lead.get_by_role("button", name="Upload and preview").click()
    expect(lead.locator(".columns label")).to_have_text(["Id", "Text", "Desk"])
    found = ["Id (found)", "Source (found)", "Not used"]
    expect(lead.locator(".columns option:checked")).to_have_text(found)
    expect(lead.get_by_role("region", name="Problem rows")).to_contain_text("Skipped")
    lead.get_by_label("The model tiny").check()
    lead.get_by_label("Lengths").fill("7-9")
    lead.get_by_label("Annotators per task").fill("3")
    lead.get_by_role("button", name="Create the campaign").click()
    # Nobody reloads the page while the worker generates.
    expect(lead.get_by_text(f"{TASKS + 1} tasks are ready")).to_be_visible(timeout=180_000)


def make_quiz(lead):
    open_tab(lead, "Gold")
    lead.get_by_role("link", name="Choose a set to make gold").click()
    lead.get_by_role("link", name="closed for 1 days").click()
    rows = lead.locator(".answer-form > li")
    expect(rows).to_have_count(CANDIDATES)
    texts = rows.locator(".judged-text").all_text_contents()
    for row, text in zip(rows.all(), texts, strict=True):
        right = "No" if text == min(texts) else "Yes"
        for choice in row.get_by_role("radio", name=right, exact=True).all():
            choice.check()
        row.get_by_placeholder("Reason").fill("It sorts first." if text == min(texts) else "")
    lead.get_by_label("Entry quiz").check()
    lead.get_by_role("button", name="Save as gold").click()
    expect(lead.get_by_text("is saved as gold")).to_be_visible()


def exclude_the_flagged_annotator(lead):
    open_tab(lead, "Annotators")
    flagged = lead.locator(".flagged > li")
    expect(flagged).to_have_text([re.compile("careless.*Too fast.*Same answer", re.S)])
    flagged.get_by_role("link", name="careless").click()
    lead.get_by_role("link", name="Exclude…").click()
    expect(lead.get_by_text(f"{TASKS} answered tasks would stop counting")).to_be_visible()
    assert_accessible(lead)
    lead.get_by_label("Reason").fill("Says yes unread.")
    lead.get_by_role("button", name="Exclude").click()


def test_from_a_file_to_an_export(site, postgresql, redis_url, tiny_model, new_page, tmp_path):
    site.environment |= {"DATABASE_URL": postgresql, "REDIS_URL": redis_url}
    (tmp_path / "home" / "models").mkdir(parents=True)
    (tmp_path / "home" / "models" / "tiny").symlink_to(tiny_model)
    (tmp_path / "news.csv").write_text(NEWS + "99,,city\n")
    server, _ = site.serve("serve")
    lead = sign_up(new_page(), re.search(r"http\S+/invite/\S+", site.output(server))[0], "lead")

    set_up_study(lead, tmp_path / "news.csv")
    make_quiz(lead)
    open_tab(lead, "People")
    lead.get_by_role("button", name="Make invite link").click()
    link = lead.locator("#secret-1").input_value()
    open_tab(lead, "Overview")
    lead.get_by_role("button", name="Launch").click()

    for name in ("first", "second", "careless"):
        work(new_page(), link, name, carefully=name != "careless")
    exclude_the_flagged_annotator(lead)
    open_tab(lead, "Overview")
    expect(lead.locator("#progress")).to_contain_text(f"{2 * TASKS} of {3 * TASKS}")
    expect(lead.locator("[data-topic=staffing]")).to_be_visible()
    work(new_page(), link, "newcomer")
    expect(lead.locator("#progress")).to_contain_text(f"{3 * TASKS} of {3 * TASKS}")

    open_tab(lead, "Results")
    expect(lead.locator(".headline")).to_contain_text("66.7%")
    expect(lead.get_by_role("row", name="Krippendorff’s α")).to_contain_text("1.000")
    lead.get_by_role("radio", name="their names").check()
    with lead.expect_download() as download:
        lead.get_by_role("button", name="Votes as CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        votes = list(csv.DictReader(file))
    each = dict.fromkeys(("first", "second", "newcomer"), TASKS * CANDIDATES)
    assert Counter(vote["annotator"] for vote in votes) == each
    assert "1" not in {vote["document"] for vote in votes}
    open_tab(lead, "Log")
    expect(lead.get_by_text("Says yes unread.")).to_be_visible()
