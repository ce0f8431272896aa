import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation import engine, kinds
from annotation.accounts import members
from annotation.engine import drafts
from annotation.engine.gold_scheduling import is_check_due
from annotation.kinds.admissibility import methods
from annotation.kinds.admissibility.questions import FIELDS
from annotation.kinds.admissibility.results import results
from annotation.models import Answer, Campaign, Member
from annotation.quality import gold, holds, rules
from annotation.setup import lifecycle
from corpora.errors import Refusal
from tests.support.drafts import save
from tests.support.gold import answer_well, configure, make_gold, right_answers, work_well
from tests.support.study import (
    Caller,
    answer,
    answer_everything,
    answers,
    at_once,
    campaign_of,
    claim,
    counted,
    pass_minutes,
    team,
)


def exported(campaign, table):
    return list(kinds.of(campaign).tables(campaign)[table].lines(campaign, "jsonl"))


def with_checks(tasks, checks, **settings):
    campaign = campaign_of(tasks)
    for document in range(checks):
        make_gold(campaign, document, "check")
    configure(campaign, **settings)
    return campaign


def test_newcomers_take_the_quiz_first_and_only_those_who_pass_go_on(database):
    campaign = campaign_of(4)
    for document in (2, 3):
        make_gold(campaign, document, "quiz")
    careful, careless = team(campaign, 2)
    assert [done.gold_use for done in work_well(careful)] == ["quiz", "quiz", "", ""]
    assert len(answer_everything(careless)) == 2
    assert claim(careless).reason == "failed_quiz"
    assert counted(campaign) == {"0": ["ann-0"], "1": ["ann-0"], "2": [], "3": []}
    holds.resume(careless, by=None)
    assert [done.gold_use for done in answer_everything(careless)] == ["", ""]


@pytest.mark.parametrize(
    ("work", "standing"), [(answer, "Failed the quiz"), (answer_well, "Active")]
)
def test_the_quiz_is_marked_with_its_last_answer_even_if_no_work_remains(sqlite, work, standing):
    campaign = campaign_of(2, overlap=1)
    make_gold(campaign, 1, "quiz")
    slow, quick = team(campaign, 2)
    held = claim(slow)
    work_well(quick)
    work(held)
    slow.refresh_from_db()
    assert (slow.standing, slow.is_admitted) == (standing, work is answer_well)
    assert claim(slow).reason == ("failed_quiz" if work is answer else "finished")


def test_half_a_quiz_is_marked_only_once_the_rest_is_withdrawn(sqlite):
    campaign = campaign_of(3, overlap=1)
    quiz = [make_gold(campaign, document, "quiz") for document in (1, 2)]
    slow, quick = team(campaign, 2)
    quiz.remove(answer(claim(slow)).task)
    work_well(quick)
    assert claim(slow).reason == "finished"
    gold.withdraw(quiz[0], by=None)
    assert claim(slow).reason == "failed_quiz"


def test_a_quiz_task_cannot_be_skipped_or_corrected_and_comes_back_after_idling(sqlite):
    campaign = campaign_of(4)
    for document in (1, 2, 3):
        make_gold(campaign, document, "quiz")
    [member] = team(campaign, 1)
    first = claim(member)
    with pytest.raises(Refusal, match="cannot be skipped"):
        engine.skip(first)
    pass_minutes(60)
    engine.expire_leases()
    assert claim(member) == first
    answer(first)
    with pytest.raises(Refusal, match="cannot be changed"):
        answer(first, revision=2, content=False)
    reply = Caller(member).post("campaigns/pilot/next/").json()
    assert reply["assignment"]["quiz"] == {"number": 2, "of": 3}


def test_a_quiz_that_is_added_later_is_only_for_newcomers(sqlite):
    campaign = campaign_of(3)
    begun, newcomer = team(campaign, 2)
    answer(claim(begun))
    make_gold(campaign, 2, "quiz")
    assert [claim(member).gold_use for member in (begun, newcomer)] == ["", "quiz"]


def test_only_someone_who_passed_sees_the_quizs_answers(sqlite, signed_in):
    campaign = campaign_of(2)
    make_gold(campaign, 1, "quiz")
    passed, failed, waiting = team(campaign, 3)
    work_well(passed)
    answer_everything(failed)
    pages = [
        signed_in(m).get("/campaigns/pilot/quiz/", follow=True) for m in (passed, failed, waiting)
    ]
    assert ["It says too little." in page.text for page in pages] == [True, False, False]
    assert "6 of your 6" in pages[0].text


