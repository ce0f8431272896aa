"""Django's sessions in the database, read with a compiled query."""

from datetime import datetime
from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from annotation import compiled


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for data in _live_data(self.session_key, timezone.now()):
            return self.decode(data)
        return super().load()  # which forgets a key that is not known


@compiled.rows
def _live_data(key: str, now: datetime) -> QuerySet[Session, str]:
    live = Session.objects.filter(pk=key, expire_date__gt=now)
    return live.values_list("session_data", flat=True)
