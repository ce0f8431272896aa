"""Several references, from a file to the scores, the exports and a release."""

import json

import pandas as pd
import pytest
import sacrebleu

from annotation.kinds.rating.comparison import Comparison
from annotation.setup import campaigns
from corpora.models import Corpus, Document
from generation.models import Metric, Score
from generation.systems import scoring_worker
from tests.support import releases
from tests.support.rating import add_systems, exported, rate_everything
from tests.support.translation import work

SUMMARY = "The pool opens after nine today."
FIRST, SECOND, THIRD = "Ravi answers Asha.", "Swimming starts late on Mondays.", SUMMARY


@pytest.fixture
def load(panch, tmp_path):
    def run(*references, flags=(), text=None):
        """A chat for each list of references."""
        text = text or {"dialogue": "Asha: Open?\nRavi: After nine."}
        rows = (
            {"id": f"t{at}", **text, **{f"summary{n}": one for n, one in enumerate(own, start=1)}}
            for at, own in enumerate(references)
        )
        (file := tmp_path / "test.jsonl").write_text("".join(json.dumps(r) + "\n" for r in rows))
        assert panch("import", file, "--corpus", "chats", "--strict", *flags).code == 0
        return Corpus.objects.get(slug="chats")

    return run


def rouge1():
    scores = Score.objects.filter(metric__name="rouge1").order_by("output__document")
    return list(scores.values_list("value", flat=True))


def nrefs():
    return {one.signature.split("|")[1] for one in Metric.objects.all()}


def test_summaries_are_scored_against_all_references_as_in_a_file(sqlite, load, panch, tmp_path):
    corpus = load([FIRST, SECOND, THIRD], [FIRST, SECOND, "The pool opens after ten."])
    add_systems(corpus, {"one": SUMMARY})
    work()
    # In the second chat four words match, of six and of five.
    assert (rouge1(), nrefs()) == (pytest.approx([100, 800 / 11]), {"nrefs:3"})
    streams = [[FIRST] * 2, [SECOND] * 2, [THIRD, "The pool opens after ten."]]
    bleu = sacrebleu.corpus_bleu([SUMMARY] * 2, streams).score
    [table] = Comparison(corpus).metric_tables
    assert table.plain()["one"]["BLEU"]["value"] == pytest.approx(bleu, abs=1e-4)

    campaigns.create("pilot", kind="rating", corpus=corpus)
    assert panch("export", "pilot", "--table", "summaries", "--out", tmp_path / "s.csv").code == 0
    for flags in ([], ["--references", tmp_path / "test.jsonl"]):
        scored = panch("score", tmp_path / "s.csv", "--json", "--metrics", "bleu", *flags)
        assert json.loads(scored.out)["systems"]["one"]["bleu"] == pytest.approx(bleu)


def test_batches_with_different_numbers_of_references_fill_one_column(sqlite, load, monkeypatch):
    monkeypatch.setattr(scoring_worker, "SUMMARIES_PER_JOB", 1)
    add_systems(load([FIRST], [FIRST, THIRD]), {"one": SUMMARY})
    work()
    assert (rouge1(), nrefs()) == ([0, 100], {"nrefs:var"})
    assert Metric.objects.filter(name="rouge1").count() == 1


def test_importing_again_adds_references_and_scores_anew(database, load):
    add_systems(load([FIRST], [FIRST, SECOND], [FIRST]), {"one": SUMMARY})
    work()
    assert rouge1() == [0, 0, 0]
    for _ in range(2):
        load([FIRST, THIRD], [FIRST], [FIRST])
        work()
    assert rouge1() == [100, 0, 0]
    stored = [one.references for one in Document.objects.order_by("pk")]
    assert stored == [[FIRST, THIRD], [FIRST, SECOND], [FIRST]]


def test_a_score_against_references_that_changed_meanwhile_is_not_kept(sqlite, load, monkeypatch):
    add_systems(load([FIRST], [FIRST, SECOND], [FIRST]), {"one": SUMMARY})
    measure = scoring_worker.measure

    def while_importing(metric, texts, *rest):
        if SUMMARY in texts:
            load([FIRST, THIRD])
        return measure(metric, texts, *rest)

    monkeypatch.setattr(scoring_worker, "measure", while_importing)
    work()
    assert rouge1() == [100, 0, 0]


def test_a_hinglish_summary_is_not_scored_against_english_references(sqlite, load):
    corpus = load([FIRST, THIRD])
    Document.objects.update(translated_summary="Ravi jawab deta hai.")
    add_systems(corpus, {"one": SUMMARY}, direction="h2h")
    work()
    assert (rouge1(), nrefs()) == ([0], {"nrefs:1"})


def test_a_reference_is_the_same_one_before_and_after_detokenising(sqlite, load):
    texts, source = (
        ["pool opens .", "ravi 's pool -lrb- new -rrb- opens ."],
        {"source": "it opens ."},
    )
    load(texts, text=source, flags=["--detokenize"])
    load(texts, text=source)
    assert Document.objects.get().references == ["pool opens.", "ravi's pool (new) opens."]


@pytest.mark.parametrize("ids_only", [False, True])
def test_exports_and_releases_have_them_all_unless_ids_only(sqlite, load, tmp_path, ids_only):
    corpus = load([FIRST, SECOND, THIRD])
    add_systems(corpus, {"good": SECOND, "poor": "Nobody is."})
    campaign = campaigns.create("pilot", kind="rating", corpus=corpus, overlap=1)
    rate_everything(campaign, "asha")
    folder = releases.unpacked(releases.made(campaign, ids_only=ids_only), tmp_path / "release")
    for table in ("documents", "summaries"):
        assert exported(campaign, table, "references")[0] == ([FIRST, SECOND, THIRD],)
    everything = "".join(pd.read_parquet(file).to_json() for file in folder.rglob("*.parquet"))
    assert [text in everything for text in (FIRST, SECOND, THIRD)] == [not ids_only] * 3
