"""Logs as text or as JSON lines, without the secrets that links hold."""

import logging
import re
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from corpora.disk import full_disk

REQUESTS = "panch.requests"
SECRET_PATH = re.compile(r"(/(?:sign-in|invite|reset|prolific)/)[\w-]{16,}")


def without_secrets(record: logging.LogRecord) -> bool:
    record.msg, record.args = SECRET_PATH.sub(r"\1…", record.getMessage()), ()
    vars(record).pop("request", None)  # Django's, which would print its address
    return True


def full_disk_in_one_line(record: logging.LogRecord) -> bool:
    """Its traceback tells nothing, and the log may be on that disk."""
    if record.exc_info and (full := full_disk(record.exc_info[1])):
        record.msg, record.args = f"{record.getMessage()}: {full}", ()
        record.exc_info = record.exc_text = None
    return True


def configuration(format: str) -> dict[str, Any]:
    if format not in ("text", "json"):
        raise ImproperlyConfigured(f"PANCH_LOG_FORMAT is {format!r}; it can be text or json")
    as_json = {
        "()": "pythonjsonlogger.json.JsonFormatter",
        "fmt": ["levelname", "name", "process", "message"],
        "rename_fields": {"levelname": "level", "name": "logger", "exc_info": "traceback"},
        "timestamp": "time",
    }
    filters = [full_disk_in_one_line, without_secrets]
    handler = {"class": "logging.StreamHandler", "formatter": format, "filters": filters}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {format: as_json if format == "json" else {}},
        "handlers": {"stderr": handler},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "axes": {"level": "ERROR"},
            "django": {"handlers": [], "level": "ERROR"},
            "generation": {"level": "INFO"},
            "waitress.queue": {"level": "ERROR"},
            # In a terminal, a line for each request would bury what matters.
            REQUESTS: {"level": "INFO" if format == "json" else "WARNING"},
        },
    }
