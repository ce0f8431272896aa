"""A judge's answers are never a person's."""

import pytest

from annotation import kinds
from annotation.accounts import members
from annotation.models import Campaign, Seat
from annotation.monitoring.progress import progress
from tests.support import preference, rating, study
from tests.support.judges import ALL_YES, judged
from tests.support.people import client_of, lead_of
from tests.support.translation import work


def admissibility():
    campaign = study.campaign_of(3, overlap=3)
    for member, truthful in zip(study.team(campaign, 2), (True, False), strict=True):
        study.answer_everything(member, truthful=truthful)
    return campaign, ALL_YES


def ratings():
    campaign = rating.campaign_of(3)
    rating.rate_everything(campaign, "asha")
    rating.rate_everything(campaign, "ravi", dict.fromkeys(rating.USUAL, 2))
    return campaign, {one.field: 1 for one in campaign.questions}


def preferences():
    campaign = preference.campaign_of(3)
    preference.choose_everything(campaign, "asha")
    preference.choose_everything(campaign, "ravi", preference.BEST_FIRST[::-1])
    return campaign, {"overall": "first"}


each_kind = pytest.mark.parametrize("made", [admissibility, ratings, preferences])


def peoples_side(lead):
    campaign = Campaign.objects.get()
    tables = kinds.of(campaign).tables(campaign)
    replies = [
        lead.get(f"/api/v1/campaigns/pilot/{route}/") for route in ("results", "disputes", "sets")
    ]
    assert [reply.status_code for reply in replies] == [200] * 3
    return (
        {n: list(t.lines(campaign, "csv")) for n, t in tables.items() if "model-" not in n},
        [reply.json() for reply in replies],
        progress(campaign),
        list(Seat.objects.order_by("pk").values()),
        list(campaign.members.order_by("pk").values()),
    )


@each_kind
def test_nothing_of_peoples_changes(sqlite, stand_in, made):
    campaign, reply = made()
    lead, third = client_of(lead_of(campaign).person), members.add(campaign, "third")
    annotator = client_of(third.person)

    def task():
        given = annotator.post("/api/v1/campaigns/pilot/next/").json()["assignment"]
        return {name: value for name, value in given.items() if "lease" not in name}

    work()  # the systems' scores
    before = task(), peoples_side(lead)
    stand_in.answer = lambda prompt: reply
    assert judged(campaign, stand_in.register()).answers.exists()
    assert (task(), peoples_side(lead)) == before


@each_kind
def test_model_votes_have_the_columns_of_votes_and_cannot_be_imported(sqlite, stand_in, made):
    campaign, reply = made()
    stand_in.answer = lambda prompt: reply
    judged(campaign, stand_in.register())
    people, models = (preference.export(campaign, name) for name in ("votes", "model-votes"))
    assert people.splitlines()[0] == models.splitlines()[0]
    assert "'lab' is a model judge" in preference.imported(campaign, models).error
    assert preference.export(campaign, "votes") == people
