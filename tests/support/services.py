"""Throwaway PostgreSQL, Redis and Chromium, from the installed programs, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg2
import pytest
import redis


def lacking(what, how):
    """Skip, except in CI, where a test that cannot run is a failure."""
    message = f"{what} is missing; to get it: {how}"
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


def program(names, how, extra_folders=()):
    path = os.pathsep.join([*map(str, extra_folders), os.environ["PATH"]])
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    return Path(found) if found else lacking(names[0], how)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=120, ignoring=()):
    """Poll until `check` gives something true. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if value := check():
                return value
        except ignoring:
            pass
        time.sleep(0.05)
    raise TimeoutError(f"still false after {seconds} s")


@contextmanager
def running(command, stop=signal.SIGTERM, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(stop)


@pytest.fixture(scope="session")
def postgres_server():
    """The address of a server, to which a database's name is added."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb = program(["initdb"], "apt install postgresql, or brew install postgresql", debian)
    with tempfile.TemporaryDirectory(prefix="panch-postgres-") as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            options["user"] = "nobody"
            shutil.chown(folder, "nobody")
        setup = ["--username=panch", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run([initdb, "data", *setup], check=True, capture_output=True, **options)
        port = free_port()
        address = f"postgres://panch@127.0.0.1:{port}"
        server = [
            initdb.resolve().parent / "postgres",
            "-D",
            "data",
            "-F",
            "-h",
            "127.0.0.1",
            "-k",
            "",
        ]
        with running([*server, "-p", str(port)], stop=signal.SIGINT, **options):
            connect = lambda: psycopg2.connect(f"{address}/postgres")  # noqa: E731
            eventually(connect, ignoring=psycopg2.OperationalError).close()
            yield address


@pytest.fixture
def redis_url(tmp_path):
    server = program(["redis-server"], "apt install redis-server, or brew install redis")
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"
    with running([server, "--bind", "127.0.0.1", "--port", str(port), "--save", ""], cwd=tmp_path):
        eventually(redis.Redis.from_url(url).ping, ignoring=redis.ConnectionError)
        yield url


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = ["chromium", "chromium-browser", "google-chrome"]
    chromium = program(names, "apt install chromium, or put Chrome on the PATH as chromium")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop running, which Django would take for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
