"""A rating campaign with any questions, and its annotator's page. The text is model-written."""

from playwright.sync_api import expect

from annotation.accounts import members
from annotation.models import Assignment
from annotation.questions import answer_store
from annotation.setup import campaigns
from tests.browser.pages import expect_answered
from tests.support import rating


def member_for(questions, *summaries, corpus=None, role="annotator", **options):
    corpus = corpus or rating.corpus_of()
    rating.add_systems(corpus, {f"system-{at}": text for at, text in enumerate(summaries)})
    campaign = campaigns.create(
        "pilot", kind="rating", corpus=corpus, overlap=1, questions=questions, **options
    )
    return members.add(campaign, "asha", role=role)


def ready(page):
    expect(page.locator("#task:not([inert]) .answer.current:focus-within")).to_be_visible()
    return page


def cell(page, field):
    return page.locator(f".answer[data-field={field}]").first


def word(page, text):
    return page.locator(".markable").first.get_by_text(text, exact=True)


def submitted(page):
    """The answers to the campaign's one task, in the order shown."""
    expect_answered(page, 1)
    return stored()


def stored():
    assignment = Assignment.objects.get()
    answers = answer_store.latest(assignment)
    return [answers[pk] for pk in assignment.shown_order]
