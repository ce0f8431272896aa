from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from django.template.loader import render_to_string

from annotation.exhibits.lines import loss_chart
from corpora.codemix import training as tagger_training
from corpora.errors import Refusal
from corpora.formats.sources import read_pairs
from generation import runs, trainings
from generation.ml import curves
from generation.ml.options import ARCHITECTURES, BASE_MODEL, MAX_LENGTH, RECIPES, SelectorRecipe
from panch.management import arguments, reading
from panch.management.arguments import whole_number
from panch.management.base import PanchCommand, add_action, prepare_database

EXAMPLE = "panch train generator pairs.jsonl --out my-generator"
SELECTOR_EXAMPLE = "panch train selector pairs.jsonl --out my-selector"
TAGGER_EXAMPLE = "panch train tagger hinglish-data --out my-tagger"
TRY = {"generator": "summarize", "selector": "select", "tagger": "tag"}


def positive(text: str) -> float:
    if not 0 < float(text) < 10**6:
        raise ArgumentTypeError(f"{text!r} is not a positive number")
    return float(text)


def prepare_folder(out: Path) -> None:
    """It may hold only what an unfinished run left."""
    out.mkdir(parents=True, exist_ok=True)
    unfinished = (curves.CHECKPOINT, trainings.PAIRS_FILE)
    names = [file.name for file in out.iterdir()]
    if curves.CHECKPOINT not in names and not all(name.startswith(unfinished) for name in names):
        raise Refusal(f"{out} is not empty; name a new folder, so that no model is lost")


class Command(PanchCommand):
    help = (
        "Train a model, and write a folder that --model accepts.\n"
        "If it is stopped, the same command resumes from the checkpoint in that folder."
    )
    example = f"{EXAMPLE}\n  {SELECTOR_EXAMPLE} --queue"

    def add_arguments(self, parser: ArgumentParser) -> None:
        models = parser.add_subparsers(dest="what", required=True)
        generator = add_action(models, "generator", "Train on sources and summaries.", EXAMPLE)
        add = generator.add_argument
        add(
            "--preset",
            choices=list(RECIPES),
            default="quick",
            help="quick trains a LoRA adapter; paper trains all weights (default: quick)",
        )
        _add_shared(generator)
        add("--max-summary-tokens", type=whole_number(1, MAX_LENGTH), help="leave out longer ones")
        add("--min-shared-words", type=whole_number(0, 100), help="leave out pairs with fewer")

        summary = "Train the paper's classifier on summaries and corruptions of them."
        selector = add_action(models, "selector", summary, SELECTOR_EXAMPLE)
        selector.add_argument(
            "--architecture",
            choices=ARCHITECTURES,
            help="joined also reads both texts together, as the authors do (default: paper)",
        )
        _add_shared(selector)

        tagger = add_action(models, "tagger", "Train the Hindi-English tagger.", TAGGER_EXAMPLE)
        add = tagger.add_argument
        needed = ", ".join((*tagger_training.PAIR_FILES, tagger_training.HINDI_FILE))
        add("folder", type=Path, metavar="FOLDER", help=f"holds {needed}")
        add("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
        add("--seed", type=whole_number(0, 2**32), default=0)

    def handle(self, *, what: str, out: Path, **options: Any) -> None:
        if what == "tagger":
            prepare_folder(out)
            tagger_training.train(options["folder"], seed=options["seed"], report=self.tell).save(
                out
            )
        else:
            files = options["files"]
            by_file = {f: reading.read(self, read_pairs, f, options) for f in dict.fromkeys(files)}
            pairs = [pair for file in files for pair in by_file[file]]
            prepare_folder(out)
            if options["queue"]:
                prepare_database()
                training = trainings.queue(what, pairs, out, _settings(what, options))
                self.tell(
                    f"Training {training.pk} is queued; `panch trainings` shows its progress."
                )
                return
            from generation.ml import trainers  # slow, so after the checks

            chart = loss_chart(trainers.train(what, pairs, out, _settings(what, options), self))
            (out / "loss.svg").write_text(render_to_string(chart.template, {"chart": chart}))
            (out / trainings.PAIRS_FILE).unlink(missing_ok=True)
        self.tell(f"Saved. Try it: panch {TRY[what]} FILE --model {out}")

    def show(self, curve: curves.Curve, seconds_left: float) -> None:
        self.tell(f"{curve}, {runs.duration(seconds_left)} left." if seconds_left else f"{curve}.")


def _add_shared(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help="with the columns source and summary")
    add("--out", type=Path, required=True, metavar="DIR", help="a new folder, or one to resume")
    add("--queue", action="store_true", help="leave it to a worker, which must reach that folder")
    add("--base", type=arguments.model, default=BASE_MODEL, help="default: %(default)s")
    add("--seed", type=whole_number(0, 2**32), default=0)
    add("--steps", type=whole_number(1, 10**9), help="instead of a number of epochs")
    add("--epochs", type=positive, help="default: the recipe's, as for those below")
    add("--batch-size", type=whole_number(1, 10**5))
    add("--learning-rate", type=positive)
    reading.add_file_options(parser)


def _settings(what: str, options: dict[str, Any]) -> dict[str, Any]:
    recipe = RECIPES[options["preset"]] if what == "generator" else SelectorRecipe()
    changes = {name: options[name] for name in asdict(recipe) if options.get(name) is not None}
    plain = {name: options[name] for name in ("base", "seed", "steps")}
    return plain | {"recipe": asdict(replace(recipe, **changes))}
