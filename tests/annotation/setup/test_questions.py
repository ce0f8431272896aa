"""Changing a campaign's questions, and what fixes them."""

import json
from dataclasses import replace
from importlib import import_module

import pytest
from django.apps import apps
from django.db import transaction

from annotation.accounts import members
from annotation.accounts.erasure import mentions
from annotation.engine import importing
from annotation.errors import Conflict, QuestionsChanged
from annotation.models import Answer, Assignment, Campaign, Edit, GoldAnswer, Guideline
from annotation.quality import disputes, gold
from annotation.questions.definitions import Definitions
from annotation.questions.types import Choice, Scale, YesNo
from annotation.setup import checklist, guidelines, lifecycle, markup, questions
from corpora.formats.files import InputFile
from tests.support import drafts, rating
from tests.support.people import lead_of
from tests.support.study import Caller, claim, submit
from tests.support.uploads import import_votes

pytestmark = pytest.mark.usefixtures("sqlite")

FUNNY = YesNo("funny", "Funny", "Is it funny?")
BRIEF = Scale("brief", "Brief", "How brief?", tolerance=1, names=((1, "Wordy"),))
TONE = Choice("tone", "Tone", "What is its tone?", options=("dry", "warm"))


@pytest.fixture
def campaign():
    return rating.campaign_of(2)


def ask(campaign, *asked, hides_source=False, **options):
    return questions.replace(campaign, Definitions(asked, hides_source), **options).message


def reworded(campaign, **wording):
    first, *rest = campaign.questions
    return (replace(first, **wording), *rest)


def answer(campaign, name="asha"):
    assignment = claim(members.add(campaign, name))
    given = {"funny": True, "brief": 2, "tone": "dry"}
    own = {question.field: given.get(question.field, 3) for question in campaign.questions}
    assignment = Assignment.objects.get(pk=assignment.pk)
    submit(assignment, {"answers": [{"candidate": pk, **own} for pk in assignment.shown_order]})


def make_gold(task):
    first = task.distinct_candidates[0].pk
    gold.save(task, use="quiz", answers={(first, "fluency"): 5}, reasons={first: "So."}, by=None)


def rule(task):
    answers = {(task.distinct_candidates[0].pk, "fluency"): 5}
    disputes.adjudicate(task, answers, by=lead_of(task.campaign).person)


def test_a_change_adds_a_version_and_a_line_in_the_log(campaign):
    lead = lead_of(campaign).person
    assert ask(campaign, FUNNY, BRIEF, by=lead).startswith("The questions are saved as version 2.")
    assert ask(campaign, FUNNY, BRIEF, by=lead, based_on=1) == "Nothing differs from version 2."
    assert Campaign.objects.get().questions == (FUNNY, BRIEF)
    entry = campaign.audit_entries.latest("pk")
    assert (entry.actor, entry.action) == (lead, "Changed the questions")
    assert entry.detail == "Version 2: funny, brief"


def test_each_vote_leads_to_the_wording_that_it_saw(campaign):
    ask(campaign, FUNNY, BRIEF)
    answer(campaign, "asha")
    ask(campaign, replace(FUNNY, wording="Did you laugh?"), replace(BRIEF, names=((5, "Tight"),)))
    answer(campaign, "bela")
    versions = dict(rating.exported(campaign, "guidelines", "version", "questions"))
    seen = {
        name: json.loads(versions[version])[0]["text"]
        for name, version in rating.exported(campaign, "votes", "annotator", "guideline_version")
    }
    assert seen == {"asha": "Is it funny?", "bela": "Did you laugh?"}
    assert campaign.audit_entries.filter(action="Reworded the questions").count() == 1


@pytest.mark.parametrize(
    ("asked", "options", "difference"),
    [
        ((FUNNY, BRIEF), {}, "'tone' is removed"),
        ((BRIEF, FUNNY, TONE), {}, "their order differs"),
        ((FUNNY, replace(BRIEF, highest=7), TONE), {}, "'brief' has another 'to'"),
        ((FUNNY, BRIEF, replace(TONE, options=("warm", "dry"))), {}, "another 'options'"),
        ((Scale("funny", "Funny", "How funny?"), BRIEF, TONE), {}, "'funny' has another 'type'"),
        ((FUNNY, BRIEF, TONE), {"hides_source": True}, "'hide_source' differs"),
    ],
)
def test_an_answer_fixes_all_but_the_wording(campaign, asked, options, difference):
    ask(campaign, FUNNY, BRIEF, TONE)
    answer(campaign)
    with pytest.raises(Conflict, match=f"since they have been answered, but .*{difference}"):
        ask(campaign, *asked, **options)
    assert Campaign.objects.get().questions == (FUNNY, BRIEF, TONE)


