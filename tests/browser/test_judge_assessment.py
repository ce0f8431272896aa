from playwright.sync_api import expect

from tests.browser.pages import PHONE, assert_accessible, click
from tests.support.assessment import judge_of, people_answer, rated, usual
from tests.support.people import lead_of


def test_a_lead_sets_the_handicap_and_reads_a_disagreement_on_a_phone(sqlite, sign_in, address):
    people_answer(campaign := rated())
    judge_of(
        campaign, lambda number, system: usual(number + (system == "fair" and number < 2), system)
    )
    page = sign_in(lead_of(campaign), **PHONE)
    page.goto(f"{address}/campaigns/pilot/judges/")
    page.get_by_role("link", name="Can it replace people?").click()
    expect(page.locator(".finding")).to_have_text("small does not pass on Quality.")
    page.get_by_label("The people are").select_option("experts")
    click(page, "Show")
    expect(page.locator(".finding")).to_have_text("small passes the test on Quality.")
    page.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })")
    assert_accessible(page)
    page.get_by_role("link", name="Article n0").click()
    expect(page.get_by_role("main")).to_contain_text("Story 0.")