@given(percent=st.integers(1, 50), member=st.integers(1, 10**6))
def test_checks_come_at_the_set_rate(percent, member):
    campaign = Campaign(check_rate=percent / 100)
    due = [is_check_due(Member(member, campaign=campaign, answered_count=n)) for n in range(200)]
    assert (sum(due[:100]), sum(due[100:])) == (percent, percent)


def test_checks_fall_at_different_places_for_different_people():
    campaign = Campaign(check_rate=0.1)
    members = [
        Member(pk, campaign=campaign, answered_count=n) for pk in range(300) for n in range(10)
    ]
    assert {member.answered_count for member in members if is_check_due(member)} == set(range(10))


def test_a_hidden_check_gets_the_very_replies_of_a_real_task(sqlite):
    campaign = with_checks(3, 1)
    replies = []
    for rate, member in enumerate(team(campaign, 2)):
        configure(campaign, check_rate=rate)
        caller = Caller(member)
        first = caller.post("campaigns/pilot/next/").json()
        assignment = first.pop("assignment")
        path, shown = f"assignments/{assignment.pop('id')}", assignment.pop("candidates")
        ids = [candidate["id"] for candidate in shown]
        replies.append(
            [
                first,
                assignment,
                [list(candidate) for candidate in shown],
                list(caller.post(f"{path}/reveal/").json()),
                caller.post(f"{path}/renew/").json(),
                caller.post(f"{path}/flag/", {"reason": "Odd."}).json(),
                caller.post(f"{path}/submit/", answers(ids)).json(),
                caller.post(
                    f"{path}/submit/", answers(ids, content=False) | {"revision": 2}
                ).json(),
                caller.client.get("/api/v1/campaigns/pilot/last/").json()["progress"],
            ]
        )
        assert member.assignments.get().gold_use == ["", "check"][rate]
        lifecycle.move(campaign, "close")
        replies[-1].append(caller.post(f"{path}/submit/", answers(ids, content=False)).json())
        lifecycle.move(campaign, "reopen")
    assert replies[0] == replies[1]


def test_gold_never_enters_the_results_and_a_judged_set_returns_as_it_was(database):
    campaign = campaign_of(3, overlap=2)
    first, second, newcomer = team(campaign, 3)
    work_well(first), work_well(second)
    votes, verdicts = exported(campaign, "votes"), exported(campaign, "verdicts")
    task = make_gold(campaign, 0, "check")
    assert (exported(campaign, "votes"), exported(campaign, "verdicts")) == (
        votes[4:],
        verdicts[2:],
    )

    configure(campaign, check_rate=1)
    members.remove(second, keep_votes=False)
    assert answer(claim(newcomer)).gold_use == "check"
    gold.withdraw(task, by=None)
    assert counted(campaign)["0"] == ["ann-0"]
    members.restore(second)
    assert (exported(campaign, "votes"), exported(campaign, "verdicts")) == (votes, verdicts)


def test_an_answer_to_a_set_that_became_gold_meanwhile_is_kept_and_not_scored(sqlite):
    campaign = campaign_of(2)
    configure(campaign, pause_below=1, pause_after=1)
    [member] = team(campaign, 1)
    held = claim(member)
    make_gold(campaign, 0, "check")
    answer(held)
    assert (Answer.objects.count(), counted(campaign)["0"]) == (2, [])
    assert claim(member).task.document.external_id == "1"


def test_making_gold_while_people_claim_leaves_it_no_seat(postgresql):
    campaign = campaign_of(3)
    claims = [lambda m=member: answer(claim(m)) for member in team(campaign, 4)]
    task, *_ = at_once(lambda: make_gold(campaign, 0, "example"), *claims)
    assert (task.seats.count(), campaign.seats.count()) == (0, 10)


def test_nobody_gets_gold_or_waits_for_it_when_no_real_work_is_left(sqlite):
    campaign = with_checks(2, 1, check_rate=1, overlap=1)
    engine.reseat(campaign)
    holder, worker, idle = team(campaign, 3)
    assert claim(holder).gold_use == "check"
    work_well(worker)
    assert claim(idle) == engine.Done()


