from collections import Counter

import pytest

from annotation import engine
from annotation.accounts import members
from annotation.engine import leases
from annotation.errors import Conflict
from annotation.kinds.preference import pairs
from annotation.kinds.systems import setup
from tests.support import rating
from tests.support.people import client_of, lead_of
from tests.support.preference import TEXTS, campaign_of, choose, choose_everything, rows, shown
from tests.support.study import claim

FIVE = {name: f"The summary by {name}." for name in "vwxyz"}
TWO = {name: TEXTS[name] for name in ("good", "poor")}


def meetings(campaign):
    return Counter(frozenset((one.a.system, one.b.system)) for one in pairs.of(campaign))


def test_without_a_cap_every_two_systems_meet_on_every_source(sqlite):
    campaign = campaign_of(4)
    assert (campaign.task_count, list(meetings(campaign).values())) == (12, [4, 4, 4])


def test_with_a_cap_all_pairs_of_systems_meet_about_equally_often_also_as_the_sample_grows(sqlite):
    campaign = campaign_of(20, texts=FIVE, lineup={"max_pairs": 3, "sample_size": 7})
    assert sorted(meetings(campaign).values()) == [2] * 9 + [3]
    choose(claim(members.add(campaign, "asha")), FIVE)
    setup.change(campaign, sample_size=20)
    assert list(meetings(campaign).values()) == [6] * 10
    assert set(Counter(one.document for one in pairs.of(campaign)).values()) == {3}
    with pytest.raises(Conflict, match="all that can change is a larger sample"):
        setup.change(campaign, max_pairs=4)


def test_a_lone_annotator_sees_each_system_on_the_left_in_half_of_the_tasks_in_no_pattern(sqlite):
    campaign = campaign_of(40, texts=TWO, overlap=1)
    done = choose_everything(campaign, "asha").assignments.order_by("pk")
    lefts = "".join(shown(one)[0][0] for one in done)
    assert lefts.count("g") == 20
    assert lefts not in ("gp" * 20, "pg" * 20, "g" * 20 + "p" * 20, "p" * 20 + "g" * 20)
    assert {one.aliases[0] < one.aliases[1] for one in done if shown(one)[0] == "good"} == {
        True,
        False,
    }


def test_sides_alternate_among_the_answers_whoever_skips_or_leaves(sqlite):
    campaign = campaign_of(1, texts=TWO, overlap=4)
    people = (members.add(campaign, f"person{n}") for n in range(9))
    counted = []
    for act in ("answer", "skip", "answer", "leave", "skip", "answer", "leave", "answer"):
        assignment = claim(member := next(people))
        if act == "answer":
            counted.append(shown(choose(assignment))[0])
        elif act == "skip":
            engine.skip(assignment)
        else:
            leases.end_lease_of(member)
    assert counted[0] != counted[1]
    assert counted[2] != counted[3]


def test_someone_who_returns_to_an_expired_task_keeps_their_side_and_the_balance(sqlite):
    campaign = campaign_of(1, texts=TWO, overlap=2)
    asha, ravi = (members.add(campaign, name) for name in ("asha", "ravi"))
    first = shown(claim(asha))
    leases.end_lease_of(asha)
    assert shown(choose(claim(ravi))) == first[::-1]
    assert shown(claim(asha)) == first


def test_equal_texts_are_a_tie_that_nobody_is_shown(sqlite):
    campaign = campaign_of(1, texts=TWO | {"twin": TEXTS["good"]}, overlap=2)
    for name in ("asha", "ravi"):
        assert choose_everything(campaign, name, ("good", "twin")).answered_count == 2
    ties = [row for row in rows(campaign, "votes") if row["equal_texts"] == "true"]
    assert [(row["annotator"], row["winner"]) for row in ties] == [("", "tie")] * 2
    [contest] = pairs.results(campaign).contests
    counts = dict(zip(contest.names, contest.ranking.counts, strict=True))
    assert counts == {"good": (2, 2, 0), "twin": (2, 2, 0), "poor": (0, 0, 4)}
    assert contest.ranking.raters == 2
    lead, aside = client_of(lead_of(campaign).person), campaign.tasks.get(gold_use="aside")
    assert (
        "2 pairs from 1 article are judged (besides 1 tie"
        in lead.get("/campaigns/pilot/systems/").text
    )
    assert "count as a tie" in lead.get(f"/campaigns/pilot/sets/{aside.pk}/").text


def test_pairs_of_chats_follow_the_systems_until_work_begins(sqlite):
    campaign = rating.campaign_of(2, kind="preference", texts={"good": "One."})
    assert setup.obstacle(campaign) == "a pair takes two systems, and there is only good"
    rating.add_systems(campaign.corpus, {"fair": "Two.", "poor": "Three."})
    assert campaign.tasks.count() == 6


def test_the_cap_is_a_flag_and_a_field_of_preference_campaigns_only(sqlite, panch):
    campaign = campaign_of(4)
    create = ("campaign", "create", "--corpus", "pilot", "--sample", 3, "--pairs", 2, "--kind")
    assert "6 pairs from 3 articles are judged" in panch(*create, "preference", "two").err
    assert "--pairs is for preference only" in panch(*create, "rating", "three").err
    lead = client_of(lead_of(campaign).person)
    lead.post("/campaigns/pilot/systems/lineup/", {"sample_size": 4, "seed": 0, "max_pairs": 1})
    assert campaign.tasks.count() == 4
