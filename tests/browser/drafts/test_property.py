"""Whatever tabs, network and login do, what was typed is stored, given up in view, or on offer."""

import os
from pprint import pformat

import pytest

from annotation.accounts import members
from annotation.engine import edits
from tests.browser.drafts.tabs import Tabs
from tests.support import rating, translation

SEEDS = range(int(os.environ.get("DRAFT_SEEDS", "6")))
ACTIONS = 120
CAMPAIGNS = {
    "rating": lambda slug: rating.campaign_of(3, texts={"only": "Hello."}, overlap=1, slug=slug),
    "translation": lambda slug: translation.campaign_of_chats(["A: Hi\nB: Bye"] * 3, slug=slug),
}
each_kind = pytest.mark.parametrize("kind", CAMPAIGNS)


@pytest.fixture
def run(kind, sign_in, new_page, address):
    page = new_page()
    page.clock.install(time="2030-01-01T00:00")
    page.clock.pause_at("2030-01-01T01:00")  # so that no request times out by itself

    def run(seed):
        campaign = CAMPAIGNS[kind](f"seed-{seed}")
        member = members.add(campaign, "annotator")
        reviewer = members.add(campaign, "lead", role="lead")
        if seed == SEEDS[0]:
            sign_in(members.add(CAMPAIGNS[kind]("first-page"), "annotator"), page)
            page.goto(f"{address}/account/")
        tabs = Tabs(page, member, reviewer, seed)
        for _ in range(ACTIONS):
            tabs.act_at_random()
        return tabs

    return run


@each_kind
def test_no_edit_is_lost_and_no_answer_counts_twice(run):
    submits = 0
    for seed in SEEDS:
        tabs = run(seed)
        assert tabs.lost() == [], f"Seed {seed}:\n{pformat(tabs.log, width=200)}"
        tabs.member.refresh_from_db()
        answered = tabs.member.assignments.filter(state="submitted")
        assert tabs.member.answered_count == answered.count()
        submits += sum(assignment.revision_number for assignment in answered)
    assert submits >= len(SEEDS)


@each_kind
def test_edits_are_lost_without_the_version_check(run, monkeypatch):
    monkeypatch.setattr(edits, "_check_seen", lambda *_: None)
    assert any(run(seed).lost() for seed in SEEDS)
