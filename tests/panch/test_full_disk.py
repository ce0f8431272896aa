"""A full disk ends in one line, and leaves no partial file. No real disk is filled."""

import errno
import logging
import random
import resource
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.db import DatabaseError, connection

from annotation.models import ReleasePart
from annotation.releases import making, writing
from annotation.releases.choices import Choices
from corpora.disk import full_disk
from corpora.errors import Refusal
from panch.observing.logs import full_disk_in_one_line
from panch.replacing import folders_for, replacing
from tests.support import releases, translation
from tests.support.people import client_of, lead_of

FULL = "the disk is full; make room and try again"
TOO_LARGE = "the file is larger than the disk or the account allows; make room and try again"
needs_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


def no_room(*arguments):
    raise OSError(errno.ENOSPC, "No space left on device")


@contextmanager
def full_database():
    """SQLite takes a limit below its present size as that size."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
    yield
    connection.close()  # the limit is the connection's own


@pytest.mark.parametrize(
    ("error", "line"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), f"cannot write a.zip: {FULL}"),
        (OSError(errno.EDQUOT, "Disk quota exceeded"), "cannot write a.zip: the disk quota is"),
        (Exception("I/O error: No space left on device (os error 28)"), "cannot write a.zip: the"),
        (OSError(errno.EACCES, "Permission denied"), "None"),
        (Refusal("there is no campaign '(os error 28)'"), "None"),
    ],
)
def test_it_is_known_however_it_is_reported(error, line):
    assert str(full_disk(error, "a.zip")).startswith(line)


def test_it_is_known_behind_an_error_from_cleaning_up():
    def write(database):
        database.execute("PRAGMA max_page_count = 1")
        try:
            database.execute("CREATE TABLE votes (label)")
        finally:
            database.execute("ROLLBACK")

    with closing(sqlite3.connect(":memory:")) as database, pytest.raises(sqlite3.Error) as raised:
        write(database)
    assert str(full_disk(raised.value)) == f"cannot write to the database: {FULL}"


@pytest.mark.parametrize(("code", "is_full"), [("disk_full", True), ("unique_violation", False)])
def test_postgresql_is_judged_by_its_code(postgresql, code, is_full):
    with connection.cursor() as cursor, pytest.raises(DatabaseError) as raised:
        cursor.execute(f"DO $$ BEGIN RAISE '(os error 28)' USING ERRCODE = '{code}'; END $$")
    assert bool(full_disk(raised.value)) == is_full


def test_folders_that_were_made_for_a_file_go_with_it(tmp_path):
    out = tmp_path / "a" / "b" / "out.csv"
    with pytest.raises(Exception, match=f"out.csv: {FULL}"), folders_for(out), replacing(out):
        no_room()
    assert list(tmp_path.iterdir()) == []


def test_commands_say_so_in_one_line_and_leave_nothing(site):
    draw, folder = random.Random(0), site.folder
    rows = (f"{n},{draw.randbytes(200).hex()},{draw.randbytes(200).hex()}\n" for n in range(900))
    (folder / "sets.csv").write_text("id,source,candidate\n" + "".join(rows))
    (folder / "votes.csv").write_text(
        "document,text,annotator,content,truthful,grammatical\n"
        + "".join(
            f"{row.split(',')[0]},{row.split(',')[2]},asha,yes,yes,yes\n"
            for row in (folder / "sets.csv").read_text().splitlines()[1:]
        )
    )
    site.run("import", "sets.csv", "--corpus", "news")
    site.run("campaign", "create", "pilot", "--kind", "admissibility", "--corpus", "news")
    site.run("votes", "import", "votes.csv", "--campaign", "pilot")
    (out := folder / "out").mkdir()
    export = ("export", "pilot", "--table", "votes", "--out")
    for *arguments, place in [
        ("backup", "out/a.zip", out / "a.zip"),
        (*export, "out/a.csv", out / "a.csv"),
        (*export, "out/a.parquet", out / "a.parquet"),
        (*export, "out/a.xlsx", "to the temporary folder (TMPDIR)"),
        ("release", "pilot", "--name", "v1", "--out", "out/a/b", "the temporary folder (TMPDIR)"),
    ]:
        done = subprocess.run(
            [*site.command, *arguments],
            env=site.environment | {"TMPDIR": str(out), "PYTHONDONTWRITEBYTECODE": "1"},
            cwd=folder,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000)),
        )
        [line] = (one for one in done.stderr.splitlines() if not one.startswith("Making"))
        assert line.endswith(f"{place}: {TOO_LARGE}")
        assert (done.returncode, list(out.iterdir())) == (1, [])
    site.run("release", "pilot", "--name", "v1", "--out", "out/a/b")


@needs_dev_full
def test_a_device_that_is_full_is_named(sqlite, panch):
    releases.judged(2)
    done = panch("export", "pilot", "--table", "votes", "--out", "/dev/full")
    assert (done.code, done.err) == (1, f"CommandError: cannot write /dev/full: {FULL}\n")


def test_a_release_s_job_fails_at_once_and_its_page_says_why(sqlite, monkeypatch, tmp_path):
    campaign = releases.judged(2)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    monkeypatch.setattr(writing, "_write_text", no_room)
    release = making.ask(campaign, "v1", Choices())
    translation.work()
    release.job.refresh_from_db()
    assert (release.job.state, release.job.attempt, list(scratch.iterdir())) == ("failed", 1, [])
    page = client_of(lead_of(campaign).person).get("/campaigns/pilot/releases/")
    assert f"cannot write to the temporary folder (TMPDIR): {FULL}" in page.text


def test_a_release_that_the_database_has_no_room_for_stores_no_part(sqlite, panch, tmp_path):
    releases.judged(2)
    with full_database():
        done = panch("release", "pilot", "--name", "v1", "--out", tmp_path / "v1.zip")
    assert done.err.splitlines()[1:] == [
        f"CommandError: v1 is not made: cannot write to the database: {FULL}"
    ]
    assert not ReleasePart.objects.exists()
    assert not (tmp_path / "v1.zip").exists()


def test_a_page_and_the_api_answer_507(sqlite, monkeypatch, caplog):
    client = client_of(lead_of(releases.judged(2)).person, raise_request_exception=False)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    page = client.get("/campaigns/pilot/export/votes.xlsx")
    reply = client.get("/api/v1/campaigns/pilot/export/votes.xlsx")
    assert (page.status_code, reply.status_code) == (507, 507)
    assert reply.json()["detail"] in page.text
    assert "The server’s disk is full." in page.text


def test_the_log_has_one_line_for_it_and_a_traceback_for_anything_else():
    def logged(error):
        record = logging.makeLogRecord({"msg": "Failed", "exc_info": (type(error), error, None)})
        full_disk_in_one_line(record)
        return logging.Formatter().format(record)

    assert logged(OSError(errno.ENOSPC, "No space")) == f"Failed: cannot write a file: {FULL}"
    assert logged(ValueError("odd")) == "Failed\nValueError: odd"
