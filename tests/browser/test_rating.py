import re

import pytest
from playwright.sync_api import expect

from annotation.accounts import members
from generation.models import Output
from tests.browser.pages import (
    PHONE,
    assert_accessible,
    expect_answered,
    press,
    shown_answers,
    shown_texts,
)
from tests.support.people import lead_of
from tests.support.rating import TEXTS, campaign_of, exported
from tests.support.translation import work


def ready(page):
    expect(page.locator("#task:not([inert]) .answer.current:focus")).to_be_visible()
    return page


def keys_for(page, by_text):
    return "".join(by_text[text] for text in shown_texts(ready(page)))


@pytest.fixture
def campaign(sqlite):
    return campaign_of(2, overlap=1)


@pytest.fixture
def page(sign_in, campaign):
    return ready(sign_in(members.add(campaign, "asha")))


def test_digits_answer_and_move_on_and_a_draft_survives_a_reload(page, campaign):
    expect(page.get_by_text("Does the chat support every fact in it?").first).to_be_in_viewport()
    press(page, *"54360", "Backspace", *"212", "Enter")
    expect(page.get_by_text("7 answers are missing.")).to_be_visible()
    page.reload()
    assert shown_answers(ready(page)) == "5421 2--- ----"
    first = shown_texts(page)[0]
    press(page, *"3334444", "Enter")
    expect_answered(page, 1)
    columns = ("text", "coherence", "consistency", "fluency", "relevance")
    assert (first, 5, 4, 2, 1) in exported(campaign, "votes", *columns)


def test_it_works_by_touch_on_a_phone_and_text_stays_text(sqlite, sign_in):
    markup = "<img src=x onerror=alert(1)>"
    campaign = campaign_of(2, texts={"one": markup}, dialogue=f"<b>Host</b>: {markup}")
    page = ready(sign_in(members.add(campaign, "asha"), **PHONE))
    assert (shown_texts(page), page.inner_text("#turns span")) == ([markup], markup)
    assert_accessible(page)
    for cell in page.locator(".answer").all():
        cell.locator("label").nth(3).tap()
    page.locator("#submit").tap()
    expect_answered(page, 1)
    assert exported(campaign, "votes", "relevance") == [(4,)]


def test_from_a_file_through_rating_to_the_comparison(command, address, new_page, tmp_path):
    rows = "".join(
        f"{chat},Host: Are you coming at {chat}?,{system},{text},The guest is coming at 5.\n"
        for chat in range(8)
        for system, text in TEXTS.items()
    )
    (tmp_path / "chats.csv").write_text(f"id,dialogue,system,summary,reference\n{rows}")
    command("import", "chats.csv", "--corpus", "chats")
    command("campaign", "create", "pilot", "--kind", "rating", "--corpus", "chats", "--overlap", 2)

    def join(name, role="annotator"):
        page = new_page(permissions=["clipboard-read", "clipboard-write"])
        added = command("member", "add", name, "--campaign", "pilot", "--role", role)
        page.goto(re.search(r"http\S+", added.err)[0])
        return page

    for name, keys in (("asha", ("5555", "3333", "1111")), ("bela", ("5554", "3333", "1112"))):
        page = join(name)
        assert_accessible(ready(page))
        for done in range(1, 9):
            press(page, *keys_for(page, dict(zip(TEXTS.values(), keys, strict=True))), "Enter")
            expect_answered(page, done)

    lead = join("lead", "lead")
    work()
    lead.goto(f"{address}/campaigns/pilot/results/")
    expect(lead.locator("main")).not_to_contain_text("still scoring")
    expect(lead.locator(".finding")).to_contain_text("For these 2 raters only, good is better")
    expect(lead.get_by_role("table")).to_have_count(0)
    for fold in lead.locator(".fold > summary").all():
        fold.click()
    for name in ("Automatic metrics", "System level"):
        expect(lead.get_by_role("table", name=name)).to_be_visible()
    assert_accessible(lead)

    def row(table, name):
        rows = lead.get_by_role("table", name=table).get_by_role("row")
        found = rows.filter(has=lead.get_by_role("rowheader", name=name))
        return [text.split()[0] for text in found.locator("td").all_inner_texts()]

    assert row("Human ratings", "good") == ["5.00", "5.00", "5.00", "4.50", "19.50"]
    assert row("Automatic metrics", "good")[0] == "100.00"
    # Eight wins of eight have p = 2/256, and there are three pairs.
    *wilcoxons, over_raters, holms, significant = row("Paired tests", "good − fair")
    assert wilcoxons == ["7.50", "8", "2", "0.0", "0.008", "good"]
    # The raters' gaps are 8 and 7, so t = 7.5 / sqrt(1/4 - 1/60), with one degree of freedom.
    assert (over_raters, holms, significant) == ("0.041", "0.123", "No")
    assert row("System level", "ROUGE-1")[:5] == ["1.00"] * 5
    assert row("Agreement", "Krippendorff")[0] == "1.000"

    lead.get_by_label("Compare by").select_option(label="Relevance")
    lead.get_by_role("button", name="Show", exact=True).click()
    expect(lead.locator(".finding")).to_contain_text("On “Relevance”")
    for fold in ("#ratings", "#tests"):
        lead.locator(f"{fold} > summary").click()
    expect(lead.get_by_role("table", name="tests of Relevance")).to_contain_text("1.50")
    lead.get_by_role("button", name="LaTeX").first.click()
    assert r"good & \textbf{5.00}" in lead.evaluate("navigator.clipboard.readText()")

    lead.set_viewport_size(PHONE["viewport"])
    assert_accessible(lead)
    lead.get_by_label("against").select_option("poor")
    lead.get_by_role("button", name="Read where they differ most").click()
    expect(lead.get_by_role("article").first).to_contain_text(TEXTS["poor"])
    assert_accessible(lead)


def test_on_a_phone_a_lead_sees_where_each_topic_and_stage_begins(sqlite, address, sign_in):
    campaign = campaign_of(dialogue=f"Om: {'a long turn ' * 20}\nZoya: {'x' * 90}")
    Output.objects.filter(system__name="fair").update(views={"topic": [0, 0], "stage": [0, 2]})
    page = sign_in(lead_of(campaign), **PHONE)
    page.goto(f"{address}/campaigns/pilot/sets/{campaign.tasks.get().pk}/")
    page.get_by_text("How fair divided this chat").click()
    assert_accessible(page)
    rules = "cells => cells.map((cell) => getComputedStyle(cell).boxShadow !== 'none')"
    cells = page.locator(".views td:not(:last-child)")
    assert cells.evaluate_all(rules) == [True, True, False, True]