def test_imported_votes_fix_them(campaign, tmp_path):
    rows = "".join(f"0,{system},ravi,3,3,3,3\n" for system in rating.TEXTS)
    file = tmp_path / "votes.csv"
    file.write_text(f"document,system,annotator,coherence,consistency,fluency,relevance\n{rows}")
    import_votes(campaign, InputFile(file))
    with pytest.raises(Conflict, match="have been answered"):
        ask(campaign, FUNNY)


def test_votes_import_under_a_key_that_is_usually_no_vote(campaign, tmp_path):
    ask(campaign, YesNo("right_name", "Names", "Is each name right?"))
    rows = "".join(f"0,{system},ravi,yes\n" for system in rating.TEXTS)
    (file := tmp_path / "votes.csv").write_text(f"document,system,annotator,right_name\n{rows}")
    import_votes(campaign, InputFile(file))
    assert rating.exported(campaign, "votes", "right_name") == [(True,)] * 3


def test_a_ruling_fixes_them(campaign):
    rule(campaign.tasks.first())
    with pytest.raises(Conflict, match="a lead has ruled on them"):
        ask(campaign, FUNNY)


def test_gold_fixes_them_until_it_is_returned(campaign):
    make_gold(task := campaign.tasks.first())
    with pytest.raises(Conflict, match="they have gold answers"):
        ask(campaign, FUNNY)
    gold.withdraw(task, by=None)
    ask(campaign, FUNNY)
    assert not GoldAnswer.objects.exists()


def test_a_closed_campaign_keeps_even_its_wording(campaign):
    lifecycle.move(campaign, "close")
    with pytest.raises(Conflict, match="closed campaign"):
        ask(campaign, *reworded(campaign, wording="Does it flow?"))


def test_a_draft_survives_a_rewording_and_is_cleared_by_other_questions(campaign):
    assignment = claim(members.add(campaign, "asha"))
    drafts.save(assignment, 11, 4)
    ask(campaign, *reworded(campaign, wording="Does it flow?"))
    assert drafts.shown(assignment)[11] == [4]
    assert "begun, and now start again: 1." in ask(campaign, BRIEF)
    assert drafts.shown(assignment) == [[None]] * 3
    assert Edit.objects.get().state == "replaced"
    assert claim(assignment.member) == assignment
    assert drafts.save(assignment, 2, 5, writer="reloaded") == [5]


def test_a_page_that_shows_the_old_questions_stores_nothing(campaign):
    ask(campaign, FUNNY, BRIEF)
    caller = Caller(members.add(campaign, "asha"))
    path, shown = caller.take(reveal=False)
    ask(campaign, replace(FUNNY, better="lower"), BRIEF)
    edits = {"writer": "tab", "sequence": 1, "edits": [{"position": 0, "value": True}]}
    answers = {"answers": [{"candidate": pk, "funny": True, "brief": 1} for pk in shown]}
    for route, body in (("draft", edits), ("submit", answers)):
        reply = caller.post(f"{path}/{route}/", body | {"guideline_version": 2})
        assert (reply.status_code, reply.json()["code"]) == (409, "questions")
    assert Edit.objects.count() == Answer.objects.count() == 0
    assert caller.post(f"{path}/submit/", answers | {"guideline_version": 3}).status_code == 200


@pytest.mark.parametrize(
    "act",
    [
        lambda held: submit(held, rating.ratings(held.shown_order)),
        lambda held: drafts.edits.save(held, drafts.fields_of(held), [], writer="tab"),
        lambda held: make_gold(held.task),
        lambda held: rule(held.task),
        lambda held: importing.lock(held.member.campaign),
    ],
    ids=["submit", "draft", "gold", "ruling", "import"],
)
def test_a_request_that_read_the_questions_just_before_their_change_is_refused(campaign, act):
    claim(members.add(campaign, "asha"))
    held = Assignment.objects.select_related("member__campaign", "task__campaign").get()
    ask(campaign, FUNNY)
    with transaction.atomic(), pytest.raises(QuestionsChanged):
        act(held)


