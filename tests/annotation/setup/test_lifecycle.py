import pytest
from django.template.loader import render_to_string

from annotation import kinds
from annotation.accounts import members
from annotation.accounts.erasure import erasing
from annotation.models import Assignment, Campaign
from annotation.quality import gold
from annotation.quality.exclusion import preview
from annotation.setup import campaigns, lifecycle
from corpora.chats import import_chats
from corpora.errors import Refusal
from generation.overgeneration import runs
from tests.support.gold import make_gold
from tests.support.study import (
    answer,
    campaign_of,
    claim,
    corpus_of,
    counted,
    pass_minutes,
    record,
    team,
)
from tests.support.translation import campaign_of_chats, chat, work

pytestmark = pytest.mark.usefixtures("sqlite")
AT_CLOSING = {"0": ["ann-1"], "1": ["ann-2"], "2": []}


def draft():
    return campaigns.create(
        "pilot", kind="admissibility", corpus=corpus_of([record(1)]), state="draft"
    )


def test_the_buttons_take_a_campaign_through_its_life_and_may_be_pressed_twice(signed_in):
    campaign = draft()
    lead = signed_in(members.add(campaign, "lead", role="lead"))
    assert "Before you launch" in render_to_string("setup/lifecycle.html", {"campaign": campaign})
    states = []
    for move in ("launch", "pause", "resume", "close", "archive", "unarchive", "reopen"):
        for _ in range(2):
            lead.post("/campaigns/pilot/state/", {"move": move})
        states.append(Campaign.objects.get().state)
    assert states == ["open", "paused", "open", "closed", "archived", "closed", "open"]
    assert campaign.audit_entries.filter(actor__username="lead").count() == 7
    assert (
        "its state is open"
        in lead.post("/campaigns/pilot/state/", {"move": "archive"}, follow=True).text
    )
    assert lead.post("/campaigns/pilot/state/", {"move": "delete"}).status_code == 400


def test_an_archived_draft_stops_its_generation_and_comes_back_as_a_draft(panch):
    campaign = draft()
    run, _ = runs.start(campaign.corpus, model="starter", lengths=[7], beam=1)
    assert panch("campaign", "archive", "pilot").code == 0
    assert runs.progress(run).counts["cancelled"] == 1
    assert "cannot launch" in panch("campaign", "launch", "pilot").err
    panch("campaign", "unarchive", "pilot")
    assert "pilot (draft)" in panch("campaign", "list").out


def test_an_answer_after_closing_counts_only_once_the_campaign_is_reopened(signed_in):
    campaign = campaign_of(overlap=1)
    assignment = claim(*team(campaign, 1))
    lead = signed_in(members.add(campaign, "lead", role="lead"))
    assert "1 person has a task in hand" in lead.get("/campaigns/pilot/close/").text
    lifecycle.move(campaign, "close")
    assert Assignment.objects.get().state == "expired"
    answer(assignment)
    assert counted(campaign) == {"0": []}
    with pytest.raises(Refusal, match="reopen it first"):
        campaigns.set_overlap(campaign, 2)
    lifecycle.move(campaign, "reopen")
    assert counted(campaign) == {"0": ["ann-0"]}


def test_closed_campaigns_get_no_tasks_and_catch_up_when_reopened():
    both = [campaign_of(), campaign_of_chats()]
    for campaign in both:
        lifecycle.move(campaign, "close")
    corpus_of([record("new", candidates=["Short."])], "pilot")
    import_chats("chats", [chat("new")])
    work()
    assert [campaign.tasks.count() for campaign in both] == [1, 1]
    for campaign in both:
        lifecycle.move(campaign, "reopen")
    work()
    assert [campaign.tasks.count() for campaign in both] == [2, 2]


@pytest.fixture
def closed():
    """One seat a set. Each of the two late ones has an answer that came without a seat."""
    campaign = campaign_of(3, overlap=1)
    overtaken, punctual, after_closing, _ = team(campaign, 4)
    lapsed = claim(overtaken)
    pass_minutes(60)
    taken = claim(punctual)
    answer(lapsed, content=False)
    answer(taken)
    answer(claim(after_closing))
    in_hand = claim(after_closing)
    lifecycle.move(campaign, "close")
    answer(in_hand)
    assert counted(campaign) == AT_CLOSING
    return campaign


def member_of(campaign, number):
    return campaign.members.get(person__username=f"ann-{number}")


def verdicts(campaign):
    return list(kinds.of(campaign).tables(campaign)["verdicts"].lines(campaign, "jsonl"))


@pytest.mark.parametrize(
    "act",
    [
        lambda member: members.remove(member, keep_votes=True),
        lambda member: members.remove(member, keep_votes=False),
        lambda member: erasing.erase(member.person, by=None),
    ],
    ids=["remove", "exclude", "erase"],
)
def test_someone_who_leaves_a_closed_campaign_seats_no_late_answer(closed, act):
    before, idle = verdicts(closed), member_of(closed, 3)
    assert preview(idle).late_answers == 0
    act(idle)
    assert (counted(closed), verdicts(closed)) == (AT_CLOSING, before)


def test_an_exclusion_after_closing_takes_only_their_votes_until_it_is_reopened(closed):
    punctual = member_of(closed, 1)
    assert (preview(punctual).answers, preview(punctual).late_answers) == (1, 0)
    members.remove(punctual, keep_votes=False)
    assert counted(closed) == {"0": [], "1": ["ann-2"], "2": []}
    lifecycle.move(closed, "reopen")
    assert counted(closed) == {"0": ["ann-0"], "1": ["ann-2"], "2": ["ann-2"]}


@pytest.mark.parametrize("number", [0, 1, 2])
def test_undoing_an_exclusion_after_closing_gives_the_results_as_they_were(closed, number):
    member = member_of(closed, number)
    members.remove(member, keep_votes=False)
    assert preview(member).answers == [0, 1, 1][number]
    members.restore(member)
    assert counted(closed) == AT_CLOSING


@pytest.mark.parametrize("document", [0, 2])
def test_gold_returns_to_a_closed_campaign_with_the_votes_that_it_had(closed, document):
    gold.withdraw(make_gold(closed, document, "example"), by=None)
    assert counted(closed) == AT_CLOSING
