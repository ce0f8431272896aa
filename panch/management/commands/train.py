from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import replace
from pathlib import Path
from typing import Any

from corpora.codemix import training as tagger_training
from corpora.errors import Refusal
from corpora.formats.sources import read_pairs
from generation.ml.options import BASE_MODEL, MAX_LENGTH, RECIPES
from panch.management import arguments, reading
from panch.management.arguments import whole_number
from panch.management.base import PanchCommand, add_action

EXAMPLE = "panch train generator pairs.jsonl --out my-generator"
TAGGER_EXAMPLE = "panch train tagger hinglish-data --out my-tagger"
OVERRIDES = ("epochs", "batch_size", "learning_rate", "max_summary_tokens", "min_shared_words")


def positive(text: str) -> float:
    if not 0 < float(text) < 10**6:
        raise ArgumentTypeError(f"{text!r} is not a positive number")
    return float(text)


def make_empty_folder(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    if any(out.iterdir()):
        raise Refusal(f"{out} is not empty; name a new folder, so that no model is lost")


class Command(PanchCommand):
    help = "Train a model, and write a folder that --model accepts."
    example = EXAMPLE

    def add_arguments(self, parser: ArgumentParser) -> None:
        models = parser.add_subparsers(dest="what", required=True)
        generator = add_action(models, "generator", "Train on sources and summaries.", EXAMPLE)
        add = generator.add_argument
        add("files", type=Path, nargs="+", metavar="FILE", help="name one twice to weigh it double")
        add("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
        add(
            "--preset",
            choices=list(RECIPES),
            default="quick",
            help="quick trains a LoRA adapter; paper trains all weights (default: quick)",
        )
        add("--base", type=arguments.model, default=BASE_MODEL, help="default: %(default)s")
        add("--seed", type=whole_number(0, 2**32), default=0)
        add("--steps", type=whole_number(1, 10**9), help="instead of a number of epochs")
        add("--epochs", type=positive, help="default: the preset's, as for those below")
        add("--batch-size", type=whole_number(1, 10**5))
        add("--learning-rate", type=positive)
        add("--max-summary-tokens", type=whole_number(1, MAX_LENGTH), help="leave out longer ones")
        add("--min-shared-words", type=whole_number(0, 100), help="leave out pairs with fewer")
        reading.add_file_options(generator)

        tagger = add_action(models, "tagger", "Train the Hindi-English tagger.", TAGGER_EXAMPLE)
        add = tagger.add_argument
        needed = ", ".join((*tagger_training.PAIR_FILES, tagger_training.HINDI_FILE))
        add("folder", type=Path, metavar="FOLDER", help=f"holds {needed}")
        add("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
        add("--seed", type=whole_number(0, 2**32), default=0)

    def handle(self, *, what: str, **options: Any) -> None:
        if what == "tagger":
            self.tagger(**options)
        else:
            self.generator(**options)

    def tagger(self, *, folder: Path, out: Path, seed: int, **options: Any) -> None:
        make_empty_folder(out)
        tagger_training.train(folder, seed=seed, report=self.tell).save(out)
        self.tell(f"Saved. Try it: panch tag FILE --model {out}")

    def generator(self, *, files: list[Path], out: Path, preset: str, **options: Any) -> None:
        by_file = {f: reading.read(self, read_pairs, f, options) for f in dict.fromkeys(files)}
        make_empty_folder(out)
        from generation.ml.training import train  # slow, so after the checks

        changes = {name: options[name] for name in OVERRIDES if options[name] is not None}
        train(
            [pair for file in files for pair in by_file[file]],
            out,
            recipe=replace(RECIPES[preset], **changes),
            base=options["base"],
            seed=options["seed"],
            steps=options["steps"],
            report=self.tell,
        )
        self.tell(f"Saved. Try it: panch summarize FILE --model {out}")
