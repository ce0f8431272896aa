import hashlib
import json

import datasets
import pandas as pd
import pytest
import yaml

from annotation.accounts import members
from annotation.kinds.admissibility import reports
from annotation.kinds.admissibility.comparison import Comparison
from annotation.kinds.admissibility.results import results
from annotation.kinds.rating import comparison
from annotation.kinds.translation.analysis import tables
from annotation.models import Campaign, Member, Person, Snapshot
from annotation.releases.folder import Folder
from annotation.releases.verifying import verify
from annotation.setup import guidelines
from tests.support import releases, study, translation
from tests.support.releases import CAMPAIGNS, SOURCE_WORD, everything_in, made, statistics, unpacked
from tests.support.slow import slow_except
from tests.support.study import claim

pytestmark = pytest.mark.usefixtures("sqlite")
PROLIFIC_ID = "5f0c1e2d3a4b5c6d7e8f9a0b"


def load(folder, tmp_path, *table):
    return datasets.load_dataset(str(folder), *table, cache_dir=tmp_path / "cache")


@pytest.mark.parametrize("kind", slow_except(CAMPAIGNS, "admissibility"))
def test_a_release_holds_and_loads_with_and_without_its_sources(kind, tmp_path):
    campaign = CAMPAIGNS[kind](8)
    whole = unpacked(made(campaign), tmp_path)
    bare = unpacked(made(campaign, "ids", ids_only=True), tmp_path)
    assert (SOURCE_WORD in everything_in(whole), SOURCE_WORD in everything_in(bare)) == (
        True,
        False,
    )
    for folder in (whole, bare):
        assert verify(folder).faults == []
        assert "ann-" not in everything_in(folder)
        for table, sizes in statistics(folder)["sizes"].items():
            assert load(folder, tmp_path, table).num_rows == {s: n for s, n in sizes.items() if n}
    source = campaign.corpus.documents.earliest("pk")
    hashes = dict(Folder(bare).table("documents", "id", "source_sha256").to_numpy())
    assert hashes[source.external_id] == hashlib.sha256(source.source.encode()).hexdigest()


def test_a_column_that_is_empty_throughout_one_split_still_loads(tmp_path):
    loaded = load(unpacked(made(releases.judged(12)), tmp_path), tmp_path)
    ruled = [set(split["adjudicated_content"]) for split in loaded.values()]
    assert sorted(map(len, ruled)) == [1, 1, 2]
    assert {split.features["adjudicated_content"].dtype for split in loaded.values()} == {"bool"}
    assert set(loaded["train"]["text"]) == set(releases.TEXTS)


def test_admissibility_figures_are_those_of_the_results_page(tmp_path):
    campaign = releases.judged()
    published, found = statistics(unpacked(made(campaign), tmp_path)), results(campaign)
    on_the_page = [
        *(reports.verdict_rates(found), reports.agreement(found)),
        reports.by_length(found)["tokens"][1],
        *Comparison.of_campaign(campaign).verdict_tables,
    ]
    assert {one.name: published[one.name] for one in on_the_page} == {
        one.name: one.plain() for one in on_the_page
    }
    assert published["selectors"]["Best quality"]["Admissible"]["low"] is not None
    # Three distinct texts in each of 24 sets, less the one set that someone has yet to judge.
    assert published["effort"]["Votes"] == {"Count": 3 * (3 * 24 - 1)}


@pytest.mark.slow
def test_rating_figures_are_those_of_the_comparison_page(tmp_path):
    campaign = releases.rated()
    published = statistics(unpacked(made(campaign), tmp_path))
    page = comparison.Comparison(campaign.corpus, campaign)
    tables = [page.rating_table, page.agreement_table, *page.metric_tables]
    for one in [*tables, *page.correlation_tables]:
        assert published[one.name] == one.plain()
    assert published["tests-sum"] == page.test_table(page.measure()).plain()
    assert published["metrics-e2e"]["one"]["chrF"]["value"] > 0


