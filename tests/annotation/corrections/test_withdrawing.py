import pytest

from annotation.accounts import members
from annotation.corrections import withdrawing
from annotation.engine import Done
from annotation.errors import Conflict
from annotation.models import Campaign
from annotation.monitoring.progress import progress
from annotation.quality import gold
from annotation.setup import campaigns
from tests.support.corrections import correct, document, every_export, exported, restore, withdraw
from tests.support.gold import make_gold
from tests.support.study import (
    answer,
    answer_everything,
    campaign_of,
    claim,
    corpus_of,
    counted,
    record,
    team,
)

pytestmark = pytest.mark.usefixtures("database")


def test_the_campaign_finishes_without_it_and_restoring_brings_everything_back():
    campaign = campaign_of(2, overlap=2)
    a, b = team(campaign, 2)
    answer(claim(a))
    before = every_export(campaign)
    withdraw(campaign)
    for table, column in (("verdicts", "document"), ("documents", "id")):
        assert exported(campaign, table, column) == [("1",)]
    assert exported(campaign, "votes") == []
    restore(campaign)
    assert every_export(campaign) == before

    withdraw(campaign)
    assert [len(answer_everything(member)) for member in (a, b)] == [1, 1]
    assert (claim(b), progress(campaign).tasks, progress(campaign).missing_answers) == (
        Done(),
        1,
        0,
    )
    restore(campaign)
    assert [len(answer_everything(member)) for member in (a, b)] == [0, 1]
    actions = campaign.audit_entries.filter(action__endswith="source").order_by("pk")
    assert [one.action for one in actions] == ["Withdrew a source", "Restored a source"] * 2


def test_an_answer_that_comes_meanwhile_counts_only_after_the_restore():
    campaign = campaign_of(1, overlap=1)
    held = claim(*team(campaign, 1))
    withdraw(campaign)
    assert not answer(held).has_seat
    restore(campaign)
    assert counted(campaign) == {"0": ["ann-0"]}


def test_a_second_click_does_nothing_and_a_stale_count_is_refused():
    campaign = campaign_of(1)
    answer(claim(*team(campaign, 1)))
    with pytest.raises(Conflict, match="now has 1 answer"):
        withdrawing.withdraw(campaign, document(campaign), answers=0, by=None)
    assert [withdraw(campaign) for _ in range(2)][1] == "The source is withdrawn already."
    with pytest.raises(Conflict, match="restore it first"):
        correct(campaign, "New.", "keep")
    Campaign.objects.update(state="closed")
    with pytest.raises(Conflict, match="reopen"):
        restore(campaign)
    Campaign.objects.update(state="open")
    assert [restore(campaign) for _ in range(2)][1] == "The source is not withdrawn."
    assert campaign.seats.count() == 5


def test_gold_comes_back_as_gold_and_a_redone_task_stays_replaced():
    campaign = campaign_of(2, overlap=1)
    make_gold(campaign, "0", "quiz")
    correct(campaign, "New.", id="1")
    for id in "01":
        withdraw(campaign, id)
    assert gold.items(campaign, "quiz") == []
    for id in "01":
        restore(campaign, id)
    uses = campaign.tasks.order_by("pk").values_list("gold_use", flat=True)
    assert list(uses) == ["quiz", "replaced", ""]


def test_it_holds_for_candidates_that_come_later_and_in_this_campaign_only():
    campaign = campaign_of(1, overlap=1)
    other = campaigns.create("other", kind="admissibility", corpus=campaign.corpus, overlap=1)
    corpus_of([record("bare")], "pilot")
    withdraw(campaign, "bare")
    corpus_of([record("bare", candidates=["Short."])], "pilot")
    assert len(answer_everything(members.add(other, "theirs"))) == 2
    assert len(answer_everything(member := members.add(campaign, "ours"))) == 1
    restore(campaign, "bare")
    assert len(answer_everything(member)) == 1
