"""A team moves a running study: first the export's documents, and then its votes."""

import json

import pytest

from annotation.accounts import members
from annotation.kinds.admissibility.questions import FIELDS
from annotation.kinds.rating.questions import FIELDS as CRITERIA
from annotation.models import Campaign
from annotation.setup import campaigns
from corpora.models import Corpus
from tests.support.files import annotation, label_studio
from tests.support.rating import exported
from tests.support.study import claim, counted

YES = dict.fromkeys(FIELDS, "Yes")
RAIN = {"source": "It rained all day.", "summary": "Rain."}
SNOW = {"source": "It snowed all night.", "summary": "Snow."}


@pytest.fixture
def move(sqlite, panch, tmp_path):
    def move(*tasks, kind="admissibility", options=()):
        (path := tmp_path / "project.json").write_text(label_studio(*tasks))
        assert (done := panch("import", path, "--corpus", "moved", "--strict")).code == 0, done.err
        campaign = Campaign.objects.first() or campaigns.create(
            "moved", kind=kind, corpus=Corpus.objects.get(), overlap=2
        )
        return campaign, panch("votes", "import", path, "--campaign", "moved", *options).err

    return move


def test_votes_keep_their_voters_and_times_and_the_study_goes_on(move):
    campaign, _ = move(
        (RAIN, annotation(2, **YES, comment=["Fine."]), annotation(3, **YES | {"truthful": "No"})),
        (SNOW, annotation(2, **YES), annotation(3, **YES, was_cancelled=True)),
    )
    assert exported(campaign, "votes", "document", "text", "annotator", "truthful") == [
        ("101", "Rain.", "2", True),
        ("101", "Rain.", "3", False),
        ("102", "Snow.", "2", True),
    ]
    times = exported(campaign, "votes", "answering_seconds", "submitted_at")
    assert set(times) == {(11.5, "2026-03-02T10:15:01+00:00")}
    assert claim(members.add(campaign, "ann")).task.document.source == SNOW["source"]
    # What was judged is no reference.
    assert set(exported(campaign, "documents", "summary")) == {("",)}


def test_a_later_export_adds_only_what_is_new(move):
    move((RAIN, annotation(2, **YES)))
    campaign, said = move((RAIN, annotation(2, **YES), annotation(3, **YES)), (SNOW,))
    assert "1 counted; 1 there already" in said
    assert counted(campaign) == {"101": ["2", "3"], "102": []}


def test_own_ids_are_kept_and_a_voter_may_come_as_an_account(move):
    voter = {"id": 2, "email": "w2@example.org"}
    campaign, _ = move((RAIN | {"id": "007"}, annotation(voter, **YES)))
    assert counted(campaign) == {"007": ["2"]}


ACCOUNT = {"id": 2, "email": "w2@example.org"}
BY_EMAIL = ["--column", "email=annotator"]


@pytest.mark.parametrize(("first", "second"), [(2, ACCOUNT), (ACCOUNT, 2)])
def test_a_voter_counts_once_whether_or_not_an_export_spells_out_their_account(move, first, second):
    move((RAIN, annotation(first, **YES)))
    campaign, said = move((RAIN, annotation(second, **YES)), (SNOW, annotation(first, **YES)))
    assert "1 counted; 1 there already. New voters: 0" in said
    assert counted(campaign) == {"101": ["2"], "102": ["2"]}


def test_a_voter_who_was_stored_by_email_is_still_one_voter(move):
    campaign, _ = move((RAIN, annotation(ACCOUNT, **YES)), options=BY_EMAIL)
    assert counted(campaign) == {"101": ["w2@example.org"]}
    move((RAIN, annotation(ACCOUNT, **YES)), options=["--preview"])
    assert counted(campaign) == {"101": ["w2@example.org"]}
    for voter in (ACCOUNT, 2):
        move((RAIN, annotation(voter, **YES)))
        assert counted(campaign) == {"101": ["2"]}


def test_a_voter_who_counts_twice_already_is_pointed_out(move):
    move((RAIN, annotation(ACCOUNT, **YES)), options=BY_EMAIL)
    move((RAIN, annotation(2, **YES)))
    _, said = move((RAIN, annotation(ACCOUNT, **YES)))
    assert "the voters '2' and 'w2@example.org' are one person" in said


