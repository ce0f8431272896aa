"""Typed text on the review and guidelines forms."""

import json
import time

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.accounts import members
from annotation.kinds.translation import versions
from annotation.models import Campaign, Review, Translation
from annotation.setup import guidelines
from tests.browser.pages import PHONE, assert_accessible
from tests.support.study import claim, team
from tests.support.translation import campaign_of_chats, review, translate

FIRST, SECOND = "Translation of 1. Host", "Translation of 2. Guest"
COMMENT, NOTE = "Comment on 1. Host", "Note to the translator"
TYPED = {FIRST: "Mera 5 😂", COMMENT: "Too formal", NOTE: "Nearly there"}
STORED = {FIRST: "Pehla 5 😂", SECOND: "Doosra", COMMENT: "", NOTE: ""}
THEIRS = ["Unka 5 😂", "Unka doosra", "Guest aa raha hai."]
CLASH, OFFER = "Someone changed this", "You typed this in another tab"
NO_STORAGE = {
    "full": "Storage.prototype.setItem = () => { throw new Error('full'); };",
    "blocked": "Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } });",
}


@pytest.fixture
def translation(address):
    [translator] = team(campaign_of_chats(), 1)
    return translate(claim(translator), [STORED[FIRST], STORED[SECOND]]).translation


@pytest.fixture
def lead(translation):
    return members.add(Campaign.objects.get(), "lead", role="lead")


@pytest.fixture
def other(translation):
    return members.add(Campaign.objects.get(), "other", role="reviewer")


@pytest.fixture
def url(address, translation):
    return f"{address}/campaigns/chats/translations/{translation.pk}/review/"


@pytest.fixture
def page(sign_in, lead, url):
    page = sign_in(lead)
    page.goto(url)
    return page


def new_tab(page, url):
    tab = page.context.new_page()
    tab.goto(url)
    return tab


def fill(page, texts):
    for label, text in texts.items():
        page.get_by_label(label, exact=True).fill(text)


def holds(page, texts):
    for label, text in texts.items():
        expect(page.get_by_label(label, exact=True)).to_have_value(text)


def click(page, name):
    page.get_by_role("button", name=name).click()


def submit(page, name="Accept"):
    with page.expect_navigation():
        click(page, name)


def is_clean(page):
    expect(page.locator("#kept-back")).to_be_hidden()
    expect(page.locator(".kept-choice")).to_have_count(0)


def stored_texts():
    return [segment.text for segment in versions.current_segments(Translation.objects.get())]


def test_typed_text_outlasts_a_review_and_a_reload_until_it_is_dropped(page, translation, other):
    is_clean(page)
    fill(page, TYPED)
    review(translation, other, texts=[STORED[FIRST], *THEIRS[1:]])
    for _ in range(2):
        page.reload()
        holds(page, TYPED | {SECOND: THEIRS[1]})
        expect(page.get_by_text("typed earlier is back")).to_be_visible()
        expect(page.locator(".kept-choice")).to_have_count(0)
    page.once("dialog", lambda dialog: dialog.accept())
    click(page, "Drop typed text")
    holds(page, STORED | {SECOND: THEIRS[1]})
    page.reload()
    is_clean(page)


@pytest.mark.parametrize(
    ("is_refused", "choice", "final"),
    [(False, "Keep mine", TYPED[FIRST]), (True, "Use theirs", THEIRS[0])],
)
def test_a_box_that_both_changed_needs_a_choice(page, translation, is_refused, choice, final):
    fill(page, TYPED)
    translate(translation.assignment, THEIRS[:2], revision=2)
    if is_refused:
        submit(page)
        expect(page.get_by_label(CLASH)).to_have_value(THEIRS[0])
    for _ in range(2):
        page.reload()
        holds(page, TYPED | {SECOND: THEIRS[1]})
        expect(page.get_by_label(CLASH)).to_have_value(THEIRS[0])
    click(page, "Accept")
    expect(page.get_by_label(FIRST)).to_be_focused()
    assert not Review.objects.exists()
    assert_accessible(page)
    click(page, choice)
    page.reload()
    submit(page)
    assert stored_texts() == [final, *THEIRS[1:]]
    assert Review.objects.get().note == TYPED[NOTE]


def test_a_submit_after_the_login_expired_loses_nothing(page, sign_in, lead, url):
    fill(page, TYPED)
    Session.objects.all().delete()
    submit(page)
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    sign_in(lead, page).goto(url)
    holds(page, TYPED)


def test_a_refused_submit_is_kept_with_what_is_typed_after_it(page, url):
    fill(page, TYPED | {SECOND: ""})
    submit(page)
    expect(page.get_by_text("Not saved.")).to_be_visible()
    fill(page, {NOTE: "Later"})
    page.reload()
    holds(page, TYPED | {SECOND: "", NOTE: "Later"})
    expect(page.locator(".kept-choice")).to_have_count(0)
    page.goto("about:blank")
    holds(new_tab(page, url), TYPED | {SECOND: "", NOTE: "Later"})


def test_what_was_acted_on_does_not_come_back(page, url, translation, other):
    fill(page, TYPED)
    page.reload()
    submit(page, "Send back")
    review(translation, other, texts=THEIRS)
    page.go_back()
    holds(page, STORED | {FIRST: THEIRS[0], SECOND: THEIRS[1]})
    is_clean(page)
    assert page.evaluate("Object.keys(localStorage)") == []


