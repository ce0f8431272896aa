import os
import sys
from importlib import import_module
from typing import Any

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "panch.settings")
# Django's checks import every page, which a worker has no use for.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")


class App(Celery):
    """Keeps a user's own generation.py, in the current folder, from hiding Panch's package.

    Celery adds that folder to the module path when it makes an app, and again for each import.
    So Panch's packages are imported first, and the path is restored.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        for package in ("annotation", "corpora", "generation"):
            import_module(package)
        path = sys.path.copy()
        super().__init__(*args, **kwargs)
        sys.path[:] = path


app = App("panch")
app.config_from_object("django.conf:settings", namespace="CELERY")
# The current app is kept per thread; request threads fall back on the default one.
app.set_default()
