import pytest
from django.test import override_settings

from annotation.kinds.rating.comparison import Comparison
from corpora.chats import import_chats
from generation.ml.metrics.catalog import Settings
from generation.models import Job, Metric, Score, Scoring
from generation.systems import scoring, scoring_worker
from tests.support.rating import add_systems, corpus_of
from tests.support.translation import chat, work


def names(corpus):
    return sorted(corpus.metrics.values_list("name", flat=True))


def test_every_summary_gets_each_usual_score_once_however_many_jobs_it_takes(database, monkeypatch):
    monkeypatch.setattr(scoring_worker, "SUMMARIES_PER_JOB", 4)
    corpus = corpus_of(3)
    add_systems(corpus)
    work()
    scoring.catch_up(corpus)
    work()
    assert {"rouge1", "rouge2", "rougeL", "rougeLsum", "bleu", "chrf"} <= set(names(corpus))
    assert {metric.scores.count() for metric in corpus.metrics.all()} == {9}
    assert all(metric.signature for metric in corpus.metrics.all())


def test_a_chat_without_a_reference_is_not_scored_as_zero(sqlite):
    corpus = corpus_of(1)
    import_chats("chats", [chat("bare", summary="")])
    add_systems(corpus, {"one": "A guest."})
    work()
    assert set(Score.objects.values_list("output__document__external_id", flat=True)) == {"0"}


@override_settings(DEFAULT_METRICS=[])
def test_scores_under_an_older_signature_are_replaced_and_never_mixed_in(sqlite):
    corpus = corpus_of(2)
    add_systems(corpus, {"one": "A guest."})
    scoring.order(corpus, ["chrf"], Settings())
    work()
    right = sorted(Score.objects.values_list("value", "metric__signature"))
    Metric.objects.update(signature="older")
    Score.objects.update(value=0)
    scoring.catch_up(corpus)
    work()
    assert sorted(Score.objects.values_list("value", "metric__signature")) == right
    assert right[0][0] == pytest.approx(right[1][0]) != 0


def test_without_wordnet_meteor_is_left_out_and_no_job_fails(sqlite, bare_machine, panch):
    corpus = corpus_of(2)
    add_systems(corpus)
    work()
    assert names(corpus) == ["bleu", "chrf", "rouge1", "rouge2", "rougeL", "rougeLsum"]
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}
    assert "apt install wordnet-base" in panch("compare", "--corpus", "chats").err


@override_settings(DEFAULT_METRICS=[])
def test_stored_scores_without_synonyms_stay_under_a_name_of_their_own(sqlite, bare_machine):
    corpus = corpus_of(2)
    add_systems(corpus, {"one": "A guest."})
    scoring.order(corpus, ["meteor"], Settings(wordnet="none"))
    work()
    Scoring.objects.update(settings={"wordnet": "auto"})  # as version 0.1.0 left such scores
    add_systems(corpus, {"two": "A host."})
    work()
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}
    [table] = Comparison(corpus).metric_tables
    assert table.columns == ("System", "METEOR without synonyms")
    assert scoring.note_on_meteor(corpus).startswith("New summaries get no METEOR")
