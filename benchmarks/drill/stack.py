"""The processes of a deployment, on loopback."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import Popen
from typing import Any
from urllib.request import urlopen

from tests.support.commands import Site
from tests.support.services import eventually, free_port, kill_whole, own_postgres, own_redis


class Service:
    """One of Panch's commands. Only the drill restarts it, so one that ends by itself is seen."""

    def __init__(self, site: Site, command: str) -> None:
        self.site, self.command = site, command
        self.process: Popen[bytes] | None = None

    def start(self) -> None:
        self.process = self.site.start(self.command)

    def kill(self) -> None:
        if self.process:
            kill_whole(self.process)
        self.process = None

    @property
    def has_crashed(self) -> bool:
        return self.process is not None and self.process.poll() is not None


class Stack:
    def __init__(self, folder: Path, postgres: Any, redis: Any, lease: float | None) -> None:
        self.folder, self.redis = folder, redis
        bind = f"127.0.0.1:{free_port()}"
        self.address = f"http://{bind}"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PANCH_")}
        self.environment = inherited | {
            "DJANGO_SETTINGS_MODULE": "panch.settings",
            "DATABASE_URL": f"{postgres.address}/postgres",
            "REDIS_URL": redis.address,
            "PANCH_HOME": str(folder / "home"),
            "PANCH_BIND": bind,
            "PANCH_RUN_SELECTORS": "0",  # their models would have to be downloaded
            "HF_HUB_OFFLINE": "1",
            "OMP_NUM_THREADS": "1",
            "TMPDIR": str(folder),  # a killed process cannot tidy up
            "XDG_RUNTIME_DIR": str(folder),  # or gunicorn would take a real site's control socket
            **({"PANCH_JOB_LEASE_SECONDS": str(lease)} if lease else {}),
        }
        site = Site(folder)
        site.environment = self.environment
        self.services = {name: Service(site, name) for name in ("web", "worker", "sweeper")}
        self.parts = {"postgres": postgres, "redis": redis, **self.services}

    def start(self) -> None:
        for service in self.services.values():
            service.start()
        eventually(self._is_serving, ignoring=OSError)

    def _is_serving(self) -> bool:
        with urlopen(f"{self.address}/healthz", timeout=15) as reply:
            return bool(reply.status == 200)


@contextmanager
def deployed(folder: Path, *, lease: float | None, logs: Path | None) -> Iterator[Stack]:
    with own_postgres(fsync=True) as postgres, own_redis(folder) as redis:
        stack = Stack(folder, postgres, redis, lease)
        try:
            yield stack
        finally:
            for service in stack.services.values():
                service.kill()
            if logs:
                logs.mkdir(parents=True, exist_ok=True)
                for log in folder.glob("*.log"):
                    shutil.copy(log, logs)