def test_text_typed_while_a_submit_is_on_its_way_is_kept(page, url):
    fill(page, TYPED)
    page.evaluate("""() => {
        document.querySelector("[value=accept]").click();
        document.getElementById("note").value = "One more thing";
    }""")
    page.wait_for_url("**/results/")
    page.goto(url)
    holds(page, {COMMENT: "", NOTE: "One more thing"})


def test_two_tabs_keep_their_own_text_and_one_acting_leaves_the_others(page, url):
    fill(page, TYPED)
    second = new_tab(page, url)
    holds(second, STORED)
    expect(second.get_by_label(OFFER)).to_have_count(3)
    own = {FIRST: "Doosre tab se 5 😂", NOTE: "From the second tab"}
    fill(second, own)
    second.get_by_role("button", name="Drop this").first.click()
    for tab, texts in [(page, TYPED), (second, own)]:
        tab.reload()
        holds(tab, texts)
    submit(page)
    second.reload()
    holds(second, own | {COMMENT: ""})
    expect(second.get_by_label(CLASH)).to_have_value(TYPED[FIRST])
    expect(second.get_by_label(OFFER)).to_have_count(0)


def test_text_that_a_second_tab_used_and_sent_does_not_come_back_in_the_first(page, url):
    fill(page, {COMMENT: "Too formal"})
    second = new_tab(page, url)
    click(second, "Use this")
    submit(second)
    assert Review.objects.get().comments.get().text == "Too formal"
    page.reload()
    is_clean(page)


def test_two_closed_tabs_are_both_brought_back_on_a_phone(sign_in, lead, url):
    page = sign_in(lead, **PHONE)
    tabs = {note: new_tab(page, url) for note in ("Older", "Newer")}
    for note, tab in tabs.items():
        fill(tab, {NOTE: note})
        tab.goto("about:blank")
    page.goto(url)
    holds(page, {NOTE: "Newer"})
    expect(page.get_by_label(OFFER)).to_have_value("Older")
    assert_accessible(page)
    click(page, "Drop this")
    page.reload()
    expect(page.get_by_label(OFFER)).to_have_count(0)


def test_a_record_in_the_older_format_is_offered(page, lead, translation):
    record = {"values": {"note": "From before"}, "at": time.time() * 1000}
    key = f"panch:{lead.pseudonym}:form:review:{translation.pk}:1:0"
    page.evaluate("([key, record]) => localStorage.setItem(key, record)", [key, json.dumps(record)])
    page.reload()
    click(page, "Use this")
    page.reload()
    holds(page, {NOTE: "From before"})
    expect(page.get_by_label(OFFER)).to_have_count(0)


@pytest.mark.parametrize("trouble", NO_STORAGE)
def test_without_storage_leaving_asks_first_and_submitting_does_not(page, trouble):
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.add_init_script(NO_STORAGE[trouble])
    page.reload()
    page.get_by_label(NOTE).click()
    fill(page, TYPED)
    expect(page.get_by_text("storage is full or blocked")).to_be_visible()
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")
    holds(page, TYPED)
    submit(page)
    assert (asked, stored_texts()[0]) == (["beforeunload"], TYPED[FIRST])


@pytest.mark.parametrize("trouble", ["offline", "signed out"])
def test_without_storage_a_submit_that_would_fail_stays_on_the_page(page, sign_in, lead, trouble):
    page.add_init_script(NO_STORAGE["full"])
    page.reload()
    fill(page, TYPED)
    if trouble == "offline":
        page.context.set_offline(True)
    else:
        Session.objects.all().delete()
    click(page, "Send back")
    expect(page.locator("#kept-unsent")).to_be_focused()
    holds(page, TYPED)
    assert_accessible(page)
    page.context.set_offline(False)
    sign_in(lead, page.context.new_page())
    submit(page, "Send back")
    assert (Review.objects.get().decision, stored_texts()[0]) == ("returned", TYPED[FIRST])


def test_after_a_sign_in_in_another_tab_only_the_same_person_submits(page, sign_in, lead, other):
    fill(page, TYPED)
    second = sign_in(other, page.context.new_page())
    click(page, "Accept")
    expect(page.get_by_text("no longer signed in as lead")).to_be_visible()
    assert not Review.objects.exists()
    sign_in(lead, second)
    submit(page)
    assert (Review.objects.get().reviewer, stored_texts()[0]) == (lead, TYPED[FIRST])


@pytest.mark.parametrize("is_refused", [False, True])
def test_guidelines_outlast_another_leads_version(page, address, is_refused):
    page.goto(f"{address}/campaigns/chats/guidelines/")
    is_clean(page)
    fill(page, {"Text": "Mine\n\nIn two parts\n"})
    guidelines.revise(Campaign.objects.get(), "Theirs")
    if is_refused:
        submit(page, "Save as a new version")
        expect(page.get_by_label(CLASH)).to_have_value("Theirs")
    page.reload()
    holds(page, {"Text": "Mine\n\nIn two parts\n"})
    expect(page.get_by_label(CLASH)).to_have_value("Theirs")
    expect(page.locator("#preview")).to_contain_text("In two parts")
    assert_accessible(page)
    click(page, "Keep mine")
    submit(page, "Save as a new version")
    assert guidelines.current(Campaign.objects.get()).text == "Mine\n\nIn two parts"
    guidelines.revise(Campaign.objects.get(), "Theirs again")
    page.reload()
    holds(page, {"Text": "Theirs again"})
    is_clean(page)
