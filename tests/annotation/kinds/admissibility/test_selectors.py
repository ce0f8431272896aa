"""The paper's tables, fitting a selector to verdicts, and the test set of references."""

import json
from dataclasses import replace

import pytest

from annotation.engine.sources import reveal
from annotation.kinds.admissibility import fitting
from annotation.kinds.admissibility.comparison import Comparison
from annotation.models import Assignment
from annotation.setup import campaigns
from annotation.setup.forms import GeneratorForm
from corpora.errors import Refusal
from generation.importing import import_records
from generation.models import Candidate
from generation.overgeneration import runs
from tests.support import releases
from tests.support.gold import make_gold
from tests.support.people import client_of, lead_of
from tests.support.rating import exported
from tests.support.selectors import candidate
from tests.support.study import campaign_of, claim, corpus_of, record, submit, team
from tests.support.translation import work

pytestmark = pytest.mark.usefixtures("sqlite", "selectors")


def values(table):
    return {
        name: [cell["value"] if isinstance(cell, dict) else cell for cell in cells.values()]
        for name, cells in table.plain().items()
    }


def campaign_over(records):
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus_of(records), overlap=1)
    work("gpu")
    return campaign


def vote_by_text(campaign):
    """A text that holds c, t or g passes that question."""
    [member] = team(campaign, 1)
    while isinstance(assignment := claim(member), Assignment):
        reveal(assignment)
        answers = [
            {"candidate": one.pk}
            | {q: q[0] in one.text for q in ("content", "truthful", "grammatical")}
            for one in Candidate.objects.filter(pk__in=assignment.shown_order)
        ]
        submit(assignment, {"answers": answers})


def scored(*texts):
    return [candidate(text, 7 + at, -1.0 - at) for at, text in enumerate(texts)]


def test_table_8_by_hand():
    sets = [
        ("g", "ctg +", "ctg"),
        ("tg +", "cg", "ctg"),
        ("g", "tg", "tg +"),
        ("ctg", "ct", "ctg +"),
    ]
    records = [record(n, candidates=scored(*texts)) for n, texts in enumerate([*sets, sets[0]])]
    campaign = campaign_over(records)
    vote_by_text(campaign)
    make_gold(campaign, "4", "example")
    [table] = Comparison.of_campaign(campaign).verdict_tables
    assert values(table) == {
        "Average": [0.583333, 0.75, 0.916667, 0.416667, 4],
        "Length normalisation": [0.25, 0.5, 1, 0.25, 4],
        "Best length": [0.75, 0.75, 0.75, 0.25, 4],
        "Best quality": [0.5, 1, 1, 0.5, 4],
        "Best fixed length (L = 9)": [0.75, 1, 1, 0.75, 4],
        "Oracle": [0.75, 1, 1, 0.75, 4],
    }


def test_table_6_by_hand_leaves_out_sources_without_a_reference():
    sets = [
        (("a b", "a x", "y z +"), "a b"),
        (("x y", "a b +", "a b"), "a b"),
        (("a", "b", "c"), ""),
    ]
    campaign = campaign_over(
        [record(n, candidates=scored(*texts), summary=own) for n, (texts, own) in enumerate(sets)]
    )
    rouge_1 = {n: row[0] for n, row in values(Comparison.of_campaign(campaign).rouge_table).items()}
    assert rouge_1 == {
        **{"L = 7": 50, "L = 8": 75, "L = 9": 50, "Average": 58.333333},
        **{"Length normalisation": 50, "Best length": 75, "Best quality": 50, "Oracle": 100},
    }


def test_the_beam_curve_compares_like_runs_on_the_sources_that_all_have(tiny_model):
    corpus = corpus_of([record(n, summary="a b") for n in range(2)])
    for beam, lengths in ((1, [3]), (2, [3]), (5, [4])):
        runs.start(corpus, model=tiny_model, lengths=lengths, beam=beam)
    corpus_of([record(2, summary="a b")])
    run, _ = runs.start(corpus, model=tiny_model, lengths=[3], beam=2)
    work("gpu")
    for one in Candidate.objects.select_related("candidate_set__run", "candidate_set__document"):
        one.rouge2 = 10 * one.candidate_set.run.beam + int(one.candidate_set.document.external_id)
        one.save()
    assert values(Comparison(run.sets.all()).beam_chart.table) == {"1": [10.5], "2": [20.5]}