@pytest.mark.slow
def test_mixing_figures_are_those_of_the_statistics_page(tmp_path):
    campaign = releases.translated()
    folder = unpacked(made(campaign), tmp_path)
    published, report = statistics(folder), Snapshot.objects.get().report
    groups = {name: parts["turns"] for name, parts in report["groups"].items()}
    assert published["code-mixing-turns"] == tables.measures(groups["all"], "turns").plain()
    assert published["code-mixing-turns"]["CMI"]["Value"]["low"] > 0
    assert published["drafted-turns"] == tables.by_initial_text(groups, "turns").plain()
    twice = published["translated-twice"]["chrF"]["Value"]["value"]
    assert twice == pytest.approx(report["agreement"]["chrf"])
    card = (folder / "README.md").read_text()
    assert "began as machine drafts**, by local" in card
    assert "/srv" not in everything_in(folder)
    assert set(Folder(folder).table("translations", "draft_model")["draft_model"].dropna()) == {
        "local"
    }


def test_nothing_names_a_person(tmp_path):
    campaign = study.campaign_of(overlap=1)
    careless, careful = (members.add(campaign, name) for name in ("careless.one", "careful"))
    members.add(campaign, "lead", role="lead")
    Member.objects.filter(pk=careful.pk).update(origin="prolific", outside_id=PROLIFIC_ID)
    Person.objects.filter(username="careful").update(email="careful@example.org")
    study.answer_everything(careless)
    members.remove(careless, keep_votes=False, reason="Careless.One rushed, unlike careful.")
    study.answer_everything(careful)
    campaign.corpus.runs.update(imported_from="/home/outsider/careful_run.csv")
    text = f"Ask the lead, at help@example.org. Thanks to {PROLIFIC_ID.upper()}."
    guidelines.revise(campaign, text)
    release = made(campaign)
    folder = unpacked(release, tmp_path)
    for private in (
        "careless",
        "careful_",
        "unlike careful",
        "example.org",
        PROLIFIC_ID,
        "outsider",
    ):
        assert private not in everything_in(folder).lower()
    kept = (folder / "guidelines/version-2.md").read_text()
    assert kept == "Ask the lead, at [withheld]. Thanks to [withheld].\n"
    [exclusion] = json.loads((folder / "release.json").read_text())["exclusions"]
    assert (exclusion["annotator"], exclusion["tasks_discarded"]) == (careless.pseudonym, 1)
    assert set(Folder(folder).table("votes", "annotator")["annotator"]) == {careful.pseudonym}
    assert "version 2 of the guidelines" in release.notes[0]


def test_a_prolific_id_that_was_typed_into_a_translation_is_masked(tmp_path):
    campaign = translation.campaign_of_chats(["Host: Hello"])
    [member] = study.team(campaign, 1)
    translation.translate(claim(member), ["namaste"], f"mera id {PROLIFIC_ID} hai")
    Member.objects.update(origin="prolific", outside_id=PROLIFIC_ID)
    folder = unpacked(made(campaign), tmp_path)
    assert PROLIFIC_ID[:8] not in everything_in(folder)
    assert f"mera id {'x' * 24} hai" in everything_in(folder)
    assert verify(folder).faults == []


def test_the_card_says_what_is_simulated_and_keeps_a_title_as_text(tmp_path):
    campaign = releases.judged(2)
    Campaign.objects.update(is_simulated=True)
    title = "Pilot: <b>*x*</b>\n---"
    folder = unpacked(
        made(campaign, title=title, license="mit", description="By *a lab*."), tmp_path
    )
    card = (folder / "README.md").read_text()
    metadata = yaml.safe_load(card.split("\n---\n")[0])
    assert (metadata["license"], metadata["annotations_creators"]) == ("mit", ["machine-generated"])
    for part in (r"# Pilot: \<b\>\*x\*\</b\> ---, v1", "The votes are simulated", "By *a lab*."):
        assert part in card


def test_a_release_imports_again(tmp_path, panch):
    folder = unpacked(made(releases.judged(3), shares=(1, 0, 0)), tmp_path)
    panch("import", folder / "data/documents/train.parquet", "--corpus", "again")
    panch(
        "campaign",
        "create",
        "again",
        "--kind",
        "admissibility",
        "--corpus",
        "again",
        "--overlap",
        3,
    )
    panch("votes", "import", folder / "data/votes/train.parquet", "--campaign", "again")
    again = unpacked(made(Campaign.objects.get(slug="again")), tmp_path)
    columns = ("document", "text", "votes", "content_yes", "admissible")
    first, second = (
        Folder(one).table("verdicts", *columns).sort_values(list(columns[:2]), ignore_index=True)
        for one in (folder, again)
    )
    pd.testing.assert_frame_equal(first, second)
