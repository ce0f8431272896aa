"""Systems, metrics and rating on articles and sentences."""

import json
import re

import pytest

from annotation import kinds
from annotation.accounts import members
from annotation.kinds.systems import setup
from annotation.models import Campaign
from annotation.setup import campaigns, guidelines
from corpora.errors import Refusal
from corpora.models import Corpus, Document
from generation.ml.text_models.settings import Decoding
from generation.models import CandidateSet, Output, Score
from generation.systems import writing
from tests.annotation.api.calling import as_lead
from tests.support import articles, rating, releases, uploads
from tests.support.files import file_of, inspected
from tests.support.people import client_of, lead_of
from tests.support.study import claim
from tests.support.training import TEST, TRAIN, VAL, rows_of
from tests.support.translation import work

CHAT = json.dumps({"id": "c1", "dialogue": "Host: Hi", "summary": "A greeting."})
LONG = "Ferry {} sailed on.\n\n" + "It was calm. " * 30_000 + "THE END"


def test_a_file_of_articles_becomes_scored_systems_once(database):
    first, again = (articles.imported(articles.rows(["a1", "a2"])) for _ in range(2))
    assert first.summary == (
        "2 articles added, 0 there already. 6 summaries added, 0 there already (good, fair, poor)."
    )
    assert "0 articles added, 2 there already. 0 summaries added, 6 there" in again.summary
    work()
    assert Score.objects.filter(metric__name="rougeL").count() == 6
    assert not CandidateSet.objects.exists()


def test_references_that_come_later_are_scored_and_until_then_are_missed(sqlite):
    campaign = articles.campaign_of(reference="")
    page = client_of(lead_of(campaign).person).get("/campaigns/news/systems/").text
    assert "No article has a reference summary, so no metric can be computed." in page
    articles.imported(articles.rows())
    work()
    assert Score.objects.filter(metric__name="rougeL").count() == 3


@pytest.mark.parametrize(
    ("source", "noun"), [(articles.ARTICLE, "article"), ("Ferry {} resumed.", "sentence")]
)
def test_raters_get_the_source_and_are_asked_about_it_by_its_name(sqlite, source, noun):
    campaign = articles.campaign_of(source=source)
    shown = kinds.of(campaign).present(claim(members.add(campaign, "asha")))
    assert (shown["source"], "turns" in shown) == (source.format("a1"), False)
    assert f"Does the {noun} support every fact in it?" in str(campaign.stored_questions)
    assert f"Read the {noun}, then" in guidelines.current(campaign).text


@pytest.mark.slow
def test_no_page_of_an_article_campaign_speaks_of_chats(sqlite):
    campaign = articles.campaign_of(["a1", "a2"], overlap=2)
    for name in ("asha", "ravi"):
        rating.rate_everything(campaign, name)
    work()
    client, task = client_of(lead_of(campaign).person), campaign.tasks.earliest("pk").pk
    pages = (
        *("", "systems/", "sets/", f"sets/{task}/", "documents/", "guidelines/", "settings/"),
        *(
            "training/",
            "results/",
            "questions/",
            "results/import/",
            "gold/",
            "disputes/",
            "releases/",
        ),
    )
    for page in pages:
        reply = client.get(f"/campaigns/news/{page}", follow=True)
        said = re.findall(r"(?i).{0,40}(?:\bchat|hinglish).{0,40}", reply.text)
        assert (page, reply.status_code, said) == (page, 200, [])


def test_choices_about_hinglish_are_refused_for_articles(sqlite):
    campaign = articles.campaign_of()
    with pytest.raises(Refusal, match="only chats can be shown in two languages"):
        setup.change(campaign, shown="hinglish")
    with pytest.raises(Refusal, match="h2e is for Hinglish chats, not articles"):
        writing.start(campaign.corpus, "any", Decoding(), direction="h2e")
    with pytest.raises(Refusal, match="has no chats, and translation needs them"):
        campaigns.create("other", kind="translation", corpus=campaign.corpus)


def test_a_corpus_keeps_what_its_systems_summarise(sqlite):
    articles.imported(articles.rows())
    assert "summarise its articles, so chats need" in articles.imported(CHAT).error
    articles.imported(CHAT, "chats")
    assert "summarise its chats" in articles.imported(articles.rows(), "chats").error
    articles.imported('{"source": "Rain."}', "bare")
    campaigns.create("bare", kind="rating", corpus=Corpus.objects.get(slug="bare"))
    assert "the campaign bare compares systems" in articles.imported(CHAT, "bare").error
    assert Document.objects.count() == 3


