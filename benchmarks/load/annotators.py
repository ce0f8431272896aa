"""A simulated annotator, who calls the routes as the page does: with a login and a CSRF token."""

import gzip
import json
import random
import re
import time
from collections import defaultdict
from collections.abc import Iterable
from http.client import HTTPConnection, HTTPResponse
from typing import Any, Self

from django.conf import settings
from django.test import Client
from django.utils.crypto import get_random_string

from annotation.kinds.admissibility.questions import FIELDS
from annotation.models import Member, ProlificStudy


class Annotator:
    def __init__(self, campaign: str, headers: dict[str, str], host: str) -> None:
        self.campaign, self.headers = campaign, headers
        self.draw = random.Random(headers.get("Panch-Person"))
        self.connection = HTTPConnection(host, timeout=60)
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)  # by kind of request
        self.task: dict[str, Any] = {}
        self.guideline_version = self.sequence = 0

    @classmethod
    def of(cls, member: Member, host: str) -> Self:
        cookies = {
            settings.SESSION_COOKIE_NAME: session_of(member),
            settings.CSRF_COOKIE_NAME: get_random_string(32),
        }
        return cls(member.campaign.slug, _headers(cookies, str(member.person_id)), host)

    def cycle(self) -> None:
        if not self.task:
            self.take()
        self.reveal()
        self.submit()

    def take(self) -> None:
        self.open(self.post("next", f"campaigns/{self.campaign}/next/", {}))

    def open(self, turn: dict[str, Any]) -> None:
        self.task, self.guideline_version = turn["assignment"], turn["guideline_version"]

    def reveal(self) -> None:
        self.post("reveal", f"assignments/{self.task['id']}/reveal/", {})

    def submit(self) -> None:
        """Its reply brings the next task."""
        self.sequence += len(FIELDS) * len(self.task["candidates"]) + 1
        draft = self.task["draft"]
        seen = {"version": draft["version"], "writer": "simulated", "sequence": self.sequence}
        reply = self.answer(source_version=draft["source_version"], draft=seen, next=True)
        self.open(reply["next"])

    def answer(self, **more: Any) -> Any:
        answers = [
            {"candidate": shown["id"], **{field: self.draw.random() < 0.8 for field in FIELDS}}
            for shown in self.task["candidates"]
        ]
        timing = {"reading_seconds": 5, "answering_seconds": 15}
        body = {"answers": answers, "timing": timing, "guideline_version": self.guideline_version}
        reply = self.post("submit", f"assignments/{self.task['id']}/submit/", body | more)
        if not reply["counted"]:
            raise ValueError("an answer did not count")
        return reply

    def post(self, kind: str, path: str, body: dict[str, Any]) -> Any:
        _, content = self.send(kind, "POST", f"/api/v1/{path}", json.dumps(body).encode())
        return json.loads(content)

    def send(
        self, kind: str, method: str, path: str, body: bytes | None = None, *, status: int = 200
    ) -> tuple[HTTPResponse, bytes]:
        headers = self.headers | {"Content-Type": "application/json", "Accept-Encoding": "gzip"}
        start = time.perf_counter()
        self.connection.request(method, path, body, headers)
        reply = self.connection.getresponse()
        content = reply.read()
        self.seconds[kind].append(time.perf_counter() - start)
        if reply.status != status:
            raise ValueError(f"{kind} got {reply.status}: {content[:200]!r}")
        return reply, content


class WithThreeRequests(Annotator):
    """The page as it was before a submit could bring the next task."""

    def submit(self) -> None:
        self.answer(revision=1)
        self.take()


class InThisProcess(Annotator):
    """The same requests through the same middleware, where their queries can be counted."""

    def post(self, kind: str, path: str, body: dict[str, Any]) -> Any:
        client = Client(enforce_csrf_checks=True, headers=self.headers | {"Host": "127.0.0.1"})
        client.cookies.load(self.headers["Cookie"])
        return client.post(f"/api/v1/{path}", body, content_type="application/json").json()


class Participant(Annotator):
    """Someone from Prolific, whom the site has never seen."""

    def __init__(self, study: ProlificStudy, number: int, host: str) -> None:
        super().__init__(study.campaign.slug, {}, host)
        ids = f"PROLIFIC_PID=simulated{number}&STUDY_ID=study&SESSION_ID=session{number}"
        self.address = f"/prolific/{study.key}/?{ids}"

    def arrive(self, files: Iterable[str]) -> None:
        """From the study's address to the first task. `files` are the page's scripts and styles."""
        entered, _ = self.send("entry", "GET", self.address, status=302)
        given = entered.getheaders()
        pairs = (value.partition(";")[0].strip() for name, value in given if name == "Set-Cookie")
        cookies = dict(pair.split("=", 1) for pair in pairs)
        self.headers = _headers(cookies, "")
        _, page = self.send("page", "GET", dict(given)["Location"])
        [person] = re.findall(r'data-person="(\d+)"', gzip.decompress(page).decode())
        self.headers = _headers(cookies, person)
        for path in files:
            self.send("file", "GET", path)
        self.take()


def session_of(member: Member) -> str:
    client = Client()
    client.force_login(member.person)
    return client.cookies[settings.SESSION_COOKIE_NAME].value


def _headers(cookies: dict[str, str], person: str) -> dict[str, str]:
    return {
        "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
        "X-CSRFToken": cookies[settings.CSRF_COOKIE_NAME],
        "Panch-Person": person,
        "Panch-Inbox": "0",
    }
