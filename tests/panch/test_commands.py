import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from annotation.models import Campaign, Member, Person
from corpora.models import Document
from panch.cli import SECTIONS
from panch.management import commands

ROWS = "id,source,candidate\na,Rain fell.,Rain.\nb,,Nothing.\nc,Snow fell.,Snow.\n"
NAMES = sorted(path.stem for path in Path(commands.__file__).parent.glob("[a-z]*.py"))


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def records(outcome):
    assert outcome.code == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


@pytest.mark.parametrize(
    "name",
    [*NAMES, "campaign create", "member add", "train generator", "train selector", "runs select"],
)
def test_every_command_has_help_with_an_example(panch, name):
    assert f"panch {name}" in panch(*name.split(), "--help").out.partition("example:")[2]


def test_the_overview_lists_every_command():
    assert sorted(name for names in SECTIONS.values() for name in names) == NAMES


def test_a_bad_row_is_skipped_and_named_or_refused_under_strict(panch, file):
    path = file("rows.csv", ROWS)
    outcome = panch("inspect", path)
    assert [record["id"] for record in records(outcome)] == ["a", "c"]
    assert f"{path}, line 3: the source is empty" in outcome.err
    strict = panch("inspect", path, "--strict")
    assert (strict.code, strict.out, "line 3" in strict.err) == (1, "", True)


def test_two_columns_that_could_be_the_source_are_refused(panch, file):
    outcome = panch("inspect", file("a.csv", "source,text\nReuters,Rain fell.\n"))
    assert (outcome.code, "both 'source' and 'text' could be" in outcome.err) == (1, True)


def test_commands_on_files_need_no_data_folder_and_run_through_manage_py(new_site, file):
    command = [sys.executable, Path(__file__).parents[2] / "manage.py", "inspect"]
    done = subprocess.run(
        [*command, file("a.txt", "हाँ")], env=new_site.environment, capture_output=True
    )
    assert json.loads(done.stdout) == {"id": "1", "source": "हाँ"}
    assert not Path(new_site.environment["PANCH_HOME"]).exists()


def test_summarize_writes_what_import_reads_and_names_a_source_that_fails(panch, file, tiny_model):
    path = file("in.txt", "Rain fell.\n" + "rain " * 400 + "\nSnow fell.\n")
    outcome = panch("summarize", path, "--lengths", "3-4", "--beam", 2, "--model", tiny_model)
    written = records(outcome)
    assert [record["id"] for record in written] == ["1", "3"]
    assert [(c["length"], len(c["order"])) for c in written[0]["candidates"]] == [(3, 3), (4, 4)]
    assert "line 2 (id 2): too long" in outcome.err
    assert records(panch("inspect", file("out.jsonl", outcome.out))) == written


@pytest.mark.parametrize("preset", ["quick", "paper"])
def test_train_writes_a_folder_that_model_accepts(panch, file, tiny_model, tmp_path, preset):
    pairs = file("pairs.csv", "source,summary\nThe bank left rates alone.,The bank left rates\n")
    train = ["train", "generator", pairs, "--base", tiny_model, "--out", tmp_path / "out"]
    assert panch(*train, "--preset", preset, "--steps", 2).code == 0
    [record] = records(panch("summarize", pairs, "--model", tmp_path / "out", "--lengths", 5))
    assert record["candidates"][0]["length"] == 5
    assert "is not empty" in panch(*train).err


def test_a_strict_import_stores_nothing_if_a_row_clashes(panch, file, database):
    panch("import", file("a.csv", "id,source\na,Old.\n"), "--corpus", "news")
    clashing = file("b.csv", "id,source\nb,Fine.\na,New.\n")
    assert panch("import", clashing, "--corpus", "news", "--strict").code == 1
    assert Document.objects.count() == 1
    assert panch("import", clashing, "--corpus", "news").code == 0
    assert Document.objects.count() == 2


@pytest.fixture
def pilot(panch, file, sqlite):
    panch("import", file("rows.csv", ROWS), "--corpus", "news")
    panch("campaign", "create", "pilot", "--kind", "admissibility", "--corpus", "news")
    return Campaign.objects.get()


def test_member_add_prints_only_names_and_tokens_and_keeps_a_role(panch, pilot):
    panch("member", "add", "boss", "--campaign", "pilot", "--role", "lead")
    outcome = panch("member", "add", "boss", "two words", "--campaign", "pilot")
    assert [line.split("\t")[0] for line in outcome.out.splitlines()] == ["boss", "two words"]
    assert list(Member.objects.order_by("pk").values_list("role", flat=True)) == [
        "lead",
        "annotator",
    ]
    assert not any(person.has_usable_password() for person in Person.objects.all())


def test_importing_other_candidates_says_that_a_campaign_keeps_its_own(panch, pilot, file):
    mended = file("mended.csv", "id,source,candidate\na,Rain fell.,Rain falls.\n")
    assert "existing campaigns keep" in panch("import", mended, "--corpus", "news").err


def test_members_and_overlap_can_be_changed(panch, pilot):
    panch("member", "add", "a", "--campaign", "pilot")
    assert "/sign-in/" in panch("member", "link", "a", "--campaign", "pilot").out
    panch("member", "remove", "a", "--campaign", "pilot", "--votes", "discard")
    assert "member restore" in panch("member", "add", "a", "--campaign", "pilot").err
    panch("member", "restore", "a", "--campaign", "pilot")
    assert Member.objects.get().status == "active"
    assert "0 of 6 answers" in panch("campaign", "overlap", "pilot", 3).out


def test_export_writes_a_file_in_the_format_of_its_ending(panch, pilot, tmp_path):
    panch("export", "pilot", "--table", "verdicts", "--out", tmp_path / "v.jsonl")
    printed = panch("export", "pilot", "--table", "verdicts", "--format", "jsonl")
    assert (tmp_path / "v.jsonl").read_text() == printed.out
    assert [row["admissible"] for row in records(printed)] == [None, None]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("inspect missing.csv", "missing.csv: No such file"),
        ("generate --corpus nope", "no corpus 'nope'; known: news"),
        ("generate --corpus news --lengths 9-7", "lengths must rise"),
        ("generate --corpus news --beam 0", "from 1 to 100"),
        ("generate --corpus news --model ./nowhere", "no folder"),
        ("campaign create pilot --kind admissibility --corpus news", "already a campaign"),
        ("campaign create a/b --kind admissibility --corpus news", "cannot be a slug"),
        ("campaign create x --kind admissibility --corpus news --overlap 0", "from 1 to 100"),
        ("member add a --campaign nope", "no campaign 'nope'"),
        ("export pilot --table translations", "choose from votes, verdicts"),
        ("export pilot --table votes --out /no/such/folder/a.csv", "No such file"),
        ("export pilot --table votes --out a.xls", "does not write .xls files"),
        ("runs cancel 99", "no run 99"),
    ],
)
def test_bad_input_exits_with_its_cause(panch, pilot, command, cause):
    outcome = panch(*command.split())
    assert (bool(outcome.code), outcome.out, cause in outcome.err) == (True, "", True), outcome.err


def test_a_busy_port_is_refused(panch, sqlite):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        outcome = panch("serve", "--port", busy.getsockname()[1])
    assert (outcome.code, "try another --port" in outcome.err) == (1, True)


def test_migrate_prepares_an_empty_data_folder(new_site):
    new_site.run("migrate")
    assert Path(new_site.environment["PANCH_HOME"], "panch.sqlite3").exists()


def test_no_migration_is_missing(panch, sqlite):
    assert panch("makemigrations", "--check", "--dry-run").code == 0