def test_a_worker_summarises_a_long_article_and_marks_the_cut(sqlite, tiny_text_model):
    corpus = articles.campaign_of(source=LONG).corpus
    system = writing.start(
        corpus, tiny_text_model, Decoding(max_new_tokens=2, max_source_tokens=64)
    )
    work("gpu")
    assert Output.objects.get(system=system).source_cut
    assert "articles read only in part: 1" in str(writing.progress(system))


def test_lists_show_only_the_opening_of_a_long_source(sqlite):
    client = client_of(lead_of(articles.campaign_of(source=LONG)).person)
    for page in ("documents", "sets"):
        text = client.get(f"/campaigns/news/{page}/").text
        assert ("Ferry a1 sailed on." in text, len(text) < 20_000) == (True, True)


def test_a_summariser_learns_from_articles_outside_the_test_split(sqlite, bases):
    campaign = articles.campaign_of([*TRAIN, *VAL, *TEST])
    assert rows_of(as_lead(campaign).post("training/", name="m")) == [
        ["e2e", articles.ARTICLE.format(id), "The ferry is back.", id in VAL] for id in TRAIN + VAL
    ]


@pytest.mark.parametrize("table", ["documents", "verdicts"])
def test_an_exported_article_reads_back_as_an_article(sqlite, table):
    campaign = articles.campaign_of()
    rating.rate_everything(campaign, "asha")
    lines = kinds.of(campaign).tables(campaign)[table].lines(campaign, "jsonl", pseudonyms=True)
    [record], problems = inspected(file_of("a.jsonl", "".join(lines)))
    assert (record["id"], record["source"], problems) == ("a1", articles.ARTICLE.format("a1"), [])


@pytest.mark.slow
@pytest.mark.parametrize("ids_only", [False, True])
def test_a_release_of_articles_verifies_and_can_withhold_them(sqlite, panch, tmp_path, ids_only):
    campaign = articles.campaign_of(["a1", "a2", "a3"])
    rating.rate_everything(campaign, "asha")
    work()
    folder = releases.unpacked(releases.made(campaign, ids_only=ids_only), tmp_path)
    assert panch("verify", folder).code == 0
    assert ("the pier is safe" in releases.everything_in(folder)) != ids_only
    said = (folder / "README.md").read_text() + (folder / "statistics.json").read_text()
    assert ("on 3 articles" in said, "chats" in said.lower().replace("-chats", "")) == (True, False)


@pytest.mark.parametrize(
    ("name", "text", "first"),
    [
        ("a.jsonl", articles.rows(), "rating"),
        ("a.txt", "word " * 400, "rating"),
        ("a.csv", uploads.SENTENCES, "admissibility"),
        ("a.csv", uploads.WITH_CANDIDATES, "admissibility"),
        ("a.csv", "source,model,candidate\nRain.,a,Wet.\nRain.,b,Damp.", "admissibility"),
    ],
    ids=["systems", "long", "sentences", "candidates", "named candidates"],
)
def test_the_form_suggests_the_kind_that_suits_the_file(sqlite, name, text, first):
    client = uploads.creator()
    kind = client.get(uploads.send(client, text, name).url).context["form"].fields["kind"]
    offered = {value for value, _ in kind.choices}
    assert (kind.initial, "translation" in offered) == (first, False)
    assert offered >= {"admissibility", "rating"}


def test_the_chosen_kind_decides_whether_summaries_are_systems_or_candidates(sqlite):
    client = uploads.creator()
    rated = uploads.draft(client, kind="rating", generator="starter", lengths="nonsense")
    assert [one.name for one in rated.corpus.systems.order_by("pk")] == ["system-1", "system-2"]
    assert (rated.task_count, rated.corpus.runs.exists()) == (1, False)
    judged = uploads.draft(client, "source,system,summary\nRain.,a,Wet.\nRain.,b,Damp.")
    assert list(judged.tasks.get().candidate_texts.values()) == ["Wet.", "Damp."]
    assert not judged.corpus.systems.exists()


def test_more_articles_with_their_summaries_become_tasks(sqlite):
    client = client_of(lead_of(articles.campaign_of()).person)
    sent = uploads.send(
        client, articles.rows(["a2"]), "more.jsonl", "/campaigns/news/import/documents/"
    )
    uploads.confirmed(client, sent)
    assert Campaign.objects.get().task_count == 2
