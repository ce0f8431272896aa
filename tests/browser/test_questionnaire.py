"""The page that a kind gets with no script of its own, whatever its questions and source."""

from playwright.sync_api import expect

from annotation.accounts import members
from annotation.models import Assignment, Campaign
from annotation.questions import answer_store
from annotation.questions.types import Scale, YesNo
from tests.browser.pages import assert_accessible, expect_answered, press
from tests.support.study import campaign_of

QUESTIONS = (
    YesNo("faithful", "Faithful", "Does the source support all of it?"),
    Scale("brevity", "Brevity", "How concise is it?", lowest=0, highest=7),
)


def test_each_question_takes_its_own_keys_beside_a_source_that_is_no_chat(sqlite, sign_in):
    member = members.add(campaign_of(1), "asha")
    # Rating's page is the shared one with other words.
    Campaign.objects.update(kind="rating", stored_questions=[one.to_json() for one in QUESTIONS])
    page = sign_in(member)
    expect(page.locator("#task:not([inert]) .answer.current:focus")).to_be_visible()
    expect(page.locator("#source")).to_have_text("Source 0.")
    assert_accessible(page)
    press(page, "3", "n", "y", "8", "0", "y", "7", "Enter")  # 3, the first y and 8 do not apply
    expect_answered(page, 1)
    assignment = Assignment.objects.get()
    stored = answer_store.latest(assignment)
    assert [stored[pk] for pk in assignment.shown_order] == [
        {"faithful": False, "brevity": 0},
        {"faithful": True, "brevity": 7},
    ]