@pytest.mark.parametrize("heading", ["prediction", "generated_summary", "bart"])
def test_votes_land_on_the_text_that_they_were_given_on(move, heading):
    campaign, _ = move((RAIN | {heading: "Sun."}, annotation(2, heading, **YES)))
    assert exported(campaign, "votes", "text") == [("Sun.",)]
    assert exported(campaign, "documents", "summary") == [("Rain.",)]


def test_a_choice_about_a_marked_span_is_no_vote(panch, tmp_path):
    first, second = (annotation(by, faithful="no", severity="high") for by in (2, 3))
    for one in (first, second):
        one["result"][1]["value"] |= {"start": 0, "end": 4}
    (path := tmp_path / "project.json").write_text(label_studio((RAIN, first, second)))
    assert json.loads(panch("agreement", path, "--json").out)["votes"] == 2


def test_the_lead_names_the_judged_text_where_the_votes_do_not(sqlite, panch, tmp_path):
    task = (RAIN | {"prediction": "Sun."}, annotation(2, "source", **YES))
    (path := tmp_path / "project.json").write_text(label_studio(task))
    refused = panch("import", path, "--corpus", "moved")
    assert refused.code
    assert "both 'summary' and 'prediction' could be the candidate" in refused.err
    panch("import", path, "--corpus", "moved", "--column", "prediction=candidate")
    campaign = campaigns.create("moved", kind="admissibility", corpus=Corpus.objects.get())
    refused = panch("votes", "import", path, "--campaign", "moved")
    assert refused.code
    assert "'data.summary', 'data.prediction'" in refused.err
    panch("votes", "import", path, "--campaign", "moved", "--column", "data.prediction=text")
    assert exported(campaign, "votes", "text") == [("Sun.",)]


def test_a_later_task_with_the_id_of_an_earlier_one_changes_no_document(move):
    first = (RAIN | {"id": "a"}, annotation(2, **YES))
    move(first)
    campaign, _ = move(first, (RAIN | {"id": "a", "summary": "Wet."}, annotation(2, **YES)))
    assert exported(campaign, "votes", "document", "text") == [("a", "Rain."), ("a#102", "Wet.")]


def test_questions_with_other_names_are_named_by_hand(move):
    task = (RAIN, annotation(2, covers="Yes", faithful="No", grammatical="Yes", quality=4))
    assert "no votes on content or truthful, and has 'covers'" in move(task)[1]
    options = ["--column", "covers=content", "--column", "faithful=truthful"]
    campaign, said = move(task, options=options)
    assert "questions that Panch does not ask: quality" in said
    assert exported(campaign, "votes", *FIELDS) == [(True, False, True)]


def test_several_candidates_on_one_screen_are_one_set(move):
    data = {"text": "It rained.", "candidate_1": "Rain.", "candidate_2": "Snow."}
    answers = {f"{name}_{n}": answer for name in FIELDS for n, answer in ((1, "Yes"), (2, "No"))}
    campaign, _ = move((data, annotation(2, lambda name: f"candidate_{name[-1]}", **answers)))
    assert exported(campaign, "votes", "text", "content") == [("Rain.", True), ("Snow.", False)]


def test_ratings_of_systems_move_into_a_rating_campaign(move):
    tasks = [
        (
            {"id": "c1", "dialogue": "Host: Hi", "system": system, "summary": f"By {system}."},
            annotation(2, **dict.fromkeys(CRITERIA, rating)),
        )
        for system, rating in (("long", 5), ("short", 2))
    ]
    campaign, _ = move(*tasks, kind="rating")
    assert sorted(exported(campaign, "votes", "document", "system", "fluency")) == [
        ("c1", "long", 5),
        ("c1", "short", 2),
    ]


def test_agreement_reads_the_export_as_it_is(panch, tmp_path):
    (path := tmp_path / "project.json").write_text(
        label_studio(
            (RAIN, annotation(2, faithful="yes"), annotation(3, faithful="yes")),
            (SNOW, annotation(2, faithful="yes"), annotation(3, faithful="no")),
        )
    )
    found = json.loads(panch("agreement", path, "--json").out)
    assert (found["items"], found["annotators"], found["observed"]) == (2, 2, 0.5)
