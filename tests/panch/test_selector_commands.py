import json

import pytest

from tests.support.models import SENTENCES

SCORED = [{"text": t, "length": 7 + n, "score": -1 - n} for n, t in enumerate(["a", "a", "b +"])]


@pytest.fixture
def file(tmp_path):
    def write(name, *lines, ending="\n"):
        texts = (line if isinstance(line, str) else json.dumps(line) for line in lines)
        (tmp_path / name).write_text(ending.join(texts) + ending, newline="")
        return tmp_path / name

    return write


def rows(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


@pytest.mark.parametrize(("rule", "pick"), [("quality", 2), ("length", 1), ("normalised", 0)])
def test_select_indexes_the_candidates_as_given(panch, file, selectors, rule, pick):
    path = file(
        "in.jsonl", {"id": "x", "source": "S", "candidates": SCORED}, {"id": "y", "source": "T"}
    )
    outcome = panch("select", path, "--by", rule)
    [row] = rows(outcome)
    assert (row["id"], row["candidates"], row["selected"]) == ("x", SCORED, pick)
    assert "line 2 (id y): it has no candidates (skipped)" in outcome.err
    assert panch("select", path, "--by", rule, "--strict").code == 1


def test_select_gives_back_fields_that_it_does_not_know(panch, file, selectors):
    given = {"id": 7, "split": "dev", "source": "S ", "candidates": [{"text": "a", "by": 1.5}]}
    assert rows(panch("select", file("in.jsonl", given))) == [given | {"selected": 0}]


@pytest.mark.parametrize(("rule", "sizes"), [("quality", (9900, 10_100)), ("length", (400, 600))])
def test_select_marks_a_source_that_its_model_read_in_part(panch, file, selectors, rule, sizes):
    path = file("in.jsonl", *({"source": "a " * n, "candidates": SCORED} for n in sizes))
    assert [row.get("source_cut") for row in rows(panch("select", path, "--by", rule))] == [
        None,
        True,
    ]


def test_select_takes_a_rankers_file_as_its_model(panch, file, selectors):
    path = file("in.jsonl", {"source": "S", "candidates": ["a +", "b ?"]})
    model = file("mine.json", {"weights": {"novelty": 1}})
    assert rows(panch("select", path, "--by", "quality", "--model", model))[0]["selected"] == 1
    assert "needs each candidate's length and score" in panch("select", path, "--by", "length").err


def test_summarize_selects_with_predicted_lengths_from_a_file(panch, file, tiny_model):
    command = ["summarize", file("in.txt", *SENTENCES[:2]), "--model", tiny_model, "--fast"]
    command += ["--lengths", "3-5", "--select", "length", "--reward", 99, "--predicted-lengths"]
    assert [row["selected"] for row in rows(panch(*command, file("l.txt", "4", "12")))] == [1, 2]
    assert "has 1 lengths, and there are 2" in panch(*command, file("l.txt", "4")).err
    assert "line 2: 'many' is not a length" in panch(*command, file("l.txt", "4", "many")).err


@pytest.fixture
def papers_files(file):
    sources = [f"Source {number} ." for number in range(6) for _ in range(3)]
    file("output.txt", *['"Short".', "Longer, a bit.", "The longest."] * 6, ending="\r\n")
    file("label.txt", *"011" * 5, *"001", "")
    return file("input.txt", *sources).parent


def test_the_papers_files_import_with_outside_verdicts(sqlite, panch, papers_files):
    for _ in range(2):
        panch("import", papers_files, "--corpus", "paper", "--lengths", "7-9")
    table = json.loads(panch("results", "--corpus", "paper", "--format", "json").out)["outside"]
    assert table["Average"]["Admissible"]["value"] == pytest.approx(11 / 18)
    assert table["Best fixed length (L = 9)"] == {
        "Admissible": {"value": 1, "low": pytest.approx(0.48, abs=0.1), "high": 1},
        "Sources": 6,
    }
    panch("campaign", "create", "pilot", "--kind", "admissibility", "--corpus", "paper")
    verdicts = rows(panch("export", "pilot", "--table", "verdicts", "--format", "jsonl"))
    assert sum(row["outside_admissible"] for row in verdicts) == 11
    assert {row["admissible"] for row in verdicts} == {None}
    assert "needs sources with reference" in panch("results", "pilot", "--table", "rouge").err


def test_importing_again_adds_verdicts_and_reports_changed_ones(sqlite, panch, file, papers_files):
    command = ["import", papers_files / "input.txt", "--candidates", papers_files / "output.txt"]
    command += ["--corpus", "paper"]
    panch(*command)
    told = panch(*command, "--verdicts", papers_files / "label.txt", "--lengths", "7-9").err
    assert "0 candidate sets added, 6 completed" in told
    changed = panch(*command, "--verdicts", file("new.txt", *"011" * 6)).err
    assert "line 16: the id '6' is already stored with other verdicts" in changed
    assert "11 of 18 admissible" in changed
    assert "L = 9" in panch("results", "--corpus", "paper").out


def test_aligned_files_name_what_is_wrong_with_them(panch, file, papers_files):
    sources, candidates = papers_files / "input.txt", papers_files / "output.txt"
    command = ["inspect", sources, "--candidates", candidates, "--verdicts"]
    assert "output.txt has 18, short.txt has 2" in panch(*command, file("short.txt", *"01")).err
    outcome = panch(*command, file("odd.txt", "0", "maybe", *"1" * 16))
    assert "line 2: in odd.txt, the verdict is 'maybe'" in outcome.err
    assert [len(row["candidates"]) for row in rows(outcome)] == [2, 3, 3, 3, 3, 3]
