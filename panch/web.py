"""The web server for a deployment: gunicorn, with several processes."""

import gc
import os
from copy import deepcopy
from shutil import rmtree
from tempfile import mkdtemp
from typing import Any

from django.conf import settings
from django.db import connections
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

# So that a slow download, or a lead's statistics, hold up no annotator.
THREADS = 4
# Longer than a proxy's timeout, so that the proxy never reuses a connection that is closing.
KEEP_ALIVE_SECONDS = 75


class WithoutAccessLog(Logger):  # type: ignore[misc]
    """The access log would hold the secrets of links. Panch logs requests itself."""

    def access(self, *request: object) -> None:
        pass


class Gunicorn(BaseApplication):  # type: ignore[misc]
    """Its own command would put the current folder, which holds data, on the module path."""

    def __init__(self, bind: str, processes: int) -> None:
        self.bind, self.processes = bind, processes
        # Where each process keeps its counts, for /metrics to add up.
        self.counts = os.environ["PROMETHEUS_MULTIPROC_DIR"] = mkdtemp(prefix="panch-metrics-")
        super().__init__()

    def load_config(self) -> None:
        logging: Any = deepcopy(settings.LOGGING)
        logging["loggers"]["gunicorn.error"] = {"level": "INFO", "propagate": True}
        chosen = {
            **{"bind": self.bind, "workers": self.processes, "threads": THREADS},
            **{"keepalive": KEEP_ALIVE_SECONDS, "logconfig_dict": logging},
            "logger_class": WithoutAccessLog,
            "preload_app": True,  # the processes share its memory, and a new one is ready at once
            "control_socket_disable": True,  # two servers of one user would share its path
            "on_exit": lambda server: rmtree(self.counts, ignore_errors=True),
        }
        for name, value in chosen.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from panch.wsgi import application

        connections.close_all()  # otherwise forked processes would share a connection
        gc.freeze()  # a garbage collection of all libraries would stall requests
        return application
