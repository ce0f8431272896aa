"""From a file to verdicts, using only commands, routes and a browser."""

import csv
import json
import re

from playwright.sync_api import expect

from tests.browser.pages import expect_answered, press, reveal
from tests.support.models import SENTENCES
from tests.support.services import eventually
from tests.support.study import Script
from tests.support.translation import work


def test_sentences_in_and_five_peoples_verdicts_out(
    command, address, tiny_model, new_page, tmp_path
):
    (tmp_path / "news.txt").write_text("\n".join(SENTENCES[:3]))
    command("import", tmp_path / "news.txt", "--corpus", "news")
    command("campaign", "create", "pilot", "--kind", "admissibility", "--corpus", "news")
    added = command("member", "add", *"abcde", "--campaign", "pilot")
    tokens = [line.split("\t")[1] for line in added.out.splitlines()]
    page = new_page()
    page.goto(re.search(r"http\S+", added.err)[0])
    expect(page.get_by_text("being prepared")).to_be_visible()

    command("generate", "--corpus", "news", "--lengths", "7-13", "--model", tiny_model)
    work("gpu")
    for answered in range(1, 4):
        reveal(page)
        press(page, *("ynyaaaaaa" if answered == 1 else "aaaaaaa"), "Enter")
        expect_answered(page, answered)
    expect(page.get_by_text("All done")).to_be_visible()
    # Two scripts doubt everything, so the one "no" from the browser decides its candidate.
    for token, truthful in zip(tokens[1:], (True, True, False, False), strict=True):
        script = Script(address, token, "pilot")
        eventually(lambda s=script, t=truthful: s.step(truthful=t) == "done")

    lead = new_page()
    added = command("member", "add", "lead", "--campaign", "pilot", "--role", "lead")
    lead.goto(re.search(r"http\S+", added.err)[0])
    lead.get_by_role("link", name="Results").click()
    expect(lead.locator(".headline")).to_have_text(re.compile("95.2%.*20 of 21 decided", re.S))
    with lead.expect_download() as download:
        lead.get_by_role("button", name="Votes as CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert len(list(csv.DictReader(file))) == 3 * 7 * 5
    lead.get_by_role("link", name="Candidate sets").click()
    lead.get_by_role("link", name=SENTENCES[0]).click()
    steps = ",".join(lead.locator(".set tbody tr").first.locator("small").all_text_contents())
    assert sorted(map(int, steps.split(","))) == [1, 2, 3, 4, 5, 6, 7]

    exported = command("export", "pilot", "--table", "verdicts", "--format", "jsonl")
    rows = [json.loads(line) for line in exported.out.splitlines()]
    assert [row["votes"] for row in rows] == [5] * 21
    [rejected] = [row for row in rows if not row["admissible"]]
    assert (rejected["document"], rejected["truthful"]) == ("1", False)
