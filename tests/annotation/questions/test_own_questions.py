"""A campaign whose questions are no preset's: one yes-no, and one scale from 1 to 7."""

import json

import pytest

from annotation.accounts import members
from annotation.models import Answer, Assignment
from annotation.quality import rules
from annotation.questions.types import Scale, YesNo
from annotation.setup import campaigns
from corpora.errors import Refusal
from corpora.formats.files import InputFile
from tests.annotation.api.calling import Api, as_lead
from tests.support import drafts, rating
from tests.support.people import lead_of
from tests.support.study import claim, submit, team
from tests.support.uploads import import_votes

pytestmark = pytest.mark.usefixtures("sqlite")

QUESTIONS = (
    YesNo("faithful", "Faithful", "Does the source support all of it?"),
    Scale("brevity", "Brevity", "How concise is it?", tolerance=2, lowest=1, highest=7),
)
TEXTS = {"good": "The guest is coming at 5.", "poor": "Nobody is."}
POOR = {"faithful": False, "brevity": 1}
# What three people say of the good system. They all give the poor one POOR.
GOOD = [(True, 7), (True, 6), (False, 3)]


def campaign_of(chats=1, slug="pilot"):
    corpus = rating.corpus_of(chats, slug=slug)
    rating.add_systems(corpus, TEXTS)
    return campaigns.create(slug, kind="rating", corpus=corpus, overlap=3, questions=QUESTIONS)


def answers(ids, faithful=True, brevity=7):
    said = {"good": {"faithful": faithful, "brevity": brevity}, "poor": POOR}
    return [{"candidate": pk, **said[name]} for pk, name in rating.system_names(ids).items()]


def work(member, faithful, brevity):
    while isinstance(assignment := claim(member), Assignment):
        submit(assignment, {"answers": answers(assignment.shown_order, faithful, brevity)})


@pytest.fixture
def answered():
    campaign = campaign_of(2)
    for member, said in zip(team(campaign, 3), GOOD, strict=True):
        work(member, *said)
    return campaign


def good_summary(lead, task):
    [found] = (one for one in lead.get(f"sets/{task}/")["candidates"] if one["system"] == "good")
    return found


def test_answers_are_checked_stored_and_given_back():
    [member] = team(campaign_of(), 1)
    api = Api(member.person)
    shown = api.post("next/")["assignment"]
    path, ids = f"/assignments/{shown['id']}/", [one["id"] for one in shown["candidates"]]
    presets = [{"candidate": pk, "coherence": 3, "content": True} for pk in ids]
    for wrong in (answers(ids, brevity=8), answers(ids, faithful=2), presets):
        assert api.refusal("POST", f"{path}submit/", {"answers": wrong})[0] == 400
    assert not Answer.objects.exists()
    api.post(f"{path}submit/", answers=answers(ids))
    assert api.get(path)["answers"] == sorted(answers(ids), key=lambda one: one["candidate"])


def test_a_draft_takes_each_questions_own_values():
    assignment = claim(*team(campaign_of(), 1))
    drafts.save(assignment, 0, True)
    drafts.save(assignment, 3, 7, sequence=2)
    for position, value, allowed in [(2, 1, "or false"), (1, True, "1 to 7"), (1, 8, "1 to 7")]:
        with pytest.raises(Refusal, match=f"takes .* {allowed}"):
            drafts.save(assignment, position, value, sequence=3)
    assert drafts.shown(assignment) == [[True], [None], [None], [7]]


def test_a_dispute_is_counted_by_each_question_and_settled_by_a_ruling(answered):
    lead = as_lead(answered)
    assert [one["scale"] for one in lead.get("")["questions"]] == [[0, 1], [1, 2, 3, 4, 5, 6, 7]]
    dispute = lead.rows("disputes/")[0]
    # The no is outvoted, and the 3 is more than two points from the median of 6.
    assert (dispute["dissent"], dispute["close_calls"]) == (2, 2)
    task = dispute["task"]
    good = good_summary(lead, task)
    assert [(vote["faithful"], vote["brevity"]) for vote in good["votes"]] == GOOD
    assert (good["majorities"], good["means"]) == ({"faithful": True}, {"brevity": 16 / 3})

    for wrong in ({"brevity": 8}, {"fluency": 3}, {"tone": 1}):
        body = {"rulings": [{"candidate": good["id"], **wrong}]}
        assert lead.refusal("PUT", f"disputes/{task}/", body)[0] == 400
    ruling = {"faithful": False, "brevity": 7}
    lead("PUT", f"disputes/{task}/", {"rulings": [{"candidate": good["id"], **ruling}]})
    assert json.dumps(good_summary(lead, task)["rulings"]) == json.dumps(ruling)
    columns = ("faithful", "brevity", "adjudicated_faithful", "adjudicated_brevity")
    assert (True, 5.333333, False, 7) in rating.exported(answered, "verdicts", *columns)


