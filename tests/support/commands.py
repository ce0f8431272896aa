"""Run `panch` commands: in this process for speed, or as real processes."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from urllib.request import urlopen

import pytest
from django.core.management import execute_from_command_line

from tests.support.services import eventually

# As the installed script runs: without the current folder on its module path.
COMMAND = [sys.executable, "-P", "-m", "panch"]


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def panch(capsys):
    def run(*arguments):
        capsys.readouterr()
        try:
            execute_from_command_line(["panch", *map(str, arguments)])
            code = 0
        except SystemExit as stop:
            code = stop.code
        return Outcome(code, *capsys.readouterr())

    return run


class Site:
    """One installation of Panch, with its own data folder."""

    def __init__(self, folder):
        self.folder = folder
        self.environment = os.environ | {"PANCH_HOME": str(folder / "home")}
        self.command, self.logs = COMMAND, {}
        # Commands run in this folder, and a user's file there must not hide Panch's package.
        (folder / "generation.py").write_text("raise SystemExit('the wrong generation')")

    def run(self, *arguments):
        """Run a command that must succeed, and return its outcome."""
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, timeout=300
        )
        assert done.returncode == 0, done.stderr.decode()
        return Outcome(0, done.stdout.decode(), done.stderr.decode())

    def start(self, *arguments):
        return self.spawn([*self.command, *map(str, arguments)])

    def spawn(self, command):
        log = self.folder / f"process-{len(self.logs)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                command,
                env=self.environment,
                cwd=self.folder,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self.logs[process] = log
        return process

    def serve(self, *arguments):
        """Start `serve` or `demo`. Returns the process and its address, once it is ready."""
        process = self.start(*arguments, "--port", 0)
        found = eventually(lambda: re.search(r"http://127.0.0.1:\d+", self.output(process)))
        assert urlopen(f"{found[0]}/healthz").status == 200
        return process, found[0]

    def output(self, process):
        return self.logs[process].read_text()

    def close(self):
        for process in self.logs:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            print(self.output(process))  # shown if the test failed


@pytest.fixture
def new_site(tmp_path):
    """A site whose data folder does not exist yet."""
    site = Site(tmp_path)
    yield site
    site.close()


@pytest.fixture
def site(new_site, sqlite_template):
    """A site with an empty database that is migrated already, which saves seconds."""
    (home := new_site.folder / "home").mkdir()
    shutil.copy(sqlite_template, home)
    return new_site
