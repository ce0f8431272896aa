"""Kill each part of a deployment while simulated annotators work, and check that nothing is lost.

    python -m benchmarks.drill [--rounds 3] [--seed 0]

It starts its own PostgreSQL and Redis on loopback, and needs the packages of the tests. The exit
status is 1 if a rule is broken. See docs/reference/performance.md.
"""

import argparse
import os
import signal
import sys
import tempfile
from pathlib import Path

import django
import pytest

from benchmarks.drill.faults import FAULTS
from benchmarks.drill.stack import deployed

MOMENTS = ("generation", "import")  # what a worker has half saved when a fault strikes


def parsed() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.drill",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=3, help="each has every fault once")
    parser.add_argument("--faults", nargs="+", choices=FAULTS, default=list(FAULTS))
    parser.add_argument(
        "--moments", nargs="+", choices=MOMENTS, default=MOMENTS, help="one for each round, in turn"
    )
    parser.add_argument("--lease", type=float, metavar="SECONDS", help="of a job; default: Panch's")
    parser.add_argument("--logs", type=Path, metavar="FOLDER", help="keep Panch's logs there")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def main() -> None:
    options = parsed()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no server is left behind
    with (
        tempfile.TemporaryDirectory(prefix="panch-drill-") as folder,
        deployed(Path(folder), lease=options.lease, logs=options.logs) as stack,
    ):
        # This process acts as the lead, so it gets the deployment's settings and no others.
        os.environ.clear()
        os.environ |= stack.environment
        django.setup()
        from benchmarks.drill.running import drill

        broken = drill(
            stack, options.faults, options.moments, rounds=options.rounds, seed=options.seed
        )
    print("\n".join(f"BROKEN: {rule}" for rule in broken) or "Every rule held.")
    sys.exit(bool(broken))


if __name__ == "__main__":
    try:
        main()
    except (pytest.skip.Exception, pytest.fail.Exception) as missing_program:
        sys.exit(str(missing_program))
