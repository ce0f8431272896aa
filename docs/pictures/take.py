"""Follow the tutorial in Chromium, and retake the manual's pictures on the way.

Start a new demo with its output in a file, and give this script that file once it has the links:

    PANCH_HOME=$(mktemp -d) .venv/bin/panch demo > demo.log &
    .venv/bin/python docs/pictures/take.py demo.log
    pngquant --force --ext .png docs/pictures/*.png    # a third of the size
"""

import re
import shutil
import sys
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

FOLDER = Path(__file__).parent
# Model-written. The fourth turn leaves out "6", so that the picture shows a warning.
TURNS = ["<file_photo>", "Dekho maine kya bake kiya!", "Wow 😍 chocolate hai kya?"]
TURNS += ["Haan, shaam ko aa jao", "Main ice cream le aaunga", "Thank you!"]
TURNS += ["Host ne cake bake kiya hai. Guest 6 baje ice cream lekar aayega."]


def visit(browser: Browser, link: str) -> Page:
    page = browser.new_page(viewport={"width": 1100, "height": 640})
    page.set_default_timeout(300_000)
    page.goto(link)
    return page


def follow(page: Page, link: str) -> None:
    page.get_by_role("link", name=link, exact=True).first.click()


def click(page: Page, button: str) -> None:
    page.get_by_role("button", name=button).click()


def press(page: Page, *keys: str) -> None:
    for key in keys:
        page.keyboard.press(key)


def take(page: Page, name: str, height: int = 640) -> None:
    page.set_viewport_size({"width": 1100, "height": height})
    page.mouse.move(0, 0)
    page.wait_for_timeout(2000)  # for the checks, which the server runs
    page.screenshot(path=FOLDER / f"{name}.png")


def reveal(page: Page) -> None:
    page.locator("#reveal:focus").wait_for()
    press(page, "Space")
    page.locator("#task:not([inert]) #source-text").wait_for()


def answers(page: Page) -> list[str]:
    """The keys to press for each candidate. The untrue ones are known by a word."""
    texts = page.locator(".candidate-text").all_text_contents()
    return ["yny" if re.search("Vancouver|Zoo closes|Zoo buys", text) else "a" for text in texts]


def judge(page: Page) -> None:
    follow(page, "Start News summaries")
    reveal(page)
    keys = answers(page)
    press(page, *"".join(keys[:4]))
    take(page, "judging", 580)
    press(page, *"".join(keys[4:]), "Enter")
    reveal(page)
    press(page, "g")
    take(page, "guidelines")


def translate(page: Page) -> None:
    follow(page, "Panch")
    follow(page, "Start Hinglish chats")
    page.locator("textarea:focus").wait_for()
    while not page.get_by_text("Look what I baked!").count():  # chats come in a random order
        click(page, "Skip")
        with page.expect_response("**/next/"):
            press(page, "Enter")
        page.wait_for_timeout(2000)
    for turn in TURNS:
        page.keyboard.insert_text(turn)
        press(page, "Enter")
    take(page, "translating", 580)
    press(page, "Control+Enter")
    page.get_by_text("1 of 6 answered").wait_for()


def rate(page: Page) -> None:
    follow(page, "Panch")
    follow(page, "Start Chat summaries")
    page.locator(".candidate").first.wait_for()
    press(page, *"54")
    take(page, "rating")


def run_own_study(browser: Browser, lead: Page) -> None:
    [rows] = re.findall(r"```csv\n(.*?)```", (FOLDER.parent / "tutorial.md").read_text(), re.S)
    follow(lead, "Panch")
    follow(lead, "New campaign")
    file = {"name": "zoo.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    lead.get_by_label("File").set_input_files(file)
    click(lead, "Upload and preview")
    expect(lead.get_by_label("The file’s own candidates")).to_be_checked()
    lead.get_by_label("Annotators per task").fill("1")
    click(lead, "Create the campaign")
    take(lead, "launching", 570)
    follow(lead, "People")
    click(lead, "Make invite link")
    invite = lead.locator("#secret-1").input_value()
    follow(lead, "Overview")
    click(lead, "Launch")

    page = visit(browser, invite)
    page.locator("[name=username]").fill("asha")
    for box in page.locator("[type=password]").all():
        box.fill("red pandas in May")
    click(page, "Create")
    for _ in range(2):
        reveal(page)
        press(page, *"".join(answers(page)), "Enter")
    page.get_by_text("All done").wait_for()
    follow(lead, "Results")
    expect(lead.locator(".headline")).to_contain_text("50.0%")
    with lead.expect_download():
        click(lead, "Verdicts as CSV")


def main() -> None:
    links = dict(re.findall(r"(demo-\S+) +(http\S+)", Path(sys.argv[1]).read_text()))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        annotator = visit(browser, links["demo-annotator-1"])
        judge(annotator)
        translate(annotator)
        rate(annotator)
        lead = visit(browser, links["demo-lead"])
        follow(lead, "Overview News summaries, simulated study")
        follow(lead, "Results")
        take(lead, "results", 880)
        run_own_study(browser, lead)


if __name__ == "__main__":
    main()
