# Imported first, so that jobs queued from any process go to Panch's broker.
from panch.celery import app as celery_app

__all__ = ["celery_app"]