def test_the_quiz_is_marked_with_each_questions_tolerance():
    campaign = campaign_of(2)
    lead, task = as_lead(campaign), campaign.tasks.first().pk
    right = {"faithful": True, "brevity": 7}
    gold = {"candidate": good_summary(lead, task)["id"], **right, "reason": "It is all there."}
    lead("PUT", f"gold/{task}/", {"use": "quiz", "answers": [gold]})
    assert json.dumps(good_summary(lead, task)["gold"]) == json.dumps(right)
    assert "would score 100%" in rules.warnings(campaign)[0]
    for member, said in zip(team(campaign, 3), [(True, 5), (True, 4), (False, 7)], strict=True):
        work(member, *said)
    marks = [(one["quiz"]["right"], one["member"]["standing"]) for one in lead.rows("annotators/")]
    assert marks == [(2, "Active"), (1, "Failed the quiz"), (1, "Failed the quiz")]


def test_an_exclusion_shows_which_verdicts_rest_on_the_person(answered):
    lead, first = as_lead(answered), answered.members.get(person__username="ann-0")
    preview = lead.get(f"annotators/{first.pk}/preview/")
    assert (preview["undecided"], preview["in_doubt"]) == (8, 4)
    changes = [(one["text"], one["question"], one["before"]) for one in preview["changes"]]
    assert changes == [(TEXTS["good"], "Faithful", 1), (TEXTS["good"], "Brevity", 6)] * 2
    lead.post(f"annotators/{first.pk}/exclude/")
    good = good_summary(lead, answered.tasks.first().pk)
    assert (good["majorities"], good["means"]) == ({"faithful": None}, {"brevity": 4.5})


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet"])
def test_exported_votes_import_into_another_campaign(answered, format, tmp_path):
    reply = as_lead(answered).client.get(f"/api/v1/campaigns/pilot/export/votes.{format}")
    (file := tmp_path / f"votes.{format}").write_bytes(b"".join(reply))
    other = campaign_of(2, slug="other")
    assert import_votes(other, InputFile(file)).problems == []
    expected = [("good", *said) for said in GOOD] * 2 + [("poor", False, 1)] * 6
    for campaign in (answered, other):
        votes = rating.exported(campaign, "votes", "system", "faithful", "brevity")
        assert sorted(map(repr, votes)) == sorted(map(repr, expected))


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl", "parquet"])
def test_an_exported_question_on_which_all_agree_is_still_a_question(format, tmp_path):
    campaign = campaign_of(2)
    for member, brevity in zip(team(campaign, 3), (7, 6, 3), strict=True):
        work(member, True, brevity)
    reply = as_lead(campaign).client.get(f"/api/v1/campaigns/pilot/export/votes.{format}")
    (file := tmp_path / f"votes.{format}").write_bytes(b"".join(reply))
    other = campaign_of(2, slug="other")
    assert import_votes(other, InputFile(file)).problems == []
    assert len(rating.exported(other, "votes", "faithful")) == 12


def test_an_imported_vote_off_its_questions_scale_is_reported(tmp_path):
    rows = ["id,system,annotator,faithful,brevity", "0,good,asha,yes,8", "0,poor,asha,4,4"]
    (file := tmp_path / "votes.csv").write_text("\n".join(rows))
    assert [one.cause for one in import_votes(campaign_of(), InputFile(file)).problems] == [
        "the vote on brevity is '8', not a whole number from 1 to 7",
        "the vote on faithful is '4', not yes or no",
    ]


def test_the_leads_pages_show_these_questions(answered, signed_in):
    client, task = signed_in(lead_of(answered)), answered.tasks.first().pk
    first = members.add(answered, "ann-0").pk
    for path, expected in {
        f"sets/{task}/?by={first}": ["Brevity", "5.3", "✓ Yes"],
        f"gold/{task}/": ["within two points", "2 yes, 1 no: close", "3, 6, 7: far apart"],
        f"disputes/{task}/": ["Faithful", 'value="7"'],
        f"annotators/{first}/exclude/": ["(3, 6, 7)", "(2 yes, 1 no)"],
        "annotators/": ["Weighted κ"],
        "results/import/": ["<code>faithful</code>", "From 1 to 7."],
        "results/": ["Brevity"],
    }.items():
        page = client.get(f"/campaigns/pilot/{path}").text
        assert [words for words in expected if words not in page] == [], path
    assert "Mean rating" not in client.get("/campaigns/pilot/annotators/").text
