"""Simulated annotators, who call the routes that the page calls and note what was acknowledged."""

import json
import random
import threading
import time
from collections import Counter
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from annotation.kinds.admissibility.questions import FIELDS
from benchmarks.drill.rules import Answer

# As in static/js/workbench/api.js.
TIMEOUT_SECONDS, FIRST_PAUSE, LONGEST_PAUSE = 15, 0.4, 4.0
THINKING_SECONDS = (0.2, 1.0)
# A kill seldom falls between a commit and its reply, so some replies are dropped on purpose.
DROPPED_SHARE = 0.1


class Annotator(threading.Thread):
    def __init__(
        self, address: str, campaign: str, name: str, token: str, *, seed: int, skips: float = 0
    ) -> None:
        super().__init__(name=name, daemon=True)
        self.address, self.campaign, self.token, self.skips = address, campaign, token, skips
        self.draw = random.Random(f"{seed} {name}")
        self.acknowledged: list[Answer] = []
        self.counts: Counter[str] = Counter()
        self.is_submitting = False
        self.error: Exception | None = None
        self.leaving = threading.Event()

    def run(self) -> None:
        latest = None
        try:
            while not self.leaving.wait(self.draw.uniform(*THINKING_SECONDS)):
                task = self._post(f"campaigns/{self.campaign}/next/").get("assignment")
                if task and self.draw.random() < self.skips:
                    self._post(f"assignments/{task['id']}/skip/")
                    self.counts["skips"] += 1
                elif task:
                    if "candidates" in task:
                        self._post(f"assignments/{task['id']}/reveal/")
                    self._submit(latest := task, revision=1)
                elif latest:  # with no task they correct, so that every fault meets writes
                    self._submit(latest, revision=self.acknowledged[-1].revision + 1)
        except Exception as error:
            self.error = error

    def _submit(self, task: dict[str, Any], *, revision: int) -> None:
        body, content = self._made_up(task)
        while revision > 1 and content == self.acknowledged[-1].content:
            body, content = self._made_up(task)
        path, body = f"assignments/{task['id']}/submit/", body | {"revision": revision}
        self.is_submitting = True
        if self.draw.random() < DROPPED_SHARE:
            self._post(path, body)
            self.counts["dropped replies"] += 1
        reply = self._post(path, body)
        self.is_submitting = False
        self.acknowledged.append(Answer(self.name, task["id"], revision, content))
        self.counts["answers" if revision == 1 else "corrections"] += 1
        if (reply["revision"], reply["counted"]) != (revision, True):
            raise ValueError(f"revision {revision} of assignment {task['id']} got {reply}")

    def _made_up(self, task: dict[str, Any]) -> tuple[dict[str, Any], tuple[Any, ...]]:
        """The body of a submit, and the rows that it should leave in the database."""
        if "candidates" in task:
            answers = [
                {"candidate": shown["id"], **{field: self.draw.random() < 0.7 for field in FIELDS}}
                for shown in task["candidates"]
            ]
            text_of = {shown["id"]: shown["text"] for shown in task["candidates"]}
            rows = ((text_of[one["candidate"]], *(one[f] for f in FIELDS)) for one in answers)
            return {"answers": answers}, tuple(sorted(rows))
        boxes = range(len(task["turns"]) + 1)
        texts = [f"haan, {self.draw.randrange(10**6)} tak" for _ in boxes]
        return {"turns": texts[:-1], "summary": texts[-1]}, tuple(enumerate(texts))

    def _post(self, path: str, body: dict[str, Any] | None = None) -> Any:
        headers = {"Authorization": f"Token {self.token}", "Content-Type": "application/json"}
        request = Request(f"{self.address}/api/v1/{path}", json.dumps(body or {}).encode(), headers)
        pause = FIRST_PAUSE
        while True:
            try:
                with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
                    return json.load(response)
            except HTTPError as error:
                if error.code < 500 and error.code != 429:
                    raise ValueError(f"{path} got {error.code}: {error.read().decode()}") from None
            except (OSError, HTTPException, json.JSONDecodeError):
                pass
            self.counts["failed requests"] += 1
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)
