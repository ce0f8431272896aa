"""From a file of chats to statistics and an export, using only commands and a browser."""

import json
import re

from playwright.sync_api import expect

from tests.browser.pages import assert_accessible, box, expect_answered, opened, press, type_turns
from tests.support.translation import work

CHAT = {"dialogue": "Host: Come to the office\nGuest: Okay", "summary": "The guest will come."}


def test_from_trial_through_feedback_to_statistics_and_export(command, address, new_page, tmp_path):
    (tmp_path / "chats.json").write_text(json.dumps([CHAT | {"id": n} for n in "ab"]))
    command("import", tmp_path / "chats.json", "--corpus", "chats")
    options = ["--trial", 1, "--review", 0, "--no-ner"]
    command("campaign", "create", "pilot", "--kind", "translation", "--corpus", "chats", *options)
    work()
    translator, lead = new_page(), new_page()
    for page, role in [(translator, "annotator"), (lead, "lead")]:
        added = command("member", "add", role, "--campaign", "pilot", "--role", role)
        page.goto(re.search(r"http\S+", added.err)[0])

    def exported(*flags):
        done = command("export", "pilot", "--table", "translations", "--format", "jsonl", *flags)
        return [json.loads(line) for line in done.out.splitlines()]

    def open_review():
        lead.goto(f"{address}/campaigns/pilot/results/")
        assert_accessible(lead)
        lead.get_by_role("link", name="Review 1 waiting").click()

    expect(opened(translator).get_by_text("Trial: chat 1 of 1")).to_be_visible()
    type_turns(translator, "Daftar aa jao", "Theek hai", "Guest aayega.")
    press(translator, "Enter")
    expect(translator.get_by_text("Your trial batch is in")).to_be_visible()
    assert (len(exported()), len(exported("--include-unreviewed"))) == (0, 1)

    open_review()
    lead.get_by_label("Comment on 1. Host").fill("Friends say office")
    lead.reload()
    lead.get_by_role("button", name="Send back").click()
    assert exported("--include-unreviewed") == []
    expect(translator.locator(".box").first).to_contain_text("Friends say office")
    expect(box(translator, 0)).to_be_focused()
    assert_accessible(translator)
    box(translator, 0).fill("Office aa jao")
    press(translator, "Control+Enter")
    expect(translator.get_by_text("Your trial batch is in")).to_be_visible()

    open_review()
    assert lead.locator("del, ins").all_text_contents() == ["Daftar", "Office"]
    assert_accessible(lead)
    lead.get_by_role("button", name="Accept").click()
    translator.get_by_role("link", name="Feedback").click()
    expect(translator.get_by_text("Accepted by lead")).to_be_visible()
    assert_accessible(translator)
    translator.get_by_role("link", name="Back to translating").click()
    type_turns(opened(translator), "Office aa jao", "Theek hai", "Guest aayega.")
    press(translator, "Enter")
    expect_answered(translator, 2)

    # "Office aa jao" has C_u = 100 (3 - 2 + 1) / 6, and "Theek hai" has 0.
    lead.get_by_role("link", name="Statistics").click()
    work()
    lead.reload()
    expect(lead.locator("main")).to_contain_text("16.67")
    rows = exported()
    assert [row["translation"] for row in rows] == ["Host: Office aa jao\nGuest: Theek hai"] * 2
    (tmp_path / "out.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    measures = json.loads(command("codemix", tmp_path / "out.jsonl", "--json").out)
    assert (measures["conversations"], round(measures["c_avg"], 2)) == (2, 16.67)
