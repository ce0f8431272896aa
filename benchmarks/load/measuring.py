"""The measurements. Each prints its figures and yields the targets that it missed."""

import random
import shutil
import time
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.db import connection
from django.urls import reverse
from playwright.sync_api import sync_playwright

from annotation.accounts import members
from annotation.models import Campaign, Member, Revision
from benchmarks.load.annotators import Annotator, InThisProcess, session_of
from benchmarks.load.beside import beside
from benchmarks.load.burst import burst
from benchmarks.load.campaigns import open_campaign, settle, someone_ahead
from benchmarks.load.server import Server, serving
from panch.management.base import prepare_database
from tests.support.commands import Site

CYCLE_MS, CYCLE_QUERIES, GROWTH = 25, 25, 1.3
P95_MS, PAGE_KB, PROCESS_MB = 150, 100, 120
AHEAD_SHARE = 0.2
ROUNDS = 10  # the cases take turns, so that a slow minute of the machine falls on all of them


def measure(folder: Path, postgres: Any, options: Namespace) -> list[str]:
    prepare_database()
    few, many = options.tasks
    small = open_campaign("small", few)
    parts = set(options.only)
    large = open_campaign("large", many) if {"cycle", "crowd"} & parts else small
    cases: dict[str, Member] = {}
    if "cycle" in parts:
        lead = round(AHEAD_SHARE * many)
        cases[f"{lead:,} ahead"] = someone_ahead(large, lead)
        cases[f"{few:,} tasks"] = members.add(small, "simulated-small")
        cases[f"{many:,} tasks"] = members.add(large, "simulated-large")
    opening = open_campaign("opening", few) if "burst" in parts else small
    settle()
    missed: list[str] = []
    with serving(Site(folder), postgres, options.processes) as server:
        fetched = {}
        if "page" in parts or ("burst" in parts and not options.cached_files):
            fetched = first_visit(server, members.add(small, "simulated-browser"))
            missed += page(fetched)
        if "beside" in parts:
            annotator = Annotator.of(members.add(small, "simulated-beside"), server.host)
            missed += beside(server, annotator, folder, postgres, options)
        if "cycle" in parts:
            missed += cycle(server, cases, options.cycles, base=f"{few:,} tasks")
        if "crowd" in parts:
            missed += crowd(server, large, options)
        if "burst" in parts:
            files = [path for path in fetched if path.startswith(settings.STATIC_URL)]
            missed += burst(server, opening, [] if options.cached_files else files, options)
        megabytes = server.largest_megabytes()
    print(f"\nThe largest web process holds {megabytes:.0f} MB.")
    return missed + [f"a web process under {PROCESS_MB} MB"] * (megabytes >= PROCESS_MB)


def first_visit(server: Server, member: Member) -> dict[str, int]:
    """What Chromium fetches until the first task shows: each path's bytes, with the headers."""
    address, session = f"http://{server.host}", session_of(member)
    path = reverse("annotate", args=[member.campaign.slug])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab, requests = browser.new_page(), []
        cookie: Any = {"name": settings.SESSION_COOKIE_NAME, "value": session, "url": address}
        tab.context.add_cookies([cookie])
        tab.on("requestfinished", lambda request: requests.append(request))
        tab.goto(address + path, wait_until="networkidle")
        tab.get_by_text("The council of town").first.wait_for(state="attached")
        sizes = {request.url.removeprefix(address): request.sizes() for request in requests}
    return {
        path: one["responseBodySize"] + one["responseHeadersSize"] for path, one in sizes.items()
    }


def page(sizes: dict[str, int]) -> Iterator[str]:
    kilobytes = sum(sizes.values()) / 1000
    print(f"\nThe annotation page takes {kilobytes:.0f} kB in {len(sizes)} requests.")
    if kilobytes >= PAGE_KB:
        yield f"a page under {PAGE_KB} kB"


