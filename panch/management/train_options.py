"""The arguments of each kind of `panch train`, and the settings that a trainer takes from them."""

from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from corpora.codemix import training as tagger_training
from corpora.errors import Refusal
from generation.ml.options import (
    ARCHITECTURES,
    BASE_MODEL,
    MAX_LENGTH,
    RECIPES,
    model_argument,
)
from generation.ml.text_models.settings import (
    DEFAULT_BASE,
    DIRECTIONS,
    MULTI_VIEW_BASE,
    SENTENCE_ENCODER,
    Tuning,
)
from generation.queue import trainings
from panch.management import decoding, reading
from panch.management.arguments import number, whole_number
from panch.management.base import add_action

EXAMPLES = {
    "generator": "panch train generator pairs.jsonl --out my-generator",
    "selector": "panch train selector pairs.jsonl --out my-selector",
    "summarizer": "panch train summarizer chats.jsonl --direction h2e --out my-summarizer",
    "translator": "panch train translator pairs.tsv --out my-translator",
    "tagger": "panch train tagger hinglish-data --out my-tagger",
}
SEED = whole_number(0, 2**32)
SHARE = number("a number from 0 to 1", lambda value: 0 <= value < 1)
POSITIVE = number("a positive number", lambda value: 0 < value < 10**6)


def add_kinds(parser: ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="what", required=True)
    for name, summary, add_arguments in (
        ("generator", "Train on sources and summaries.", _generator),
        (
            "selector",
            "Train the paper's classifier on summaries and corruptions of them.",
            _selector,
        ),
        (
            "summarizer",
            "Fine-tune a Hugging Face model to summarise texts.",
            _summarizer,
        ),
        ("translator", "Fine-tune a Hugging Face model to put English into Hinglish.", _translator),
        ("tagger", "Train the Hindi-English tagger.", _tagger),
    ):
        add_arguments(add_action(kinds, name, summary, EXAMPLES[name]))


def settings(what: str, options: Mapping[str, Any]) -> dict[str, Any]:
    if options.get("sentence_encoder") and not options.get("multi_view"):
        raise Refusal("--sentence-encoder is for --multi-view")
    return trainings.settings_for(what, options)


def _generator(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--preset",
        choices=list(RECIPES),
        default="quick",
        help="quick trains a LoRA adapter; paper trains all weights (default: quick)",
    )
    _on_sentences(parser)
    add("--max-summary-tokens", type=whole_number(1, MAX_LENGTH), help="leave out longer ones")
    add("--min-shared-words", type=whole_number(0, 100), help="leave out pairs with fewer")


def _selector(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--architecture",
        choices=ARCHITECTURES,
        help="joined also reads both texts together, as the authors do (default: paper)",
    )
    _on_sentences(parser)


def _summarizer(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="*", metavar="FILE", help="chats or sources, with summaries")
    add(
        "--direction",
        choices=DIRECTIONS,
        default="e2e",
        help="from and to English or Hinglish (default: %(default)s)",
    )
    add("--multi-task", action="store_true", help="also learn to translate the chats' turns")
    add("--multi-view", action="store_true", help="have BART read a chat by topics and by stages")
    add(
        "--sentence-encoder",
        type=model_argument,
        metavar="MODEL",
        help=f"with which --multi-view divides chats (default: {SENTENCE_ENCODER})",
    )
    _text_model(parser)


def _translator(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="*", metavar="FILE", help="translated chats, or a table of pairs")
    _text_model(parser)


def _tagger(parser: ArgumentParser) -> None:
    add = parser.add_argument
    needed = ", ".join((*tagger_training.PAIR_FILES, tagger_training.HINDI_FILE))
    add("folder", type=Path, metavar="FOLDER", help=f"holds {needed}")
    add("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add("--seed", type=SEED, default=0)


def _on_sentences(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help="with the columns source and summary")
    _network(parser, BASE_MODEL)
    add("--steps", type=whole_number(1, 10**9), help="instead of a number of epochs")
    add("--epochs", type=POSITIVE, help="default: the recipe's, as for those below")
    add("--batch-size", type=whole_number(1, 10**5))
    add("--learning-rate", type=POSITIVE)


def _text_model(parser: ArgumentParser) -> None:
    add, usual = parser.add_argument, Tuning()
    _network(parser, None, f"{DEFAULT_BASE}, or {MULTI_VIEW_BASE} for multi-view")
    add("--campaign", metavar="SLUG", help="its accepted translations, less the test split")
    add("--validation", type=Path, metavar="FILE", help="default: a tenth is held out")
    add("--epochs", type=whole_number(1, 10**4), help=f"default: {usual.epochs}")
    add("--batch-size", type=whole_number(1, 10**5), help=f"default: {usual.batch_size}")
    add("--learning-rate", type=POSITIVE, help="default: 3e-4 for T5, 3e-5 multi-view, else 5e-5")
    add("--label-smoothing", type=SHARE, help="default: 0.1 for multi-view, else 0")
    decoding.add_arguments(parser)


def _network(parser: ArgumentParser, base: str | None, said: str = "%(default)s") -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="a new folder, or one to resume")
    add("--queue", action="store_true", help="leave it to a worker, which must reach that folder")
    add("--base", type=model_argument, default=base, help=f"default: {said}")
    add("--seed", type=SEED, default=0)
    reading.add_file_options(parser)
