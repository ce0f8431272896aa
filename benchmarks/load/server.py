"""The server under test, and what it and its database have used."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any
from urllib.request import urlopen

import psutil

from tests.support.commands import Site
from tests.support.services import eventually, free_port, kill_whole


@dataclass(frozen=True)
class Server:
    host: str
    web: list[psutil.Process]
    postgres: psutil.Process | None

    def cpu_seconds(self) -> tuple[float, float]:
        """Of the web processes, and of PostgreSQL's, including those that have ended."""
        database = [self.postgres, *self.postgres.children()] if self.postgres else []
        return sum(map(_cpu_seconds, self.web)), sum(map(_cpu_seconds, database))

    def largest_megabytes(self) -> float:
        return max(process.memory_info().rss for process in self.web) / 1e6


@contextmanager
def serving(site: Site, postgres: Any, processes: int) -> Iterator[Server]:
    port = free_port()
    host = f"127.0.0.1:{port}"
    if postgres:
        started = site.start("web", "--bind", host, "--processes", processes)
    else:
        started = site.start("serve", "--port", port)
    try:
        eventually(lambda: urlopen(f"http://{host}/healthz").status == 200, ignoring=OSError)
        first = psutil.Process(started.pid)
        if postgres:
            eventually(lambda: len(first.children()) >= processes)
            yield Server(host, [first, *first.children()], psutil.Process(postgres.process.pid))
        else:  # its children are the worker and the sweeper
            yield Server(host, [first], None)
    finally:
        kill_whole(started)


def _cpu_seconds(process: psutil.Process) -> float:
    with suppress(psutil.NoSuchProcess):
        return float(sum(process.cpu_times()[:4]))
    return 0
