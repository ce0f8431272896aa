"""A campaign on articles whose candidates come from an endpoint. The answers are simulated."""

import json
import re

import pytest

from annotation.engine.sources import reveal
from annotation.kinds.admissibility import gold_proposals, reports, results
from annotation.kinds.admissibility.comparison import Comparison
from annotation.models import Campaign, GoldProposal
from corpora.models import Corpus
from generation.models import Candidate, CandidateSet, Endpoint, Job, Run
from tests.support import articles, releases, study
from tests.support.endpoints import Reply
from tests.support.models import capitalised_names
from tests.support.people import client_of
from tests.support.translation import work
from tests.support.uploads import CHOICES, confirmed, creator, send

ASKED = CHOICES | {"generator": "endpoint:lab", "lengths": "20,40", "overlap": 1}
GENERATE = "/campaigns/pilot/documents/generate/"


@pytest.fixture
def lead(sqlite, stand_in):
    stand_in.register()
    stand_in.answer = articles.overshooting
    return creator()


def shown_on(page):
    return {"shown": re.search(r'name="shown" value="([^"]+)"', page.text)[1]}


def created(lead, ids=("a1", "a2", "a3"), **choices):
    address = send(lead, articles.sources(ids), "news.jsonl").url
    lead.post(address, ASKED | choices | shown_on(lead.post(address, ASKED | choices)))
    work()
    return Campaign.objects.get()


def judge(campaign, is_good):
    Campaign.objects.update(state="open")
    campaign.refresh_from_db()
    [member] = study.team(campaign, 1)
    for _ in range(campaign.task_count):
        reveal(assignment := study.claim(member))
        answers = [
            {"candidate": one.pk, "content": is_good(one), "truthful": True, "grammatical": True}
            for one in Candidate.objects.filter(pk__in=assignment.shown_order)
        ]
        study.submit(assignment, {"answers": answers})
    return member


def test_a_new_campaign_sends_nothing_until_its_lead_has_seen_this_estimate(lead, stand_in):
    address = send(lead, articles.sources(), "news.jsonl").url
    page = lead.post(address, ASKED)
    assert (
        "The texts go to 127.0.0.1, for the model stand-in-1b. That takes 6 requests" in page.text
    )
    assert "9 requests" in lead.post(address, ASKED | shown_on(page) | {"lengths": "5,6,7"}).text
    assert "no such setting" in lead.post(address, ASKED | shown_on(page) | {"beam": 3}).text
    assert not Corpus.objects.exists()
    for _ in range(2):
        assert lead.post(address, ASKED | shown_on(page)).url == "/campaigns/pilot/"
    work()
    campaign = Campaign.objects.get()
    assert (campaign.material, campaign.task_count, len(stand_in.bodies)) == ("article", 3, 6)
    assert campaign.run.endpoint_use.budget == campaign.budget
    assert "show the article" in campaign.guidelines.get().text
    assert "asked for 20,40 words" in lead.get("/campaigns/pilot/").text


def test_added_articles_wait_for_the_lead_and_for_an_endpoint_that_is_there(lead, stand_in):
    campaign = created(lead)
    to = "/campaigns/pilot/import/documents/"
    confirmed(lead, send(lead, articles.sources(["b1"]), "more.jsonl", to))
    stale = lead.get("/campaigns/pilot/documents/")
    assert "2 requests" in stale.text
    confirmed(lead, send(lead, articles.sources(["b2"]), "more.jsonl", to))
    fresh = lead.post(GENERATE, shown_on(stale))
    assert ("4 requests" in fresh.text, CandidateSet.objects.count()) == (True, 3)
    for _ in range(2):
        lead.post(GENERATE, shown_on(fresh))
    work()
    assert (campaign.tasks.count(), len(stand_in.bodies)) == (5, 10)

    confirmed(lead, send(lead, articles.sources(["b3"]), "more.jsonl", to))
    Endpoint.objects.all().delete()
    assert "endpoint has been removed" in lead.get("/campaigns/pilot/documents/").text
    lead.post(GENERATE, shown_on(fresh))
    assert CandidateSet.objects.count() == 5


