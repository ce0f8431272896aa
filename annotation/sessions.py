"""Django's sessions in the database, read with plain SQL since every request reads one."""

from typing import Any

from django.contrib.sessions.backends import db
from django.utils import timezone

from annotation import sql

LIVE = (
    "SELECT session_data FROM django_session WHERE session_key = %(key)s AND expire_date > %(now)s"
)


class SessionStore(db.SessionStore):
    """The class's name is part of each session's signature. Renaming it signs everyone out."""

    def load(self) -> dict[str, Any]:
        if found := sql.first(LIVE, key=self.session_key, now=timezone.now()):
            return self.decode(found[0])
        return super().load()  # which forgets a key that opens nothing
