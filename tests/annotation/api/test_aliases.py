"""The ids under which annotators see candidates."""

from itertools import pairwise

import pytest
from scipy.stats import spearmanr

from annotation.models import Answer, Assignment
from generation.models import Candidate
from tests.support.study import Caller, answers, campaign_of, team

pytestmark = pytest.mark.usefixtures("sqlite")
NEXT, LAST = "campaigns/pilot/next/", "/api/v1/campaigns/pilot/last/"
TEXTS = [f"Summary {number}." for number in range(8)]


def ids_by_text(caller):
    task = caller.post(NEXT).json()["assignment"]
    caller.post(f"assignments/{task['id']}/reveal/")
    return f"assignments/{task['id']}", {one["text"]: one["id"] for one in task["candidates"]}


def test_ids_tell_neither_a_sets_place_in_the_campaign_nor_a_candidates_in_its_set():
    caller = Caller(*team(campaign_of(30, texts=TEXTS), 1))
    rows = []
    for number in range(30):
        path, ids = ids_by_text(caller)
        rows += [(ids[text], number, place) for place, text in enumerate(TEXTS)]
        caller.post(f"{path}/skip/")
    ids, numbers, places = zip(*rows, strict=True)
    # For 240 random ids the standard deviation is 0.065. The candidates' own give 1.0 by number.
    assert abs(spearmanr(ids, numbers).statistic) < 0.35
    assert abs(spearmanr(ids, places).statistic) < 0.35
    assert min(abs(one - other) for one, other in pairwise(ids)) > 1


def test_an_answer_reaches_its_candidate_and_comes_back_under_the_same_id():
    first, second = map(Caller, team(campaign_of(texts=TEXTS), 2))
    path, ids = ids_by_text(first)
    assert ids_by_text(second)[1] == ids
    sent = answers(sorted(ids.values()))["answers"]
    next(one for one in sent if one["candidate"] == ids["Summary 3."])["content"] = False
    assert first.post(f"{path}/submit/", {"answers": sent}).status_code == 200
    assert Answer.objects.get(values__content=False).candidate.text == "Summary 3."
    assert first.client.get(LAST).json()["answers"] == sent


def test_a_candidates_own_id_cannot_be_tried_out():
    caller = Caller(*team(campaign_of(), 1))
    path, ids = ids_by_text(caller)
    reply = caller.post(f"{path}/submit/", answers(Candidate.objects.values_list("pk", flat=True)))
    assert reply.json()["detail"] == f"These candidates have no answers: {sorted(ids.values())}."


def test_a_task_given_out_before_the_upgrade_keeps_its_ids():
    caller = Caller(*team(campaign_of(), 1))
    path, _ = ids_by_text(caller)
    Assignment.objects.update(aliases=None)
    own = dict(Candidate.objects.values_list("text", "pk"))
    assert ids_by_text(caller)[1] == own
    assert caller.post(f"{path}/submit/", answers(own.values())).json()["counted"]