def cycle(server: Server, cases: dict[str, Member], cycles: int, *, base: str) -> Iterator[str]:
    annotators = {name: Annotator.of(member, server.host) for name, member in cases.items()}
    spent = {name: np.zeros(2) for name in cases}
    each = max(1, cycles // ROUNDS)
    for is_counted in (False, *[True] * ROUNDS):  # the first round opens connections
        for name, annotator in annotators.items():
            before = server.cpu_seconds()
            for _ in range(each):
                annotator.cycle()
            spent[name] += is_counted * np.subtract(server.cpu_seconds(), before)
    print(f"\n{'A cycle, in CPU ms':<20}{'web':>6}{'database':>10}{'both':>7}{'queries':>9}")
    for name, member in cases.items():
        web, database = 1000 * spent[name] / (each * ROUNDS)
        queries = _queries(InThisProcess.of(member, server.host))
        print(f"{name:<20}{web:6.1f}{database:10.1f}{web + database:7.1f}{queries:9}")
        if web + database > CYCLE_MS or queries > CYCLE_QUERIES:
            yield f"{CYCLE_MS} ms and {CYCLE_QUERIES} queries a cycle, at {name}"
        if spent[name].sum() > GROWTH * spent[base].sum():
            yield f"within {GROWTH - 1:.0%} of the cost at {base}, at {name}"


def _queries(annotator: Annotator) -> int:
    """The median over enough cycles to hold one that looks for a hidden check."""
    counts: list[int] = []

    def count(execute: Any, *arguments: Any) -> Any:
        counts[-1] += 1
        return execute(*arguments)

    with connection.execute_wrapper(count):
        for _ in range(11):
            counts.append(0)
            annotator.cycle()
    return int(np.median(counts))


def crowd(server: Server, campaign: Campaign, options: Namespace) -> Iterator[str]:
    team = [members.add(campaign, f"simulated-{n}") for n in range(options.annotators)]
    annotators = [Annotator.of(member, server.host) for member in team]
    end = time.monotonic() + options.seconds
    with ThreadPoolExecutor(len(team)) as pool:
        outcomes = list(pool.map(lambda one: _work(one, options.every, end), annotators))
    answers, errors = sum(count for count, _ in outcomes), [e for _, e in outcomes if e]
    stored = Revision.objects.filter(assignment__member__in=team).count()
    times = [1000 * seconds for one in annotators for seconds in chain(*one.seconds.values())]
    median, p95, p99, longest = np.percentile(times, [50, 95, 99, 100])
    print(
        f"\n{len(team)} annotators, each answering every {options.every:g} s for "
        f"{options.seconds:g} s: {answers:,} answers, {stored:,} stored, {len(errors)} errors.\n"
        f"{len(times):,} requests, in ms: median {median:.0f}, p95 {p95:.0f}, p99 {p99:.0f}, "
        f"longest {longest:.0f}."
    )
    yield from {f"no errors: {error}" for error in errors}
    if stored != answers:
        yield "every answer stored once"
    if p95 >= P95_MS:
        yield f"p95 under {P95_MS} ms"


def _work(annotator: Annotator, every: float, end: float) -> tuple[int, str]:
    """The answers given, and the error that ended them. A slow reply does not ease the pace."""
    draw: random.Random = annotator.draw
    answers, start = 0, time.monotonic() + draw.uniform(0, every)
    try:
        # Each strays around a beat of their own, so that the rate is steady from the start.
        for beat in np.arange(start, end, every):
            _sleep_until(due := beat + every * draw.uniform(0, 0.5))
            if annotator.task:
                annotator.submit()
                answers += 1
            else:
                annotator.take()
            _sleep_until(due + every / 4)
            annotator.reveal()
    except (OSError, HTTPException, ValueError, KeyError) as error:
        return answers, repr(error)
    return answers, ""


def _sleep_until(moment: float) -> None:
    time.sleep(max(0, moment - time.monotonic()))
