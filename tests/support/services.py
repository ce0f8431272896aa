"""Throwaway PostgreSQL, Redis and Chromium, from the installed programs, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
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
    deadline, pause = time.monotonic() + seconds, 0.001
    while time.monotonic() < deadline:
        try:
            if value := check():
                return value
        except ignoring:
            pass
        time.sleep(pause)
        pause = min(1.5 * pause, 0.05)
    raise TimeoutError(f"still false after {seconds} s")


def kill_whole(process):
    """SIGKILL a process and its descendants, which PostgreSQL puts in groups of their own."""
    if process.poll() is not None:
        return
    process.send_signal(signal.SIGSTOP)  # or it could start a child that is not in the list
    children = psutil.Process(process.pid).children(recursive=True)
    for one in (*children, process):
        with suppress(psutil.NoSuchProcess):
            one.kill()
    process.wait()
    eventually(lambda: all(map(has_ended, children)))


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Server:
    """It runs inside a `with` block, and may be killed there and started again at its address."""

    def __init__(self, command, address, probe, **options):
        self.command, self.address, self.probe, self.options = command, address, probe, options

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command, **quiet, **self.options)
        try:
            eventually(self.probe, ignoring=(psycopg2.OperationalError, redis.ConnectionError))
        except BaseException:
            self.kill()
            raise

    def kill(self):
        kill_whole(self.process)

    @contextmanager
    def frozen(self):
        """Connections are still accepted, and nothing answers them."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.process.send_signal(signal.SIGINT)  # on SIGTERM, PostgreSQL waits for its clients
        self.process.wait()


def postgres_program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb = program(["initdb"], "apt install postgresql, or brew install postgresql", debian)
    return initdb.resolve().with_name(name)


@contextmanager
def own_postgres(*, fsync=False):
    initdb = postgres_program("initdb")
    with tempfile.TemporaryDirectory(prefix="panch-postgres-") as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            options["user"] = "nobody"
            shutil.chown(folder, "nobody")
        setup = ["--username=panch", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run([initdb, "data", *setup], check=True, capture_output=True, **options)
        port = free_port()
        address = f"postgres://panch@127.0.0.1:{port}"
        command = [postgres_program("postgres"), "-D", "data", "-c", f"fsync={fsync}"]
        command += ["-h", "127.0.0.1", "-p", str(port), "-k", ""]

        def probe():
            psycopg2.connect(f"{address}/postgres").close()
            return True

        with Server(command, address, probe, **options) as server:
            yield server


def own_redis(folder):
    server = program(["redis-server"], "apt install redis-server, or brew install redis")
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"
    command = [server, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    return Server(command, url, redis.Redis.from_url(url).ping, cwd=folder)


@pytest.fixture(scope="session")
def postgres_server():
    """The address of a server, to which a database's name is added."""
    with own_postgres() as server:
        yield server.address


@pytest.fixture
def redis_url(tmp_path):
    with own_redis(tmp_path) as server:
        yield server.address


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    # The headless shell draws no toolbar, so it opens a window for a fifth of the work.
    names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    chromium = program(names, f"apt install {names[0]}, or put Chrome on the PATH as chromium")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop running, which Django would take for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        flags = ["--disable-quic", "--disable-gpu"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)
