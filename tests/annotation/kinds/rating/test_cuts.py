import json

import pytest

from annotation.kinds.rating.comparison import Comparison
from annotation.releases.verifying import verify
from generation.ml.metrics.catalog import Settings
from generation.models import Output
from generation.systems import scoring
from tests.support import releases
from tests.support.rating import TEXTS, campaign_of, exported, rate_everything
from tests.support.translation import work

SENTENCE = (
    "Cut at a token limit: fair, chat read in part in 1 of 3; fair, summary cut short in 2 of 3"
)


@pytest.fixture
def campaign(sqlite, settings_without_metrics):
    """Of three systems, `good` is known to be whole, `fair` was cut, and `poor` does not say."""
    campaign = campaign_of(3, overlap=1)
    Output.objects.exclude(system__name="poor").update(source_cut=False, summary_cut=False)
    fair = Output.objects.filter(system__name="fair")
    fair.filter(document__external_id="0").update(source_cut=True)
    fair.exclude(document__external_id="2").update(summary_cut=True)
    scoring.order(campaign.corpus, ["meteor"], Settings(wordnet="none"))
    work()
    rate_everything(campaign, "asha")
    return campaign


@pytest.fixture
def settings_without_metrics(monkeypatch):
    monkeypatch.setattr(scoring.settings, "DEFAULT_METRICS", [])


@pytest.mark.parametrize(("table", "chat"), [("summaries", "id"), ("verdicts", "document")])
def test_exports_mark_each_summary(campaign, table, chat):
    assert set(exported(campaign, table, "system", chat, "source_cut", "summary_cut")) == {
        *(("good", id, False, False) for id in "012"),
        *(("fair", "0", True, True), ("fair", "1", False, True), ("fair", "2", False, False)),
        *(("poor", id, None, None) for id in "012"),
    }


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl", "parquet"])
def test_the_marks_come_back_from_an_export(campaign, panch, tmp_path, format):
    files = {table: tmp_path / f"{table}.{format}" for table in ("documents", "summaries")}
    for table, file in files.items():
        assert panch("export", "pilot", "--table", table, "--out", file).code == 0
    assert panch("import", files["documents"], "--corpus", "copy").code == 0
    assert panch("systems", "import", files["summaries"], "--corpus", "copy").code == 0
    marks = Output.objects.values_list(
        "system__name", "document__external_id", "source_cut", "summary_cut"
    )
    assert set(marks.filter(system__corpus__slug="copy")) == set(
        marks.filter(system__corpus=campaign.corpus)
    )


def test_each_table_of_systems_names_the_cuts_wherever_it_is_pasted(campaign):
    found = Comparison(campaign.corpus, campaign)
    tests = [found.test_table(found.measure(key)) for key in ("sum", "meteor")]
    for table in (found.rating_table, *found.metric_tables, *tests):
        assert SENTENCE in table.latex()
    assert found.cut_table.rows == [
        ["good", 3, 0, 0, 0],
        ["fair", 3, 1, 2, 0],
        ["poor", 3, None, None, 0],
    ]


def test_with_nothing_cut_no_table_speaks_of_it(campaign):
    Output.objects.update(source_cut=False, summary_cut=False)
    found = Comparison(campaign.corpus, campaign)
    assert (found.cut_table, "token" in found.rating_table.note) == (None, False)


def test_a_metric_that_read_only_part_of_a_text_is_counted(campaign, tiny_model):
    Output.objects.filter(system__name="poor", document__external_id="1").update(text="No. " * 400)
    asked = Settings(bertscore_model=tiny_model, bertscore_layer=1)
    scoring.order(campaign.corpus, ["bertscore"], asked)
    work("gpu")
    rows = exported(campaign, "scores", "metric", "system", "id", "text_cut")
    assert [row[:3] for row in rows if row[3]] == [("bertscore", "poor", "1")]
    assert "poor, scored in part in 1 of 3" in Comparison(campaign.corpus).metric_tables[0].note


def test_a_release_counts_the_cuts_on_its_card_and_verifies(campaign, tmp_path):
    folder = releases.unpacked(releases.made(campaign), tmp_path)
    assert verify(folder).faults == []
    card = next(folder.rglob("README.md")).read_text()
    assert "| fair | 3 | 1 | 2 | 0 |" in card
    assert SENTENCE in card
    assert "METEOR without synonyms" in card
    assert set(
        json.loads(next(folder.rglob("statistics.json")).read_text())["cuts"]["rows"]
    ) == set(TEXTS)
