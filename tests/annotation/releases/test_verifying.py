import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from annotation.releases.verifying import verify
from tests.support import releases
from tests.support.releases import CAMPAIGNS, made, sum_again

STORED = Path(__file__).parent / "format-1"

pytestmark = pytest.mark.slow


@pytest.fixture
def stored(tmp_path):
    """A copy of a release that an earlier Panch made. Verifying it needs no database."""

    def stored(kind="admissibility"):
        shutil.unpack_archive(STORED / f"{kind}.zip", tmp_path / kind)
        return tmp_path / kind / "pilot-v1"

    return stored


def change(folder, table, edit):
    path = folder / f"data/{table}/train.parquet"
    edit(pd.read_parquet(path)).to_parquet(path, index=False)
    sum_again(folder)


def first_set_to(column, value):
    def edit(rows):
        rows.loc[0, column] = value(rows.loc[0, column])
        return rows

    return edit


@pytest.mark.parametrize("kind", CAMPAIGNS)
@pytest.mark.parametrize("processor", [{}, {"OPENBLAS_CORETYPE": "Nehalem"}], ids=["own", "older"])
def test_a_release_of_the_first_format_still_holds(kind, new_site, processor):
    new_site.environment |= processor  # each rounds a matrix product in its own way
    assert "holds" in new_site.run("verify", STORED / f"{kind}.zip").out
    assert not (new_site.folder / "home").exists()


def test_a_first_format_release_shows_the_corrected_figures_beside_its_own(stored, panch):
    published = json.loads((stored("rating") / "statistics.json").read_text())
    assert published["tests-fluency"]["rows"]["one − three"]["Significant"] == "Yes"
    done = panch("verify", STORED / "rating.zip")
    holds, counts, first, *others = done.out.splitlines()
    assert (done.code, "holds" in holds) == (0, True)
    assert f"figures now: {len(others) + 1}." in counts
    then, now = first.split("Corrected: ")
    assert then.startswith("tests-fluency / one − three. Published: ")
    assert "0.85 [0.33, 1.33]" in then
    assert then.endswith("Holm’s p 0.030, Significant Yes. ")
    assert "p over raters" in now
    assert now.endswith("Significant No.")
    assert not [line for line in others if line.startswith("tests-rouge1")]  # all ties, as before


def test_a_first_format_test_of_a_metric_is_shown_exact_and_with_its_side(stored):
    def rouge(gap_of):
        """`one` is ahead of the other systems by `gap_of` the chat's number."""
        folder = stored("rating")
        for path in (folder / "data/scores").iterdir():
            rows = pd.read_parquet(path)
            own = (rows["metric"] == "rouge1") & (rows["system"] == "one")
            rows.loc[own, "value"] = [gap_of(int(id)) for id in rows.loc[own, "id"]]
            rows.to_parquet(path, index=False)
        return [one for one in verify(folder).corrections if "rouge1 / one − two" in one]

    [few] = rouge(lambda chat: 10.0 * (chat < 4))
    assert re.search(r"Published: .* p 0\.046, .*Corrected: .* p 0\.125, ", few)
    [turned] = rouge(lambda chat: 90.0 if chat == 0 else -1.0)
    assert re.search(r"Significant Yes\. Corrected: .*Favours two, .*Significant Yes\.$", turned)


def test_a_superseded_figure_is_still_checked(stored):
    path = (folder := stored("rating")) / "statistics.json"
    published = json.loads(path.read_text())
    published["tests-sum"]["rows"]["one − three"]["Significant"] = "Yes"
    path.write_text(json.dumps(published))
    sum_again(folder)
    [fault] = verify(folder).faults
    assert "tests-sum / one − three / Significant: it says Yes" in fault


@pytest.mark.parametrize("kind", CAMPAIGNS)
def test_a_new_release_needs_no_correction_and_says_what_intervals_hold_fixed(
    kind, sqlite, tmp_path
):
    folder = releases.unpacked(made(CAMPAIGNS[kind](6)), tmp_path)
    outcome = verify(folder)
    assert (outcome.faults, outcome.corrections) == ([], [])
    tables = json.loads((folder / "statistics.json").read_text()).values()
    notes = [one["note"] for one in tables if re.search(r'"low": -?\d', json.dumps(one["rows"]))]
    assert notes
    assert [note for note in notes if "held fixed" not in note] == []


def test_a_changed_missing_or_added_file_is_named(stored, panch):
    folder = stored()
    (folder / "guidelines/version-1.md").write_text("Other.")
    (folder / "data/references/test.parquet").unlink()
    shutil.copy(folder / "data/votes/test.parquet", folder / "data/votes/more.parquet")
    done = panch("verify", folder)
    assert done.code == 1
    for fault in (
        "1.md has changed",
        "test.parquet is missing",
        "more.parquet is not in SHA256SUMS",
    ):
        assert fault in done.err


