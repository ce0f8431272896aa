"""How long the Comparison page takes for 1,000 articles, and for a tenth of that.

    python -m benchmarks.comparison_page [--articles 100 1000] [--home FOLDER]

The study is simulated: 5 systems, 6 questions of mixed types, 3 raters and the default metrics.
It reports CPU time, which other work on the machine changes less than the clock's. The exit status
is 1 if the page misses the target, or grows faster than the study. With --home, the campaigns stay
there for the next run, and for `panch serve`.
"""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

import django
from django.core.management import call_command
from django.test import Client

from benchmarks.console_pages import time_loads

TARGET_SECONDS = 2.0
PAGE = "Comparison"
# Each address under `results/`, and whether htmx asks for it.
PARTS = {
    PAGE: ("", False),
    "Its fold of metrics": ("?open=metrics", True),
    "Its fold of correlations": ("?open=correlations", True),
    "Examples": ("examples/", False),
}


def measure(articles: int, loads: int) -> float:
    """Returns the page's median CPU seconds."""
    # These need Django, which needs its folder first.
    from annotation.models import Campaign, Person
    from benchmarks.simulated_study import build

    if not Campaign.objects.filter(slug=(slug := f"articles-{articles}")).exists():
        build(slug, articles)
    print(f"\n{articles:,} articles{'first CPU':>21}{'median CPU':>12}{'clock':>8}{'kB':>6}")
    medians = {}
    for name, (query, is_fold) in PARTS.items():
        client = Client(
            headers={"Host": "127.0.0.1", **({"HX-Request": "true"} if is_fold else {})}
        )
        client.force_login(Person.objects.get(username="lead"))
        address = f"/campaigns/{slug}/results/{query}"
        walls, (first, *cpus) = time_loads(client, address, 1 + loads)
        if (reply := client.get(address)).status_code != 200:
            sys.exit(f"{address} answered {reply.status_code}")
        medians[name], wall = statistics.median(cpus), statistics.median(walls[1:])
        size = len(reply.content) / 1000
        print(f"  {name:<26}{first:7.2f}{medians[name]:12.2f}{wall:8.2f}{size:6.0f}", flush=True)
    return medians[PAGE]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, nargs="+", default=[100, 1000])
    parser.add_argument(
        "--loads", type=int, default=5, help="after the first, which is shown apart"
    )
    parser.add_argument("--home", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)  # so that no real worker is sent a job
        (home := options.home or Path(scratch)).mkdir(parents=True, exist_ok=True)
        os.environ["PANCH_HOME"] = str(home)
        os.environ["DJANGO_SETTINGS_MODULE"] = "panch.settings"
        django.setup()
        call_command("migrate", verbosity=0)
        seconds = {size: measure(size, options.loads) for size in options.articles}
    small, large = min(seconds), max(seconds)
    growth = seconds[large] / seconds[small]
    print(f"\n{large / small:g} times the articles take {growth:.1f} times as long.")
    sys.exit(seconds[large] >= TARGET_SECONDS or growth > large / small)


if __name__ == "__main__":
    main()
