"""The column `source_version` must not trouble the commands that read Panch's own exports."""

import json

import pytest

from tests.support import preference, rating, study
from tests.support.corrections import correct, exported
from tests.support.translation import campaign_of_chats, translate

pytestmark = pytest.mark.usefixtures("sqlite")
CHAT = "Host: Come to the office\nGuest: Yes"


@pytest.fixture
def run(panch):
    def run(*arguments):
        done = panch(*arguments)
        assert done.code == 0, done.err
        return done.out

    return run


@pytest.fixture(params=["csv", "jsonl"])
def export(request, run, tmp_path):
    def export(campaign, table):
        file = tmp_path / f"{table}.{request.param}"
        run("export", campaign.slug, "--table", table, "--out", file)
        return file

    return export


def judged():
    campaign = study.campaign_of(2, overlap=2)
    for at, one in enumerate(study.team(campaign, 2)):
        study.answer_everything(one, content=bool(at))
    return campaign


def rated():
    campaign = rating.campaign_of(2)
    for name in ("asha", "ravi"):
        rating.rate_everything(campaign, name)
    return campaign


def paired():
    campaign = preference.campaign_of(2, overlap=2)
    for name in ("asha", "ravi"):
        preference.choose_everything(campaign, name)
    return campaign


@pytest.mark.parametrize(
    ("make", "command"), [(judged, "agreement"), (rated, "agreement"), (paired, "rank")]
)
def test_kept_votes_give_the_same_figures(run, export, make, command):
    campaign = make()
    before = run(command, export(campaign, "votes"), "--json")
    task = campaign.tasks.earliest("pk")
    correct(campaign, f"{task.source} quokka", "keep", id=task.document.external_id)
    assert run(command, export(campaign, "votes"), "--json") == before


def test_a_study_is_copied_with_its_corrected_text(run, export):
    campaign = judged()
    correct(campaign, "Corrected.", "keep")
    run("import", export(campaign, "documents"), "--corpus", "copy", "--strict")
    run("campaign", "create", "copy", "--kind", "admissibility", "--corpus", "copy")
    run("votes", "import", export(campaign, "votes"), "--campaign", "copy", "--strict")
    rows = run("export", "copy", "--table", "verdicts", "--format", "jsonl").splitlines()
    found = {(row["source"], row["votes"]) for row in map(json.loads, rows)}
    assert found == {("Corrected.", 2), ("Source 1.", 2)}


@pytest.mark.parametrize("table", ["documents", "translations"])
def test_a_corrected_chat_is_read_back(run, export, table):
    campaign = campaign_of_chats(["Host: Come to the ofice\nGuest: Yes"])
    translate(study.claim(*study.team(campaign, 1)), ["office aao", "haan"])
    correct(campaign, CHAT, "keep")
    read = json.loads(run("inspect", export(campaign, table)))
    assert [turn["text"] for turn in read["turns"]] == ["Come to the office", "Yes"]


@pytest.mark.parametrize(
    ("make", "tables"),
    [(judged, ["verdicts"]), (rated, ["verdicts"]), (paired, ["verdicts", "dpo"])],
)
def test_a_verdict_says_how_many_of_its_answers_saw_an_earlier_text(make, tables):
    campaign = make()
    task = campaign.tasks.earliest("pk")
    name = task.document.external_id
    correct(campaign, f"{task.source} quokka", "keep", id=name)
    for table in tables:
        rows = exported(campaign, table)
        found = {(row["document"] == name, row["answers_on_earlier_text"]) for row in rows}
        assert found == {(True, 2), (False, 0)}


def test_an_answer_to_the_text_in_force_is_not_counted_as_earlier(run, export):
    campaign = study.campaign_of(1, overlap=3)
    first, *others = study.team(campaign, 3)
    study.answer_everything(first)
    correct(campaign, "Corrected.", "keep")
    for one in others:
        study.answer_everything(one)
    for table in ("verdicts", "references"):
        assert exported(campaign, table, "answers_on_earlier_text") == [(1,)]
        assert json.loads(run("inspect", export(campaign, table)))["source"] == "Corrected."