def test_what_git_and_authors_add_is_no_fault(stored):
    folder = stored()
    for name in (".gitattributes", "CITATION.cff"):
        (folder / name).touch()
    outcome = verify(folder)
    assert (outcome.faults, outcome.remarks) == ([], ["CITATION.cff is not in SHA256SUMS"])
    with (folder / "README.md").open("a") as card:
        card.write("\n## Citation\n")
    sum_again(folder)
    assert verify(folder).faults == []


def without_a_turn(rows):
    return rows.iloc[1:]


def all_english(rows):
    rows["tokens"] = [[token | {"language": "en"} for token in own] for own in rows["tokens"]]
    return rows


@pytest.mark.parametrize(
    ("kind", "table", "edit", "fault"),
    [
        (
            "admissibility",
            "votes",
            first_set_to("content", lambda v: not v),
            "content_yes does not",
        ),
        ("admissibility", "votes", lambda rows: pd.concat([rows, rows[:1]]), "second vote"),
        ("admissibility", "votes", lambda rows: rows.assign(simulated=False), "simulated"),
        ("admissibility", "votes", first_set_to("text", str.upper), "differ there"),
        ("admissibility", "verdicts", lambda rows: rows.assign(admissible=True), "admissible does"),
        ("admissibility", "verdicts", lambda rows: rows.assign(selected_by=""), "selectors"),
        (
            "admissibility",
            "verdicts",
            lambda rows: rows.drop(columns="text"),
            "cannot be recomputed",
        ),
        ("admissibility", "verdicts", first_set_to("source", str.upper), "differs from that in"),
        ("admissibility", "references", lambda rows: rows[1:], "not the admissible"),
        ("admissibility", "documents", lambda rows: rows.assign(id="3"), "do not belong in train"),
        ("rating", "votes", first_set_to("fluency", lambda v: v % 5 + 1), "fluency does not"),
        ("rating", "scores", first_set_to("value", lambda v: v + 9), "metrics-e2e / "),
        ("translation", "turns", without_a_turn, "differ from their turns"),
        ("translation", "turns", all_english, "code-mixing-turns / CMI"),
    ],
)
def test_rows_that_were_changed_show_even_under_new_sums(stored, kind, table, edit, fault):
    folder = stored(kind)
    change(folder, table, edit)
    assert fault in "\n".join(verify(folder).faults)


def test_a_flattering_number_shows_in_the_statistics_and_on_the_card(stored):
    folder = stored()
    path, card = folder / "statistics.json", folder / "README.md"
    published = json.loads(path.read_text())
    published["agreement"]["rows"]["Fleiss’ κ"]["Main idea"]["low"] += 0.001
    path.write_text(json.dumps(published))
    card.write_text(card.read_text().replace("| Annotators | 3 |", "| Annotators | 30 |"))
    sum_again(folder)
    in_json, on_card = verify(folder).faults
    assert "agreement / Fleiss’ κ / Main idea / low" in in_json
    assert "lacks the row | Annotators | 3 |" in on_card


def test_a_count_on_the_card_must_be_that_of_the_facts(stored):
    card = (folder := stored()) / "README.md"
    card.write_text(card.read_text().replace("Votes on a candidate: 3", "Votes on a candidate: 9"))
    sum_again(folder)
    assert verify(folder).faults == [
        "README.md lacks what release.json says: Votes on a candidate: 3"
    ]


def test_a_release_of_an_unknown_kind_is_not_passed(stored):
    facts = (folder := stored()) / "release.json"
    facts.write_text(facts.read_text().replace('"kind": "admissibility"', '"kind": "spans"'))
    sum_again(folder)
    assert verify(folder).faults == [
        "its numbers cannot be recomputed: Panch makes no releases of spans campaigns"
    ]


def test_something_else_is_refused_with_its_cause(stored, panch, tmp_path):
    folder = stored()
    facts = folder / "release.json"
    facts.write_text(json.dumps(json.loads(facts.read_text()) | {"format": 99, "panch": "9.0"}))
    (cut := tmp_path / "cut.zip").write_bytes((STORED / "rating.zip").read_bytes()[:9000])
    for path, cause in [
        (folder, "made by the newer Panch 9.0"),
        (cut, "nor a whole zip"),
        (folder / "data", "it has no SHA256SUMS"),
        (tmp_path / "absent", "No such file"),
    ]:
        done = panch("verify", path)
        assert (done.code, cause in done.err) == (1, True)


def test_tables_that_disagree_are_never_released(sqlite, monkeypatch):
    campaign = releases.judged(2)
    monkeypatch.setattr("annotation.questions.votes.Judged.passes", True)
    with pytest.raises(AssertionError, match="its tables disagree"):
        made(campaign)
    monkeypatch.undo()
    assert made(campaign).size
