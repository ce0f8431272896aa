import json

import pytest

from annotation import kinds
from annotation.accounts import members
from annotation.quality import disputes
from tests.support.study import answer, campaign_of, claim, team


@pytest.fixture
def campaign(sqlite):
    """Five sets: unanimous, 4 to 1, 3 to 2, unanimous and flagged, and an unfinished 1 to 1."""
    campaign = campaign_of(5, texts=["Twice.", "Twice."])
    for number, member in enumerate(team(campaign, 5)):
        for noes in (0, 1, 2, 0, 1)[: 5 if number < 2 else 4]:
            answer(claim(member), truthful=number >= noes)
    campaign.tasks.get(document__external_id=3).assignments.first().flags.create(reason="Garbled.")
    return campaign


def open_documents(campaign):
    ids = dict(campaign.tasks.values_list("pk", "document__external_id"))
    return [ids[dispute.task] for dispute in disputes.queue(campaign) if not dispute.is_settled]


def test_flagged_sets_come_first_and_then_the_closest(campaign):
    assert open_documents(campaign) == ["3", "2", "1"]


def test_a_ruling_stands_beside_the_majority_and_earlier_ones_are_kept(campaign, signed_in):
    lead = signed_in(members.add(campaign, "lead", role="lead"))
    task = campaign.tasks.get(document__external_id=2)
    field = f"truthful-{task.distinct_candidates[0].pk}"
    for value in (1, 0, 0):
        lead.post(f"/campaigns/pilot/disputes/{task.pk}/", {field: value})
    lines = kinds.of(campaign).tables(campaign)["verdicts"].lines(campaign, "jsonl")
    columns = (
        "truthful",
        "admissible",
        "adjudicated_content",
        "adjudicated_truthful",
        "adjudicated_admissible",
    )
    rows = [tuple(json.loads(line)[column] for column in columns) for line in lines]
    assert rows[4:6] == [(True, True, None, False, False)] * 2
    assert rows[0] == (True, True, None, None, None)
    assert (task.adjudications.count(), open_documents(campaign)) == (2, ["3", "1"])


def test_a_set_returns_to_the_queue_when_it_is_flagged_again(campaign):
    lead = members.add(campaign, "lead", role="lead").person
    task = campaign.tasks.get(document__external_id=3)
    for _ in range(2):
        disputes.adjudicate(task, {}, by=lead)
        assert "3" not in open_documents(campaign)
        task.assignments.last().flags.create(reason="Still garbled.")
        assert "3" in open_documents(campaign)
