import json
import random

import pandas as pd
import pytest
import sacrebleu
from scipy import stats

from annotation.accounts import members
from annotation.kinds.rating.questions import FIELDS
from annotation.models import Assignment, Campaign
from annotation.setup import campaigns
from corpora.formats.scores import ScoreRecord
from tests.support.people import client_of, lead_of
from tests.support.rating import (
    TEXTS,
    add_systems,
    campaign_of,
    corpus_of,
    exported,
    import_scores,
    rate_everything,
    system_names,
)
from tests.support.study import claim, submit
from tests.support.translation import work

pytestmark = pytest.mark.usefixtures("sqlite")

REFERENCE = "The guest is coming to the house at five with some sweets."
SYSTEMS = {"long": 11, "medium": 8, "short": 5, "tiny": 3}  # the most words that each keeps


@pytest.fixture
def compare(panch):
    def compare(*arguments):
        done = panch("compare", *arguments, "--format", "json")
        assert done.code == 0, done.err
        return json.loads(done.out)

    return compare


@pytest.fixture
def study():
    """Twelve chats and four systems, with simulated ratings. Returns a row for each summary."""
    rng, corpus = random.Random(0), corpus_of(12, summary=REFERENCE)
    for id in range(12):
        kept = {name: REFERENCE.split()[: rng.randint(2, most)] for name, most in SYSTEMS.items()}
        add_systems(corpus, {name: " ".join([*own, name]) for name, own in kept.items()}, ids=[id])
    work()
    campaign = campaigns.create("pilot", kind="rating", corpus=corpus)
    for name in "abc":
        member = members.add(campaign, name)
        while isinstance(held := claim(member), Assignment):
            answers = [
                {"candidate": pk} | {f: SYSTEMS[by] // 3 + rng.randint(0, 2) for f in FIELDS}
                for pk, by in sorted(
                    system_names(held.shown_order).items(), key=lambda pair: pair[1]
                )
            ]
            submit(held, {"answers": answers})

    def frame(table, *columns):
        return pd.DataFrame(exported(campaign, table, *columns), columns=columns)

    votes = frame("votes", "document", "system", *FIELDS).rename(columns={"document": "id"})
    rows = votes.groupby(["id", "system"]).mean()
    scores = frame("scores", "id", "system", "metric", "value")
    rows = rows.assign(sum=rows.sum(axis=1)).join(
        scores.pivot(columns="metric", index=["id", "system"])["value"]
    )
    return rows.join(frame("summaries", "id", "system", "summary").set_index(["id", "system"]))


def approx(value):
    return pytest.approx(value, abs=1e-6)


@pytest.mark.slow
def test_the_figures_equal_those_of_pandas_scipy_and_sacrebleu(study, compare):
    found, numbers = compare("pilot"), study.drop(columns="summary")
    means = numbers.groupby("system").mean()
    for system, own in study.groupby("system"):
        cells = found["ratings"][system] | found["metrics-e2e"][system]
        texts, references = list(own["summary"]), [[REFERENCE] * 12]
        for label, direct in {
            "Fluency": means.loc[system, "fluency"],
            "Sum": means.loc[system, "sum"],
            "ROUGE-2": means.loc[system, "rouge2"],
            "BLEU": sacrebleu.corpus_bleu(texts, references).score,
            "chrF": sacrebleu.corpus_chrf(texts, references).score,
        }.items():
            assert cells[label]["value"] == approx(direct)
            assert cells[label]["low"] <= cells[label]["value"] <= cells[label]["high"]

    for level, points in (("summary-level", numbers.round(9)), ("system-level", means)):
        direct = stats.spearmanr(points["rouge1"], points["sum"]).statistic
        assert found[level]["ROUGE-1"]["Sum"]["value"] == approx(direct)

    sums, tests = study["sum"].unstack(), found["tests"]
    gaps = (sums["long"] - sums["medium"]).round(9)
    every_pattern = stats.PermutationMethod(n_resamples=2**12)
    direct = stats.wilcoxon(gaps[gaps != 0], method=every_pattern)
    row = tests["long − medium"]
    assert (row["W"]["value"], row["p"]["value"]) == approx(tuple(direct))
    least = min(tests.values(), key=lambda one: one["p over raters"]["value"])
    assert least["Holm’s p"]["value"] == pytest.approx(6 * least["p over raters"]["value"])


def test_a_metric_is_averaged_over_the_chats_that_all_systems_have(compare):
    corpus = corpus_of(2)
    add_systems(corpus, {"both": "One."})
    add_systems(corpus, {"first": "Two."}, ids=[0])
    rows = [("0", "both", 0.2), ("1", "both", 0.8), ("0", "first", 0.3)]
    import_scores(corpus, [ScoreRecord("", id, by, "mine", value, "") for id, by, value in rows])
    table = compare("--corpus", "chats")["metrics-e2e"]
    assert [table[system]["mine"]["value"] for system in ("both", "first")] == [0.2, 0.3]


def test_summaries_in_two_languages_have_their_own_references_tables_and_tests(compare):
    corpus = corpus_of(2, translation=["Aaoge?", "Haan"], translated_summary="Guest aa raha hai.")
    add_systems(corpus, {"english": "The guest is coming."}, direction="h2e")
    add_systems(corpus, {"mixed": "Guest aa raha hai.", "off": "Nahi."}, direction="h2h")
    work()
    found = compare("--corpus", "chats")
    assert found["metrics-h2e"]["english"]["ROUGE-L"]["value"] == 100
    assert found["metrics-h2h"]["mixed"]["ROUGE-L"]["value"] == 100
    assert list(found["tests"]) == ["mixed − off"]


def test_an_imported_metric_never_mixes_with_panchs_own_of_that_name(compare):
    corpus = campaign_of().corpus
    work()
    import_scores(corpus, [ScoreRecord("", "0", "fair", "ROUGE-1", 0.4, "Perl")])
    row = compare("pilot")["metrics-e2e"]["fair"]
    assert (row["ROUGE-1"]["value"], row["ROUGE-1 (2)"]["value"]) == (75, 0.4)


def test_every_table_of_simulated_ratings_says_so_and_names_stay_text(panch):
    campaign = campaign_of(texts=TEXTS | {"=a_b&<i>": "Odd."})
    for name in "ab":
        rate_everything(campaign, name, {"good": 5, "fair": 3, "poor": 1, "=a_b&<i>": 2})
    work()
    Campaign.objects.update(is_simulated=True)
    latex = panch("compare", "pilot", "--format", "latex").out
    captions = [line for line in latex.splitlines() if "caption" in line]
    assert ["imulated" in line for line in captions] == [True, False, *[True] * 5]
    assert r"=a\_b\&" in latex
    assert "'=a_b" in panch("compare", "pilot", "--table", "ratings", "--format", "csv").out
    assert "<i>" not in client_of(lead_of(campaign).person).get("/campaigns/pilot/results/").text


def test_the_page_opens_at_every_stage():
    corpus = corpus_of()
    campaign = campaigns.create("pilot", kind="rating", corpus=corpus)
    lead = client_of(lead_of(campaign).person)
    for step, shown in (
        (lambda: None, "nothing to compare yet"),
        (lambda: add_systems(corpus), "nothing to compare yet"),
        (work, "No ratings count yet"),
        (lambda: rate_everything(campaign, "asha"), "Agreement appears when two people"),
        (lambda: rate_everything(campaign, "bela"), "Krippendorff’s α, ordinal"),
    ):
        step()
        assert shown in lead.get("/campaigns/pilot/results/").text
    gone = lead.get("/campaigns/pilot/results/?test=gone", follow=True)
    assert "no scores of &#x27;gone&#x27;" in gone.text


def test_a_table_without_data_says_what_it_needs(panch):
    campaign_of()
    refused = panch("compare", "pilot", "--table", "agreement")
    assert (refused.code, "needs two people's ratings" in refused.err) == (1, True)


def test_systems_that_tie_are_named_in_the_order_of_their_names(compare):
    corpus = corpus_of(3, summary=REFERENCE)
    for name in ("later", "earlier"):
        add_systems(corpus, {name: "The guest is coming."})
    work()
    found = compare("--corpus", corpus.slug, "--table", "tests", "--test", "rougeL")
    assert "earlier − later" in json.dumps(found, ensure_ascii=False)


def test_agreement_on_the_export_takes_the_scale_of_one_to_five(sqlite, panch, tmp_path):
    campaign = campaign_of(6, overlap=2)
    rate_everything(campaign, "one", {"good": 5, "fair": 4, "poor": 4})
    rate_everything(campaign, "two", {"good": 5, "fair": 5, "poor": 4})
    panch("export", "pilot", "--table", "votes", "--out", votes := tmp_path / "votes.csv")
    by_default, told, as_used = (
        panch("agreement", votes, "--json", *scale).out
        for scale in ([], ["--scale", "1-5"], ["--scale", "4-5"])
    )
    assert by_default == told != as_used
