import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.accounts import members
from annotation.corrections import history
from annotation.engine import Done
from annotation.errors import Conflict
from annotation.models import Answer, Assignment, Campaign, Revision, Task
from annotation.monitoring.progress import progress
from annotation.quality import disputes, gold
from annotation.setup import campaigns
from corpora.errors import Refusal
from tests.support import drafts
from tests.support.corrections import correct, document, every_export, exported
from tests.support.gold import configure, make_gold
from tests.support.people import lead_of
from tests.support.study import (
    Caller,
    answer,
    answer_everything,
    answers,
    campaign_of,
    claim,
    corpus_of,
    counted,
    record,
    team,
)

pytestmark = pytest.mark.usefixtures("database")
NEW = "Source zero."


def seen(campaign):
    return exported(campaign, "votes", "annotator", "source_version")


def test_kept_answers_count_and_say_that_they_saw_the_old_text():
    campaign = campaign_of(1, overlap=2)
    early, late = team(campaign, 2)
    answer(claim(early))
    assert correct(campaign, NEW, "keep") == "The source is saved as version 2, with 1 answer kept."
    answer(claim(late))

    assert seen(campaign) == [("ann-0", 1), ("ann-1", 2)]
    assert exported(campaign, "verdicts", "source", "votes") == [(NEW, 2)]
    assert exported(campaign, "documents", "id", "source", "source_version") == [("0", NEW, 2)]
    texts = exported(campaign, "source-versions", "source_version", "source", "redone")
    assert texts == [(1, "Source 0.", None), (2, NEW, False)]
    assert campaign.audit_entries.last().detail == "Document 0: version 2, with 1 answer kept."


def test_a_redo_takes_exactly_n_new_answers_and_deletes_none():
    campaign = campaign_of(3, overlap=2)
    a, b, c = team(campaign, 3)
    for member in (a, b):
        answer(claim(member), content=False)
    correct(campaign, NEW, "redo")
    assert (progress(campaign).answers, progress(campaign).seats) == (0, 6)
    assert claim(a).task.source == NEW  # before the untouched tasks

    for member in (a, b, c):
        answer_everything(member)
    assert counted(campaign) == {id: ["ann-0", "ann-1"] for id in "012"}
    assert exported(campaign, "votes", "document", "content", "source_version") == [
        *[("0", True, 2), ("1", True, 1), ("2", True, 1)]
    ]
    assert len(exported(campaign, "verdicts")) == 6
    assert Answer.objects.filter(values__content=False).count() == 4
    a = campaign.members.get(pk=a.pk)
    assert (a.answered_count, a.task_goal, a.campaign.task_count) == (4, 4, 3)


def test_excluding_someone_gives_no_seat_to_a_redone_answer():
    campaign = campaign_of(1, overlap=1)
    old, new = team(campaign, 2)
    answer(claim(old))
    correct(campaign, NEW, "redo")
    answer(claim(new))
    members.remove(new, keep_votes=False)
    assert counted(campaign) == {"0": []}


@pytest.mark.parametrize(("stated", "recorded"), [(None, 1), (1, 1), (2, 2), (9, 2)])
def test_a_submit_from_an_open_page_has_the_version_that_the_page_showed(stated, recorded):
    campaign = campaign_of(1, overlap=1)
    caller = Caller(*team(campaign, 1))
    path, ids = caller.take()
    correct(campaign, NEW, "keep")
    assert caller.post(f"{path}/reveal/").json() == {"source": NEW, "source_version": 2}
    reply = caller.post(f"{path}/submit/", answers(ids) | {"source_version": stated})
    assert reply.json()["counted"]
    assert seen(campaign) == [("ann-0", recorded)]


def test_a_page_that_is_open_during_a_redo_still_saves_and_its_answer_does_not_count():
    campaign = campaign_of(1, overlap=1)
    caller = Caller(*team(campaign, 1))
    path, ids = caller.take()
    correct(campaign, NEW, "redo")
    drafts.save(Assignment.objects.get(), 0, False)
    assert drafts.presented(Assignment.objects.get())["draft"]["retired"] == "replaced"
    assert caller.post(f"{path}/reveal/").json() == {"source": "Source 0."}

    reply = caller.post(f"{path}/submit/", answers(ids) | {"source_version": 2})
    assert reply.json() == {"revision": 1, "counted": False}
    assert Revision.objects.get().source_version == 1
    assert caller.post("campaigns/pilot/next/").json()["state"] == "assigned"


