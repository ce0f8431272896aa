"""A site that lasts as long as one benchmark, on a database of its own."""

import os
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import django

from tests.support.services import own_postgres


@contextmanager
def own_site(*, sqlite: bool) -> Iterator[tuple[Path, Any]]:
    """Sets Django up for it. Gives its folder, and its PostgreSQL or None."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no server is left behind
    with (
        tempfile.TemporaryDirectory(prefix="panch-benchmark-") as folder,
        nullcontext() if sqlite else own_postgres(fsync=True) as postgres,
    ):
        for name in [n for n in os.environ if n.startswith(("PANCH_", "REDIS_URL"))]:
            del os.environ[name]
        os.environ |= {
            "DJANGO_SETTINGS_MODULE": "panch.settings",
            "DATABASE_URL": f"{postgres.address}/postgres" if postgres else "",
            "PANCH_HOME": str(Path(folder) / "home"),
        }
        django.setup()
        yield Path(folder), postgres
