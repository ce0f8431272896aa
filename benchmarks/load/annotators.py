"""A simulated annotator, who calls the routes as the page does: with a login and a CSRF token."""

import json
import random
import time
from http.client import HTTPConnection
from typing import Any

from django.conf import settings
from django.test import Client
from django.utils.crypto import get_random_string

from annotation.kinds.admissibility.questions import FIELDS
from annotation.models import Member


class Annotator:
    def __init__(self, member: Member, host: str) -> None:
        self.campaign, self.draw = member.campaign.slug, random.Random(member.pk)
        self.connection = HTTPConnection(host, timeout=15)
        self.in_this_process = Client(enforce_csrf_checks=True, headers={"Host": "127.0.0.1"})
        self.in_this_process.force_login(member.person)
        self.session = self.in_this_process.cookies[settings.SESSION_COOKIE_NAME].value
        token = get_random_string(32)
        cookies = {settings.SESSION_COOKIE_NAME: self.session, settings.CSRF_COOKIE_NAME: token}
        self.headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "X-CSRFToken": token,
            "Panch-Person": str(member.person_id),
        }
        self.request_seconds: list[float] = []
        self.task: dict[str, Any] = {}

    def cycle(self) -> None:
        self.take()
        self.reveal()
        self.submit()

    def take(self) -> None:
        self.task = self.post(f"campaigns/{self.campaign}/next/", {})["assignment"]

    def reveal(self) -> None:
        self.post(f"assignments/{self.task['id']}/reveal/", {})

    def submit(self) -> None:
        answers = [
            {"candidate": shown["id"], **{field: self.draw.random() < 0.8 for field in FIELDS}}
            for shown in self.task["candidates"]
        ]
        timing = {"reading_seconds": 5, "answering_seconds": 15}
        body = {"answers": answers, "timing": timing, "revision": 1}
        if not self.post(f"assignments/{self.task['id']}/submit/", body)["counted"]:
            raise ValueError("an answer did not count")

    def post(self, path: str, body: dict[str, Any]) -> Any:
        headers = self.headers | {"Content-Type": "application/json"}
        start = time.perf_counter()
        self.connection.request("POST", f"/api/v1/{path}", json.dumps(body).encode(), headers)
        reply = self.connection.getresponse()
        content = reply.read()
        self.request_seconds.append(time.perf_counter() - start)
        if reply.status != 200:
            raise ValueError(f"{path} got {reply.status}: {content[:200]!r}")
        return json.loads(content)


class InThisProcess(Annotator):
    """The same requests through the same middleware, where their queries can be counted."""

    def post(self, path: str, body: dict[str, Any]) -> Any:
        address = f"/api/v1/{path}"
        return self.in_this_process.post(
            address, body, content_type="application/json", headers=self.headers
        ).json()
