"""A command that fails leaves the file that was there."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from panch.management.commands import export
from tests.support.study import answer_everything, campaign_of, team

VOTES = ("export", "pilot", "--table", "votes", "--out")


@pytest.fixture(autouse=True)
def answered(sqlite):
    answer_everything(*team(campaign_of(), 1))


@pytest.mark.parametrize("is_there", [True, False])
def test_a_failed_export_changes_nothing(panch, tmp_path, monkeypatch, is_there):
    (folder := tmp_path / "out").mkdir()
    before = {"votes.xlsx": "earlier"} if is_there else {}
    for name, text in before.items():
        (folder / name).write_text(text)
    monkeypatch.setattr(export, "MAX_SHEET_ROWS", 1)
    assert panch(*VOTES, folder / "votes.xlsx").code == 1
    assert {path.name: path.read_text() for path in folder.iterdir()} == before


def test_a_replaced_file_keeps_its_permissions_and_its_link(panch, tmp_path):
    (real := tmp_path / "real.csv").write_text("earlier")
    real.chmod(0o600)
    (link := tmp_path / "link.csv").symlink_to(real)
    assert panch(*VOTES, link).code == 0
    assert (link.is_symlink(), stat.S_IMODE(real.stat().st_mode)) == (True, 0o600)
    assert "Rather longer." in real.read_text()


def test_a_pipe_is_written_to(panch, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with ThreadPoolExecutor(1) as pool:
        read = pool.submit(pipe.read_text)
        assert panch(*VOTES, pipe).code == 0
        assert "Rather longer." in read.result()


def test_a_missing_folder_is_named(panch, tmp_path):
    assert "nowhere/votes.csv" in panch(*VOTES, tmp_path / "nowhere" / "votes.csv").err
