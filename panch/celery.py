import os
import sys
from importlib import import_module
from typing import Any

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "panch.settings")


class App(Celery):
    """Celery puts the current folder first on the module path, where a user's generation.py would
    hide ours: for good as it makes an app, also in a worker's child, and again for each import."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        for package in ("annotation", "corpora", "generation"):
            import_module(package)
        path = sys.path.copy()
        super().__init__(*args, **kwargs)
        sys.path[:] = path


app = App("panch")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["generation", "annotation"])
# The current app is kept per thread; request threads fall back on the default one.
app.set_default()
