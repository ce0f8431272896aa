"""Time an action's transactions, and the requests of an annotator who works meanwhile."""

import gc
import multiprocessing
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from django.db import connection, transaction

from annotation import engine, kinds
from annotation.accounts import members
from annotation.engine.sources import reveal
from annotation.kinds.admissibility.questions import FIELDS
from annotation.models import Assignment, Campaign, Member
from annotation.setup import campaigns
from benchmarks.writes import filling
from corpora.errors import Refusal

PAUSE_SECONDS = 0.1  # between the annotator's requests
OWN_TASKS = 5000
FORK = multiprocessing.get_context("fork")


class Watch:
    def __init__(self) -> None:
        self.member, self.wait, self.requests = FORK.Value("q"), FORK.Value("d"), FORK.Value("q")
        self.is_on = FORK.Event()  # the annotator rests while the data is made
        self.longest_wait = self.seconds = self.cpu_seconds = 0.0
        self.began: tuple[float, float] | None = None
        self.has_written = False

    @classmethod
    @contextmanager
    def begun(cls) -> Iterator[Self]:
        watch, corpus = cls(), filling.corpus_with_candidates("other", OWN_TASKS)
        watch.work_in(campaigns.create("other", kind="admissibility", corpus=corpus))
        connection.close()
        (annotator := FORK.Process(target=watch.annotate)).start()
        print(f"{connection.vendor}; seconds of the longest wait and the longest transaction")
        print(f"{'Action':<44}{'Wait':>7}{'Held':>7}{'CPU':>7}{'In all':>8}", flush=True)
        try:
            yield watch
        finally:
            annotator.kill()

    def work_in(self, campaign: Campaign) -> None:
        self.member.value = members.add(campaign, "annotator").pk

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        """`CPU` is this process's share of a transaction, which on SQLite is all the work."""
        self.is_on.set()
        for _ in range(3):  # a whole cycle, which may have begun in another campaign
            self._let_a_request_end()
        self.wait.value = self.seconds = self.cpu_seconds = 0.0
        gc.freeze()  # as a command does
        start = time.monotonic()
        with connection.execute_wrapper(self._timed):
            yield
        in_all = time.monotonic() - start
        self._let_a_request_end()
        self.is_on.clear()
        self.longest_wait = max(self.longest_wait, wait := self.wait.value)
        figures = f"{wait:7.2f}{self.seconds:7.2f}{self.cpu_seconds:7.2f}{in_all:8.1f}"
        print(f"{name:<44}{figures}", flush=True)

    def _let_a_request_end(self) -> None:
        seen, deadline = self.requests.value, time.monotonic() + 120
        while self.requests.value == seen:
            if time.monotonic() > deadline:
                raise RuntimeError("the annotator has stopped")
            time.sleep(0.01)

    def _timed(self, execute: Callable[..., Any], statement: str, *more: Any) -> Any:
        """A transaction that only reads, as a backup's does, locks nothing and is left out."""
        now, is_alone = (time.monotonic(), time.thread_time()), not connection.in_atomic_block
        result = execute(statement, *more)
        if statement.startswith("BEGIN"):
            return result
        if is_alone or self.began is None:
            self.began, self.has_written = now, False
            if not is_alone:
                transaction.on_commit(self._ended)
        self.has_written |= statement.lstrip().startswith(("INSERT", "UPDATE", "DELETE"))
        if is_alone:
            self._ended()
        return result

    def _ended(self) -> None:
        assert self.began
        if self.has_written:
            self.seconds = max(self.seconds, time.monotonic() - self.began[0])
            self.cpu_seconds = max(self.cpu_seconds, time.thread_time() - self.began[1])
        self.began = None

    def annotate(self) -> None:
        while self.is_on.wait():
            member = Member.objects.select_related("campaign").get(pk=self.member.value)
            kind = kinds.of(member.campaign)
            if isinstance(held := self._request(engine.claim, member, kind), Assignment):
                self._request(reveal, held)
                votes = [{"candidate": pk} | dict.fromkeys(FIELDS, True) for pk in held.shown_order]
                self._request(engine.submit, held, kind, {"answers": votes})

    def _request(self, act: Callable[..., Any], *arguments: Any) -> Any:
        self.is_on.wait()
        start, outcome = time.monotonic(), None
        with suppress(Refusal):  # as when the campaign has just been closed
            outcome = act(*arguments)
        self.wait.value = max(self.wait.value, time.monotonic() - start)
        self.requests.value += 1
        time.sleep(PAUSE_SECONDS)
        return outcome
