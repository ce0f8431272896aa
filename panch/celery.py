import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "panch.settings")

app = Celery("panch")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["generation", "annotation"])
# The current app is kept per thread; request threads fall back on the default one.
app.set_default()
