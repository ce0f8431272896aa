"""The drill's course: give out work, strike, wait until all is well again, and count."""

import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import cycle, islice

from django.db import connection
from django.db.models import Count, F, Q, QuerySet

from annotation.models import Seat, Task
from benchmarks.drill import rules
from benchmarks.drill.annotators import Annotator
from benchmarks.drill.faults import FAULTS
from benchmarks.drill.stack import Stack
from benchmarks.drill.study import JUDGES, LENGTHS, TRANSLATORS, Study, enrol
from corpora.models import Document
from generation.models import Job
from panch.management.base import prepare_database
from tests.support.models import save_tiny_model
from tests.support.services import eventually

# Each wait ends on a condition. This limit only keeps a broken deployment from hanging the drill.
PATIENCE_SECONDS = 300
COLUMNS = ("answers", "corrections", "failed requests", "jobs run again")
HEADINGS = ("fault", *COLUMNS, "answering after", "jobs done after")


class Broken(Exception):
    """The drill cannot go on."""


def drill(
    stack: Stack, faults: Sequence[str], moments: Sequence[str], *, rounds: int, seed: int
) -> list[str]:
    """Print what was counted, and return the rules that were broken."""
    prepare_database()
    course = Course(stack, seed)
    try:
        course.begin()
        print(_row(HEADINGS), flush=True)
        for moment in islice(cycle(moments), rounds):
            for name in course.draw.sample(faults, len(faults)):
                print(_row(course.strike(name, moment)), flush=True)
        course.finish()
    except Broken as error:
        return [*course.broken, str(error)]
    totals = {**course.counts(), "tasks": Task.objects.count(), "jobs": Job.objects.count()}
    print("\nSimulated:", ", ".join(f"{count:,} {name}" for name, count in sorted(totals.items())))
    acknowledged = [answer for one in course.annotators for answer in one.acknowledged]
    found = rules.offences(acknowledged, LENGTHS)
    for rule, count in found.items():
        print(f"{count:6,} {rule}")
    return [*course.broken, *(f"{count:,} {rule}" for rule, count in found.items() if count)]