@pytest.mark.parametrize("is_work_left", [True, False])
@pytest.mark.parametrize("check_rate", [0, 1])
def test_an_expired_check_with_a_draft_fares_as_a_real_task_does(sqlite, check_rate, is_work_left):
    campaign = with_checks(2, 1, check_rate=check_rate, overlap=1)
    engine.reseat(campaign)
    idle, worker = team(campaign, 2)
    held, caller = claim(idle), Caller(idle)
    assert held.gold_use == "check" * check_rate
    path = f"assignments/{held.pk}"
    caller.post(f"{path}/reveal/")
    save(held, 0, True)
    pass_minutes(11)
    engine.expire_leases()
    if not is_work_left:
        work_well(worker)
    lost = [] if is_work_left else [drafts.Unfinished(held.pk, 1, went_to_others=True)]
    assert drafts.unfinished(Member.objects.get(pk=idle.pk)) == lost
    assert caller.post(f"{path}/submit/", answers(held.aliases)).json()["counted"] == is_work_left


def test_the_rule_pauses_someone_below_the_mark_and_starts_afresh_when_they_resume(sqlite):
    campaign = with_checks(7, 5, check_rate=1, pause_below=0.8, pause_after=2)
    careful, careless = team(campaign, 2)
    assert (len(work_well(careful)), len(answer_everything(careless))) == (7, 2)
    assert claim(careless).reason == "on_hold"
    assert campaign.audit_entries.last().detail == "6 of 12 gold answers were right."
    holds.resume(careless, by=None)
    answer_well(claim(careless))
    assert len(work_well(careless)) == 4


def test_a_new_rule_applies_to_checks_that_are_already_answered(sqlite):
    campaign = with_checks(3, 1, check_rate=1)
    careful, careless = team(campaign, 2)
    work_well(careful), answer_everything(careless)
    rules.save(campaign, rules.current(campaign) | {"pause_below": 0.8, "pause_after": 1}, by=None)
    assert [member.hold for member in campaign.members.order_by("pk")] == ["", "failed_checks"]


def test_a_lead_makes_an_example_from_the_votes_and_annotators_see_it(sqlite, signed_in):
    campaign = campaign_of(2, overlap=1)
    [member] = team(campaign, 1)
    work_well(member)
    lead, task = signed_in(members.add(campaign, "lead", role="lead")), campaign.tasks.first()
    path = f"/campaigns/pilot/gold/{task.pk}/"
    drafted = {field.name: field.value() for field in lead.get(path).context["form"]}
    assert [drafted[f"{q}-{pk}"] for pk, q in right_answers(task)] == [0, 0, 0, 1, 1, 1]

    sent = {name: value for name, value in drafted.items() if value is not None} | {
        "use": "example"
    }
    assert "Give a reason" in lead.post(path, sent).text
    short = task.distinct_candidates[0].pk
    lead.post(path, sent | {f"reason-{short}": "<b>Empty</b>", f"grammatical-{short}": ""})
    page = signed_in(member).get("/campaigns/pilot/annotate/").text
    assert "Main idea: no. True to original: no.</strong> &lt;b&gt;Empty" in page


def test_the_lead_is_warned_of_a_quiz_that_one_answer_would_pass(sqlite):
    campaign = campaign_of(2, texts=[f"Summary {n}." for n in range(7)])
    make_gold(campaign, 0, "quiz")
    assert "would score 86% on the quiz" in rules.warnings(campaign)[0]
    configure(campaign, quiz_pass_share=0.9)
    assert rules.warnings(campaign) == []


def test_the_methods_give_the_pass_mark_only_if_it_held_throughout(sqlite):
    campaign = campaign_of(2, overlap=1)
    make_gold(campaign, 0, "quiz")
    careless, careful = team(campaign, 2)
    answer(claim(careless), **dict.fromkeys(FIELDS, False))
    claim(careless)
    work_well(careful)
    said = methods.paragraph(campaign, results(campaign))
    assert "1 applicant failed the quiz, whose pass mark was 80%." in said
    rules.save(campaign, rules.current(campaign) | {"quiz_pass_share": 0.9}, by=None)
    assert "1 applicant failed the quiz. " in methods.paragraph(campaign, results(campaign))


def test_returning_gold_warns_of_those_who_cannot_vote_on_it(sqlite, signed_in):
    campaign = campaign_of(2, overlap=1)
    path = f"/campaigns/pilot/gold/{make_gold(campaign, 0, 'quiz').pk}/"
    lead = signed_in(members.add(campaign, "lead", role="lead"))
    assert "answered it as gold" not in lead.get(path).text
    work_well(*team(campaign, 1))
    assert "1 person has answered it as gold" in lead.get(path).text
