import os
from importlib import import_module

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "panch.settings")

# Celery puts the current folder first on the path, in every process. So Panch's packages are
# found before that, or a user's own generation.py would hide ours.
for package in ("annotation", "corpora", "generation"):
    import_module(package)

app = Celery("panch")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["generation", "annotation"])
# The current app is kept per thread; request threads fall back on the default one.
app.set_default()
