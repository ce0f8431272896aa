"""What annotating costs a real server, and how it holds up under a crowd.

    python -m benchmarks.annotation [--only page cycle beside crowd burst] [--sqlite]

It starts `panch web` and a PostgreSQL of its own on loopback, and needs the packages of the tests.
Simulated annotators sign in and call the routes as the page does: they reveal a source, and submit
21 answers, which brings the next task. `beside` needs the git repository, for the earlier commit.
The exit status is 1 if a target is missed.
"""

import argparse
import sys

from benchmarks.own_site import own_site

PARTS = ("page", "cycle", "beside", "crowd", "burst")


def parsed() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sqlite", action="store_true", help="`panch serve`, as it starts unset")
    parser.add_argument("--processes", type=int, default=2, help="of `panch web`")
    parser.add_argument("--tasks", type=int, nargs=2, default=[1000, 100_000], metavar="N")
    parser.add_argument("--cycles", type=int, default=300, help="for each figure of a cycle")
    parser.add_argument("--annotators", type=int, help="in the crowd; 500, or 50 on SQLite")
    parser.add_argument("--every", type=float, default=20, metavar="SECONDS", help="each answers")
    parser.add_argument("--seconds", type=float, default=120, help="that the crowd works")
    parser.add_argument("--beside", default="461bb44", metavar="COMMIT", help="to compare with")
    parser.add_argument("--arrivals", type=int, default=500, help="in the burst")
    parser.add_argument("--within", type=float, default=5, metavar="SECONDS", help="all arrive")
    parser.add_argument(
        "--cached-files", action="store_true", help="as if a proxy served the burst's static files"
    )
    options = parser.parse_args()
    options.annotators = options.annotators or (50 if options.sqlite else 500)
    return options


def main() -> None:
    options = parsed()
    with own_site(sqlite=options.sqlite) as (folder, postgres):
        from benchmarks.load.measuring import measure

        missed = measure(folder, postgres, options)
    print("\n" + ("\n".join(f"MISSED: {target}" for target in missed) or "Every target is met."))
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
