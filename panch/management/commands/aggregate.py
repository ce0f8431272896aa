from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from annotation.stats.ballots import Ballots, BallotsError
from annotation.stats.dawid_skene import MAX_ROUNDS, Labels, dawid_skene, plurality
from corpora.errors import Refusal
from corpora.formats.writing import csv_line
from panch.management import votes_files
from panch.management.arguments import whole_number
from panch.management.base import PanchCommand


class Command(PanchCommand):
    help = "Give each item in a votes file one label, as CSV; empty on a tie."
    example = "panch aggregate votes.csv --method dawid-skene    # columns: item, annotator, label"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--method",
            choices=["majority", "dawid-skene"],
            default="majority",
            help="default: %(default)s",
        )
        parser.add_argument(
            "--rounds",
            type=whole_number(1, 1000),
            default=MAX_ROUNDS,
            help="stop Dawid-Skene after this many rounds at the latest (default: %(default)s)",
        )
        parser.add_argument(
            "--probability",
            action="store_true",
            help="add each label's probability; for the majority, its share of the votes",
        )
        votes_files.add_options(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        votes = votes_files.read(self, file, options)
        questions, weighed = votes.questions, partial(dawid_skene, rounds=options["rounds"])
        method: Callable[[Ballots], Labels] = (
            plurality if options["method"] == "majority" else weighed
        )
        try:
            found = {name: method(own.ballots).by_item() for name, own in questions.items()}
        except BallotsError as error:
            raise Refusal(f"{file}: {error}") from error
        columns = ["item", "criterion", "label"] if len(found) > 1 else ["item", "label"]
        columns += ["probability"] if options["probability"] else []
        self.stdout.write(csv_line(columns, end="\n"))
        for item, judged in votes.judged_as.items():
            for name in (name for name in found if judged in found[name]):
                label, probability = found[name][judged]
                typed = questions[name].spellings.get(label, "")
                cells = {"item": item, "criterion": name, "label": typed}
                cells["probability"] = f"{probability:.4f}"
                self.stdout.write(csv_line(map(cells.get, columns), guard_numbers=False, end="\n"))
        if ties := sum(label is None for own in found.values() for label, _ in own.values()):
            self.tell(f"{file}: labels left empty by a tie: {ties:,}")