@pytest.mark.parametrize("page", ["gold", "disputes"])
def test_a_leads_page_that_lists_the_old_options_stores_nothing(campaign, signed_in, page):
    ask(campaign, TONE)
    client, task = signed_in(lead_of(campaign)), campaign.tasks.first()
    path, first = f"/campaigns/pilot/{page}/{task.pk}/", task.distinct_candidates[0].pk
    assert 'name="questions_version" value="2"' in client.get(path).text
    ask(campaign, replace(TONE, options=("warm", "dry")))
    dry = {f"tone-{first}": 0, f"reason-{first}": "It is flat.", "note": "It is flat."}
    reply = client.post(path, dry | {"use": "quiz", "questions_version": 2})
    assert "The questions changed while this page was open" in reply.text
    assert "It is flat." in reply.text
    assert not reply.context["form"][f"tone-{first}"].value()
    assert not questions.fixed_by(campaign)
    assert client.post(path, dry | {"use": "quiz", "questions_version": 3}).status_code == 302


def test_only_a_change_to_the_same_part_is_a_conflict(campaign):
    guidelines.revise(campaign, "Be kind.", based_on=1)
    ask(campaign, FUNNY, based_on=1)
    guidelines.revise(campaign, "Be fair.", based_on=2)
    with pytest.raises(questions.ChangedMeanwhile):
        ask(campaign, BRIEF, based_on=2)
    assert guidelines.current(campaign).questions == (FUNNY,)
    spans = [(one.first.number, one.last_number) for one in questions.history(campaign)]
    assert spans == [(3, 4), (1, 2)]


def test_default_guidelines_follow_the_questions_there_and_back(campaign):
    usual, full = campaign.questions, guidelines.current(campaign).text
    ask(campaign, FUNNY, BRIEF, hides_source=True)
    text = guidelines.current(campaign).text
    assert "Coherence" not in text
    assert "then ask for the chat" in text
    assert "### Brief\n\nHow brief?\n\nGive a whole number from 1 to 5.\n\n- **1:** Wordy" in text
    ask(campaign, *usual)
    assert guidelines.current(campaign).text == full


def test_a_question_stays_text_in_the_derived_guidelines(campaign):
    ask(campaign, replace(TONE, wording="1. *Is* it [so](http://x.example)?", options=("# a", "-")))
    html = markup.render(guidelines.current(campaign).text)
    assert "<p>1. *Is* it [so](http://x.example)?</p>" in html
    assert "<li># a</li>\n<li>-</li>" in html


def test_a_new_label_in_mid_study_keeps_the_full_guidelines(campaign):
    full = guidelines.current(campaign).text
    answer(campaign)
    ask(campaign, *reworded(campaign, label="Flow"))
    ask(campaign, *reworded(campaign, wording="Does it flow?"))
    assert guidelines.current(campaign).text == full


def test_a_leads_own_guidelines_stay_and_the_checklist_asks_for_a_look(campaign):
    guidelines.revise(campaign, "Rate coherence with care.")
    assert "Check that your guidelines still fit" in ask(campaign, FUNNY)
    assert guidelines.current(campaign).text == "Rate coherence with care."
    steps = {step.label: (step.state, step.is_done) for step in checklist.steps(campaign)}
    assert steps["Questions"] == ("Funny.", True)
    assert steps["Guidelines"][0].startswith("Written before the questions last changed.")


def test_an_erased_name_leaves_every_wording(campaign):
    person = members.add(campaign, "zubeida").person
    ask(campaign, replace(BRIEF, wording="Ask zubeida.", names=((1, "As zubeida's"),)))
    mentions.withhold(person, {"zubeida"})
    stored = [*Campaign.objects.values(), *Guideline.objects.values()]
    assert "zubeida" not in str(stored)
    assert Campaign.objects.get().questions[0].wording.startswith("Ask ")


def test_the_upgrade_gives_every_stored_version_the_campaigns_questions(campaign):
    guidelines.revise(campaign, "Be kind.", by=lead_of(campaign).person)
    Guideline.objects.update(stored_questions=[], is_default=False)
    import_module("annotation.migrations.0021_versioned_questions").note_the_questions(apps, None)
    first, second = Guideline.objects.order_by("number")
    assert [question.field for question in first.questions] == rating.FIELDS
    assert second.questions == first.questions
    assert (first.is_default, second.is_default) == (True, False)
