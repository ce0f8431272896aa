"""What a person does and sees on the annotation page."""

import json

from axe_playwright_python.base import AxeResults
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
ANSWERS = """() => [...document.querySelectorAll('.candidate')].map((row) =>
    [...row.querySelectorAll('.answer')].map((cell) =>
        cell.querySelector(':checked + span')?.textContent[0].toLowerCase() ?? '-'
    ).join('')).join(' ')"""
VIOLATIONS = "axe.run({resultTypes: ['violations']}).then((r) => JSON.stringify(r.violations))"
# A set of seven, as `shown_answers` writes it.
ALL_YES = " ".join(["yyy"] * 7)
ONE_NO = "nyy" + ALL_YES[3:]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def reveal(page):
    expect(page.locator("#reveal")).to_be_focused()
    press(page, "Space")
    ready(page)


def ready(page):
    expect(page.locator("#task:not([inert]) #source-text")).to_be_visible()


def shown_answers(page):
    return page.evaluate(ANSWERS)


def shown_texts(page):
    return page.locator(".candidate-text").all_text_contents()


def expect_answered(page, count):
    expect(page.locator("#progress-text")).to_contain_text(f"{count} of ")


def assert_accessible(page):
    # Axe.run also sends back each rule that passed, which takes longer than the checks.
    page.evaluate(f"{Axe().axe_script}; null")
    results = AxeResults({"violations": json.loads(page.evaluate(VIOLATIONS))})
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def opened(page):
    expect(page.locator("textarea:focus")).to_be_visible()
    return page


def box(page, position):
    return page.locator("textarea").nth(position)


def type_turns(page, *texts):
    for text in texts:
        page.keyboard.insert_text(text)
        press(page, "Enter")


def expect_status(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def click(page, name):
    page.get_by_role("button", name=name).click()


def fill_storage(page):
    """Leave no room in localStorage for even one letter."""
    page.evaluate("""() => {
        for (let size = 2 ** 22, key = 0; size >= 1; key += 1) {
            try { localStorage.setItem(key, "x".repeat(size)); } catch { size /= 2; }
        }
    }""")