def taught_campaign(sources=30):
    """The default likes pluses, and these verdicts like question marks, wherever they stand."""
    texts = [("x +", False), ("y ????", True), ("z", False)]
    turned = (texts[n % 3 :] + texts[: n % 3] for n in range(sources))
    return campaign_over(
        [
            record(n, candidates=[candidate(text, None, admissible=yes) for text, yes in own])
            for n, own in enumerate(turned)
        ]
    )


def test_one_button_fits_a_selector_that_the_next_run_can_use(panch):
    campaign = taught_campaign()
    lead = lead_of(campaign).person
    for _ in range(2):
        page = client_of(lead).post("/campaigns/pilot/selectors/fit/", follow=True)
    assert "It picks better than the default" in page.text
    fitted = campaign.selectors.get()
    found = values(fitting.gains(fitted))
    assert (found["Fitted selector"], found["Default selector"]) == ([1, None], [0, 100])
    # Each place is right a third of the time, so the best in the other folds is no better here.
    assert found["Best fixed length"][0] <= 1 / 3

    choice = {"generator": "starter", "lengths": "7", "selector": f"campaign:{campaign.pk}"}
    form = GeneratorForm(choice, person=lead)
    assert form.is_valid()
    assert form.cleaned_data["generator"].selector == fitted.selector
    stranger = lead_of(campaign_of(slug="other"), "stranger").person
    assert "selector" not in GeneratorForm(person=stranger).fields

    assert panch("runs", "select", 1, "--selector", "campaign:pilot").code == 0
    work("gpu")
    [table] = Comparison.of_campaign(campaign).verdict_tables
    assert "Best quality, by pilot fit 1" not in table.plain()
    assert "is not scored on sources that it was fitted to: 30" in table.note


def test_a_fitted_selector_is_scored_only_on_sources_that_it_never_saw(panch, tmp_path):
    fitting.fit(taught_campaign(), by=None)
    seen = record(0, candidates=["x +", "ctg ????"])
    unseen = [record(n, candidates=["x +", text]) for n, text in ((90, "ctg ????"), (91, "y ????"))]
    corpus = import_records("later", [seen, *unseen], file_name="later.csv").corpus
    campaign = campaigns.create("later", kind="admissibility", corpus=corpus, overlap=1)
    assert panch("runs", "select", corpus.runs.get().pk, "--selector", "campaign:pilot").code == 0
    work("gpu")
    vote_by_text(campaign)
    [table] = Comparison.of_campaign(campaign).verdict_tables
    assert values(table)["Best quality, by pilot fit 1"][-2:] == [0.5, 2]
    folder = releases.unpacked(releases.made(campaign), tmp_path)
    published = json.loads(next(folder.rglob("statistics.json")).read_text())["selectors"]["rows"]
    assert published["The run’s own selector"]["Sources"] == 2


def test_a_source_that_the_selectors_read_in_part_is_marked(panch, tmp_path):
    short = record(0, candidates=["ctg", "x +"], summary="x")
    campaign = campaign_over([short, replace(short, id="1", source="a " * 10_100)])
    vote_by_text(campaign)
    assert set(exported(campaign, "verdicts", "document", "source_cut")) == {
        ("0", False),
        ("1", True),
    }
    found = Comparison.of_campaign(campaign)
    card = next(releases.unpacked(releases.made(campaign), tmp_path).rglob("README.md"))
    for text in (found.verdict_tables[0].note, found.rouge_table.note, card.read_text()):
        assert "read only in part, at its token limit: 1." in text


def test_too_few_verdicts_are_refused():
    with pytest.raises(Refusal, match="10 sources, and there are 9"):
        fitting.fit(taught_campaign(9), by=None)


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_admissible_candidates_export_as_a_test_set_for_score(panch, tmp_path, ending):
    sets = [('ctg "one", two', "ctg three", "ctg three"), ("c", "t", "g")]
    vote_by_text(campaign_over([record(n, candidates=scored(*own)) for n, own in enumerate(sets)]))
    references, outputs = tmp_path / f"references.{ending}", tmp_path / "outputs.csv"
    assert panch("export", "pilot", "--table", "references", "--out", references).code == 0
    outputs.write_text("id,system,summary\n0,a,ctg one two\n0,b,ctg three\n1,a,c\n")
    outcome = panch("score", outputs, "--references", references, "--json")
    reply = json.loads(outcome.out)
    assert [own["rouge2"] for own in reply["systems"].values()] == [100, 100]
    assert "nrefs:2" in reply["signature"]
    assert "line 4: the references have no id '1'" in outcome.err