def test_another_campaign_and_a_second_import_leave_each_other_alone():
    campaign = campaign_of(2, overlap=1)
    other = campaigns.create("other", kind="admissibility", corpus=campaign.corpus, overlap=1)
    answer_everything(members.add(other, "theirs"))
    answer_everything(members.add(campaign, "ours"))
    before = every_export(other)
    correct(campaign, NEW, "redo")
    corpus_of([record(n, candidates=("Short.", "Rather longer.")) for n in range(2)], "pilot")

    assert every_export(other) == before
    assert "source_version" not in before["votes"][0]
    assert exported(campaign, "documents", "id", "source") == [("0", NEW), ("1", "Source 1.")]
    assert (campaign.corpus.documents.count(), campaign.study_tasks.count()) == (2, 2)


def test_a_stale_count_a_stale_version_and_a_missing_choice_are_refused():
    campaign = campaign_of(1)
    answer(claim(*team(campaign, 1)))
    with pytest.raises(Conflict, match="now has 1 answer, not 0"):
        correct(campaign, NEW, "redo", answers=0)
    with pytest.raises(Conflict, match="choose"):
        correct(campaign, NEW)
    correct(campaign, NEW, "redo")
    assert "nothing was changed" in correct(campaign, NEW, "redo", based_on=1, answers=1)
    with pytest.raises(Conflict, match="version 2"):
        correct(campaign, "Another lead's text.", "keep", based_on=1)
    assert (campaign.source_versions.count(), campaign.tasks.count()) == (1, 2)


@pytest.mark.parametrize(
    ("given", "cause"),
    [({"source": " "}, "empty"), ({"source": "a\0"}, "NUL"), ({"summary": "A."}, "not shown")],
)
def test_a_text_that_cannot_be_used_is_refused(given, cause):
    with pytest.raises(Refusal, match=cause):
        correct(campaign_of(1), **{"source": NEW} | given)


def test_a_closed_campaign_takes_no_correction():
    campaign = campaign_of(1)
    Campaign.objects.update(state="closed")
    with pytest.raises(Conflict, match="reopen"):
        correct(campaign, NEW)


def test_gold_and_rulings_stay_with_kept_work_and_end_with_a_redo():
    campaign = campaign_of(2, overlap=1)
    lead, check = lead_of(campaign).person, make_gold(campaign, "0", "check")
    ruled = campaign.study_tasks.get()
    ruling = {(ruled.candidates[0].pk, "content"): 0}
    disputes.adjudicate(ruled, ruling, by=lead)
    for id in "01":
        correct(campaign, "Kept.", "keep", id=id)
    assert [item.task.source for item in gold.items(campaign, "check")] == ["Kept."]
    assert (False,) in exported(campaign, "verdicts", "adjudicated_content")

    for id in "01":
        correct(campaign, "Redone.", "redo", id=id)
    assert (gold.items(campaign, "check"), disputes.queue(campaign)) == ([], [])
    assert exported(campaign, "verdicts", "document", "adjudicated_content") == [
        *[("0", None), ("1", None)]
    ]
    with pytest.raises(Conflict):  # from pages that were open
        disputes.adjudicate(ruled, ruling, by=lead)
    with pytest.raises(Conflict):
        gold.save(check, use="quiz", answers=ruling, reasons={1: "Why."}, by=None)
    assert campaign.tasks.filter(gold_use=Task.REPLACED).count() == 2


def test_someone_who_skipped_the_old_text_is_offered_the_new():
    campaign = campaign_of(1, overlap=1)
    caller = Caller(member := team(campaign, 1)[0])
    caller.post(f"{caller.take()[0]}/skip/")
    assert claim(member) == Done()
    correct(campaign, NEW)
    assert claim(member).task.source == NEW


def test_the_history_has_each_version_with_its_answers_and_changes():
    campaign = campaign_of(1)
    answer(claim(*team(campaign, 1)))
    correct(campaign, NEW, "keep", note="A digit.")
    latest, first = history.of(campaign, document(campaign)).history
    assert (first.text.source, first.answers, latest.answers) == ("Source 0.", 1, 0)
    assert latest.changes == [[("same", "Source"), ("removed", "0."), ("added", "zero.")]]


def test_a_corrected_source_costs_one_query_and_the_others_none():
    """That query asks whether this person had its earlier task."""
    campaign = campaign_of(4, overlap=1)
    configure(campaign, check_rate=0)
    caller = Caller(*team(campaign, 1))

    def cycle():
        with CaptureQueriesContext(connection) as queries:
            path, ids = caller.take(reveal=False)
            caller.post(f"{path}/reveal/")
            assert caller.post(f"{path}/submit/", answers(ids)).json()["counted"]
        return len(queries)

    _, before = cycle(), cycle()
    correct(campaign, NEW, id="3")
    assert (cycle(), cycle()) == (before, before + 1)
