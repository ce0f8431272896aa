import pytest

from annotation.errors import NotAllowed
from annotation.models import Revision
from annotation.quality import holds
from corpora.errors import Refusal
from tests.support.gold import configure
from tests.support.study import (
    Caller,
    answer,
    answer_everything,
    answers,
    campaign_of,
    claim,
    counted,
    team,
)

pytestmark = pytest.mark.usefixtures("sqlite")


@pytest.mark.parametrize(
    ("state", "reason"),
    [("draft", "not_launched"), ("paused", "paused"), ("closed", "closed"), ("archived", "closed")],
)
def test_only_an_open_campaign_gives_tasks(state, reason):
    campaign = campaign_of()
    [member] = team(campaign, 1)
    configure(campaign, state=state)
    assert claim(member).reason == reason


def test_a_task_in_hand_can_be_finished_during_a_pause():
    campaign = campaign_of(2)
    [member] = team(campaign, 1)
    held = claim(member)
    configure(campaign, state="paused")
    assert claim(member) == held
    answer(held)
    assert (counted(campaign)["0"], claim(member).reason) == (["ann-0"], "paused")


def test_after_closing_an_answer_is_kept_uncounted_and_a_correction_is_refused():
    campaign = campaign_of(2)
    [member] = team(campaign, 1)
    first, second = answer(claim(member)), claim(member)
    configure(campaign, state="closed")
    assert answer(second).state == "submitted"
    assert counted(campaign) == {"0": ["ann-0"], "1": []}
    assert answer(first).revision_number == 1  # a retry still succeeds
    with pytest.raises(Refusal, match="closed"):
        answer(first, revision=2, content=False)


def test_a_quota_ends_one_persons_work_and_raising_it_lets_them_go_on():
    campaign = campaign_of(4)
    configure(campaign, quota=2)
    [member] = team(campaign, 1)
    assert (len(answer_everything(member)), claim(member).reason) == (2, "quota")
    configure(campaign, quota=3)
    assert len(answer_everything(member)) == 1


def test_nobody_gets_a_task_before_consenting():
    campaign = campaign_of()
    configure(campaign, consent_text="We store your answers.")
    with pytest.raises(NotAllowed, match="consent"):
        claim(*team(campaign, 1))


def test_pausing_someone_frees_their_seat_and_keeps_their_answers():
    campaign = campaign_of(2, overlap=1)
    paused, other = team(campaign, 2)
    answer(claim(paused))
    held = claim(paused)
    holds.pause(paused, by=None)
    assert (claim(paused).reason, claim(other).task) == ("on_hold", held.task)
    assert counted(campaign)["0"] == ["ann-0"]
    holds.resume(paused, by=None)
    assert claim(paused).reason == "leased"


def test_an_answer_records_the_guidelines_that_its_author_had():
    campaign = campaign_of()
    configure(campaign, guideline_version=3)
    for member, said in zip(team(campaign, 3), (2, None, 9), strict=True):
        caller = Caller(member)
        path, shown = caller.take()
        caller.post(f"{path}/submit/", answers(shown) | {"guideline_version": said})
    assert [revision.guideline_version for revision in Revision.objects.order_by("pk")] == [2, 3, 3]