class Course:
    def __init__(self, stack: Stack, seed: int) -> None:
        self.stack, self.draw = stack, random.Random(seed)
        self.study = Study(save_tiny_model(stack.folder / "model"))
        self.broken: list[str] = []
        # Only two judges skip, so that enough remain for every task.
        people = [
            *((self.study.judging, f"judge-{n}", 0.1 * (n < 2)) for n in range(JUDGES)),
            *((self.study.translating, f"translator-{n}", 0) for n in range(TRANSLATORS)),
        ]
        self.annotators = [
            Annotator(stack.address, own.slug, name, enrol(own, name), seed=seed, skips=skips)
            for own, name, skips in people
        ]

    def begin(self) -> None:
        self.stack.start()
        self._wait("the first jobs were not done", lambda: not _active_jobs().exists())
        for annotator in self.annotators:
            annotator.start()
        self._everyone_submits(1)

    def strike(self, name: str, moment: str) -> list[object]:
        """Returns a row of the table."""
        fault, before = FAULTS[name], self.counts()
        run_again_before = _jobs_run_again()
        self._await_a_bad_moment(moment)
        with fault.during(self.stack):
            at_strike = self.counts()
            if fault.stops_annotation:
                self._everyone_does(1, "failed requests")
            else:
                self.study.add_ready_tasks()
                # The first of the two may have been on its way already.
                self._everyone_submits(2)
                self._wait("no new task was answered", lambda: self._since(at_strike)["answers"])
            meanwhile = self._since(at_strike)
        restarted = time.monotonic()
        connection.close()  # it may have died with PostgreSQL
        due = _active_jobs().filter(pk__lte=Job.objects.latest("pk").pk)
        self._everyone_submits(1)
        answering = time.monotonic() - restarted
        if rules.partial_imports():
            self.broken.append(f"a part of an import was to be seen after the fault {name!r}")
        self._wait(f"the jobs were not done after the fault {name!r}", lambda: not due.exists())
        seconds = [f"{span:.1f} s" for span in (answering, time.monotonic() - restarted)]

        failed = self._since(before)["failed requests"]
        if failed and not fault.stops_annotation:
            self.broken.append(f"{failed} requests failed in the fault {name!r}")
        run_again = _jobs_run_again() - run_again_before
        return [name, meanwhile["answers"], meanwhile["corrections"], failed, run_again, *seconds]

    def finish(self) -> None:
        open_seats = Seat.objects.exclude(assignment__state="submitted")
        self._wait("the tasks were not all answered", lambda: not open_seats.exists())
        for annotator in self.annotators:
            annotator.leaving.set()
        self._wait("a request got no reply", lambda: not any(a.is_alive() for a in self.annotators))
        self._wait("the last jobs were not done", lambda: not _active_jobs().exists())

    def counts(self) -> Counter[str]:
        # Copied first, since a thread may add a key meanwhile.
        return sum((Counter(dict(one.counts)) for one in self.annotators), Counter())

    def _since(self, before: Counter[str]) -> Counter[str]:
        return self.counts() - before

    def _await_a_bad_moment(self, moment: str) -> None:
        """A job or an import is half saved, and a submit is on its way."""
        self.study.add_ready_tasks()
        if moment == "import":
            self.study.upload_sources()
            self._wait(
                "no import was begun", Document.objects.filter(corpus__is_staging=True).exists
            )
        else:
            self._await_half_saved_job()
        deadline = time.monotonic() + 0.2  # or the job would be over
        while time.monotonic() < deadline and not any(a.is_submitting for a in self.annotators):
            time.sleep(0.001)

    def _await_half_saved_job(self) -> None:
        """While others wait in Redis."""
        half_saved = (
            _active_jobs()
            .annotate(left=Count("sets", filter=Q(sets__state="pending")), size=Count("sets"))
            .filter(state=Job.State.RUNNING, left__gt=0, left__lt=F("size"))
        )

        def is_half_saved() -> bool:
            if not _active_jobs().filter(sets__isnull=False).exists():
                self.study.queue_generation()
                self.study.add_chats()
            return half_saved.exists()

        self._wait("no job was begun", is_half_saved)

    def _everyone_submits(self, times: int) -> None:
        self._everyone_does(times, "answers", "corrections")

    def _everyone_does(self, times: int, *things: str) -> None:
        def done(annotator: Annotator) -> int:
            return sum(annotator.counts[thing] for thing in things)

        goals = {annotator: done(annotator) + times for annotator in self.annotators}
        self._wait(
            f"some annotator had no {' or '.join(things)}",
            lambda: all(done(annotator) >= goal for annotator, goal in goals.items()),
        )

    def _wait(self, failure: str, condition: Callable[[], object]) -> None:
        def look() -> object:
            is_met = condition()
            for annotator in self.annotators:
                if annotator.error:
                    raise Broken(f"{annotator.name} had to stop: {annotator.error}")
            for name, service in self.stack.services.items():
                if service.has_crashed:
                    raise Broken(f"`panch {name}` ended by itself")
            return is_met

        try:
            eventually(look, seconds=PATIENCE_SECONDS)
        except TimeoutError:
            raise Broken(f"{failure} within {PATIENCE_SECONDS} s") from None


def _active_jobs() -> QuerySet[Job]:
    return Job.objects.filter(state__in=Job.ACTIVE)


def _jobs_run_again() -> int:
    return Job.objects.filter(attempt__gt=1).count()


def _row(cells: Sequence[object]) -> str:
    name, *figures = cells
    aligned = (f"{cell:>{len(head) + 2}}" for cell, head in zip(figures, HEADINGS[1:], strict=True))
    return f"{name:<14}{''.join(aligned)}"