def test_the_api_takes_an_endpoint_and_reports_its_faults(lead, stand_in, panch):
    articles.imported(articles.sources())
    panch("campaign", "create", "pilot", "--kind", "admissibility", "--corpus", "news")
    panch("member", "add", "lead", "--campaign", "pilot", "--role", "lead")
    stand_in.answer = lambda prompt: Reply("" if "a2" in prompt else "The ferry is back.")
    api = "/api/v1/campaigns/pilot/"

    def generate(route="generate", **more):
        body = {"generator": "endpoint:lab", **more}
        return lead.post(f"{api}documents/{route}/", body, content_type="application/json")

    assert "endpoint:lab" in lead.get("/api/v1/choices/").json()["generators"]
    assert generate(fast=False).status_code == 400
    assert "That takes 12 requests" in generate("estimate").json()["message"]
    assert not Run.objects.exists()
    assert generate().json() == {"queued": 3}
    work()
    [run] = lead.get(f"{api}runs/").json()["results"]
    assert (run["lengths"], run["length_unit"], run["ready"]) == ([20, 40, 60, 80], "words", 2)
    assert run["failures"] == {"the reply was empty": ["a2"]}
    assert run["faults"] == [{"cause": "the reply was empty", "documents": ["a2"]}]
    page = lead.get("/campaigns/pilot/").text
    assert (page.count("the reply was empty"), "That takes 4 requests" in page) == (1, True)


def test_the_api_estimates_a_new_campaign_without_making_it(lead):
    key = send(lead, articles.sources(), "news.jsonl").url.split("/")[-2]
    body = {"kind": "admissibility", "generator": "endpoint:lab", "lengths": "20,40"}
    reply = lead.post(f"/api/v1/uploads/{key}/estimate/", body, content_type="application/json")
    assert "That takes 6 requests" in reply.json()["message"]
    assert not Corpus.objects.exists()


def test_results_and_the_release_go_by_measured_words(lead, stand_in, selectors, panch, tmp_path):
    def answer(prompt):
        number = int(re.search(r"number (\d+)", prompt)[1])
        if "40 words" in prompt:
            return "long " * (40 + number)
        return "short " * (10 + number) if number else ""

    stand_in.answer = answer
    campaign = created(lead, ids=[str(n) for n in range(10)])
    work("gpu")
    member = judge(campaign, lambda one: "long" in one.text)

    table = reports.by_length(results.results(campaign))["words"][1]
    assert [(row[0], row[-1]) for row in table.rows] == [
        ("10–11", 1),
        *((f"{n}–{n + 1}", 2) for n in (12, 14, 16, 18, 40, 42, 44, 46, 48)),
    ]
    [picks] = Comparison.of_campaign(campaign).verdict_tables
    labels = ["Average", "Best quality", "Best fixed length (Asked for 40 words)", "Oracle"]
    assert [row[0] for row in picks.rows] == labels
    page = lead.get("/campaigns/pilot/results/").text
    assert "Asked for 20 and 40 words, the language model wrote a median of 15 and 44.5." in page
    assert "written by stand-in-1b" in page
    assert "generator’s tokens" not in page

    rows = panch("export", "pilot", "--table", "verdicts", "--format", "jsonl").out.splitlines()
    [first] = [row for row in map(json.loads, rows) if row["document"] == "0"]
    assert [first[name] for name in ("asked_words", "words", "length", "score")] == [
        40,
        40,
        None,
        None,
    ]

    folder = releases.unpacked(releases.made(campaign), tmp_path)
    assert not (checked := panch("verify", folder)).code, checked.err
    assert list(releases.statistics(folder)["selectors"]) == labels
    facts = json.loads((folder / "release.json").read_text())
    [made], [used] = facts["settings"]["generators"], facts["language_models"]
    assert (made["asked_words"], "{words} words" in used["prompt"]) == ([20, 40], True)
    said = f"stand-in-1b wrote the candidates of run {made['run']}, in 20 requests."
    assert said in (folder / "README.md").read_text()
    assert "127.0.0.1" not in releases.everything_in(folder)
    page = client_of(member.person).get("/campaigns/pilot/annotate/").text
    assert ("Show the article" in page, "stand-in" in page) == (True, False)


def test_a_chart_by_tokens_says_that_it_lacks_an_endpoints_candidates(lead):
    campaign = created(lead)
    Candidate.objects.filter(candidate_set__document__external_id="a1").update(
        length=9, asked_words=None
    )
    judge(campaign, lambda one: True)
    assert "appear only by number of words" in lead.get("/campaigns/pilot/results/").text


def test_gold_is_drafted_from_its_candidates_and_a_try_never_reaches_it(lead, stand_in):
    stand_in.answer = lambda prompt: "The ferry is running again. Police say the pier is safe."
    campaign = created(lead)
    gold_proposals.request(campaign)
    job = gold_proposals.JOB.latest(campaign.pk)
    Job.objects.filter(pk=job.pk).update(state="running")
    gold_proposals.make(job, capitalised_names)
    assert "is not running" in GoldProposal.objects.earliest("pk").corruptions["negation"]
    page = lead.get("/campaigns/pilot/generator/")
    assert "cannot be tried here" in page.text
    assert "endpoint:lab" not in page.text
    assert lead.post("/campaigns/pilot/generator/", ASKED | {"source": "Rain."}).status_code == 400
    assert Run.objects.count() == 1
