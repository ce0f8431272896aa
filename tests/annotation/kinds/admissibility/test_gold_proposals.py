import pytest

from annotation.engine import gold_scheduling
from annotation.engine.gold_scheduling import GoldScore
from annotation.kinds.admissibility import gold_proposals, tasks
from annotation.kinds.admissibility.results import results
from annotation.models import GoldProposal, Member
from annotation.quality import gold, scores
from annotation.setup import campaigns
from generation.ml.selectors.corruptions import Kind
from tests.generation.ml.selectors.test_corruptions import PAIRS
from tests.support.gold import configure
from tests.support.models import capitalised_names
from tests.support.people import client_of, lead_of
from tests.support.rating import exported
from tests.support.study import answer, answer_everything, claim, corpus_of, counted, record, team
from tests.support.translation import work


@pytest.fixture
def campaign(database, monkeypatch):
    monkeypatch.setattr(tasks, "find_entities", capitalised_names)
    records = [record(n, s, ["One.", "Two."], summary) for n, (s, summary) in enumerate(PAIRS[:6])]
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus_of(records), overlap=1)
    gold_proposals.request(campaign)
    work()
    return campaign


def approve(campaign, use="check", **changes):
    draft = GoldProposal.objects.order_by("pk").first()
    form = {f"keep-{kind.name}": "on" for kind in Kind} | {"use": use}
    form |= {f"text-{Kind(kind).name}": text for kind, text in draft.corruptions.items()}
    client = client_of(lead_of(campaign).person)
    return client.post(f"/campaigns/pilot/gold/drafts/{draft.pk}/", form | changes)


def test_nothing_changes_until_a_lead_approves(campaign):
    assert gold_proposals.waiting(campaign).count() == 5
    assert campaign.study_tasks.count() == campaign.tasks.count() == 6


def test_each_corruption_is_scored_only_on_the_question_that_it_breaks(campaign):
    for _ in range(2):  # a second click
        assert approve(campaign).status_code == 302
    [item] = gold.items(campaign, "check")
    scored = [{q.field: value for q, value in row.answers.items()} for row in item.rows]
    breaks = ["truthful", "truthful", "content", "truthful", "grammatical"]
    assert scored == [{}, *({question: 0} for question in breaks)]
    assert item.rows[2].candidate.text == "Council not to close the old library in Lima."


def test_a_lead_may_drop_and_reword_corruptions_and_vouch_for_the_original(campaign):
    changes = {"keep-SWAP": "", "text-ENTITY": "Council shuts <b>Rome</b>.", "is_sound": "on"}
    approve(campaign, "quiz", **changes)
    [member] = team(campaign, 1)
    assignment = claim(member)
    assert "Council shuts <b>Rome</b>." in [c.text for c in assignment.task.distinct_candidates]
    answer(assignment)  # yes to everything
    assert scores.quiz_score(member) == GoldScore(right=3, answers=7, tasks=1)


def test_a_draft_with_nothing_kept_is_refused_and_stays(campaign):
    reply = approve(campaign, **{f"keep-{kind.name}": "" for kind in Kind})
    assert "Keep at least one corruption" in reply.text
    assert gold_proposals.waiting(campaign).count() == 5


def test_the_sources_own_set_leaves_the_results_and_returns_with_its_votes(campaign):
    configure(campaign, check_rate=1)
    first, second = team(campaign, 2)
    answer_everything(first)
    before = counted(campaign)
    approve(campaign)
    assert results(campaign).sources == len(exported(campaign, "documents", "id")) == 5
    campaigns.set_overlap(campaign, 2)  # checks come only between real tasks
    answer(claim(Member.objects.get(pk=second.pk)))
    campaigns.set_overlap(campaign, 1)
    stand_in = campaign.tasks.get(gold_use="check")
    assert second.assignments.get().task == stand_in

    gold.withdraw(stand_in, by=None)
    gold.withdraw(stand_in, by=None)
    campaign.refresh_from_db()
    assert (counted(campaign), campaign.task_count, results(campaign).judged) == (before, 6, 12)
    assert scores.recent_check_score(second).answers == 0
    client = client_of(lead_of(campaign).person)
    for path in ("gold/", "sets/", f"gold/{stand_in.pk}/", "results/", "annotators/", ""):
        assert client.get(f"/campaigns/pilot/{path}", follow=True).status_code == 200


def test_nobody_is_tested_on_a_source_that_they_have_judged(campaign):
    veteran, newcomer = team(campaign, 2)
    answer_everything(veteran)
    approve(campaign)
    assert [bool(gold_scheduling.next_task(member, "check")) for member in (veteran, newcomer)] == [
        False,
        True,
    ]


def test_a_new_campaign_never_takes_the_corruptions(campaign):
    approve(campaign)
    other = campaigns.create("other", kind="admissibility", corpus=campaign.corpus)
    assert {len(task.distinct_candidates) for task in other.tasks.all()} == {2}
