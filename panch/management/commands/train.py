from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.template.loader import render_to_string

from annotation.reports.lines import loss_chart
from corpora.codemix import training as tagger_training
from corpora.errors import Refusal
from corpora.formats.sources import read_pairs
from generation.ml.training import curves
from generation.progress import duration
from generation.queue import trainings
from generation.systems import learnt
from panch.management import reading, train_examples, train_options
from panch.management.base import PanchCommand, prepare_database

TRY = {
    "generator": "summarize",
    "selector": "select",
    "summarizer": "write",
    "translator": "translate",
    "tagger": "tag",
}


def prepare_folder(out: Path) -> None:
    """It may hold only what an unfinished run left."""
    out.mkdir(parents=True, exist_ok=True)
    names = [file.name for file in out.iterdir()]
    is_resumable = (out / curves.CHECKPOINT).exists() or (out / curves.TRAINER_FOLDER).exists()
    unfinished = (curves.CHECKPOINT, trainings.PAIRS_FILE, learnt.FILE)
    if not is_resumable and not all(name.startswith(unfinished) for name in names):
        raise Refusal(f"{out} is not empty; name a new folder, so that no model is lost")


class Command(PanchCommand):
    help = (
        "Train a model, and write a folder that --model accepts.\n"
        "If it is stopped, the same command resumes from the checkpoint in that folder."
    )
    example = "\n  ".join(train_options.EXAMPLES.values())

    def add_arguments(self, parser: ArgumentParser) -> None:
        train_options.add_kinds(parser)

    def handle(self, *, what: str, out: Path, **options: Any) -> None:
        if what == "tagger":
            prepare_folder(out)
            tagger = tagger_training.train(
                options["folder"], seed=options["seed"], report=self.tell
            )
            tagger.save(out)
        else:
            examples, texts = self.examples(what, options)
            settings = train_options.settings(what, options)
            prepare_folder(out)
            learnt.record(out, texts, base=settings["base"])
            if options["queue"]:
                prepare_database()
                training = trainings.queue(what, examples, out.resolve(), settings)
                self.tell(
                    f"Training {training.pk} is queued; `panch trainings` shows its progress."
                )
                return
            from generation.ml.training import trainers  # slow, so after the checks

            chart = loss_chart(trainers.train(what, examples, out, settings, self))
            (out / "loss.svg").write_text(render_to_string(chart.template, {"chart": chart}))
            (out / trainings.PAIRS_FILE).unlink(missing_ok=True)
        self.tell(f"Saved. Try it: panch {TRY[what]} FILE --model {out}")

    def examples(self, what: str, options: dict[str, Any]) -> tuple[Sequence[Any], list[str]]:
        """A trainer's rows, and the chats or sentences that they come from."""
        if what == "summarizer":
            return train_examples.for_summariser(self, options)
        if what == "translator":
            return train_examples.for_translator(self, options)
        files = options["files"]
        by_file = {f: reading.read(self, read_pairs, f, options) for f in dict.fromkeys(files)}
        pairs = [pair for file in files for pair in by_file[file]]
        return pairs, [source for source, _ in pairs]

    def show(self, curve: curves.Curve, seconds_left: float) -> None:
        self.tell(f"{curve}, {duration(seconds_left)} left." if seconds_left else f"{curve}.")
