"""The flags of the automatic metrics, for every command that scores."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from generation.ml.metrics import catalog
from generation.ml.metrics.catalog import ANY_WORDNET, NO_WORDNET, Settings
from generation.ml.options import model_argument
from generation.systems.scoring import can_run
from panch.management import arguments

ALL = "all"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("metrics").add_argument
    add(
        "--metrics",
        type=_names,
        help=f"any of {', '.join(catalog.METRICS)}; or {ALL}, which has bleurt if it has a model "
        f"(default: {','.join(catalog.DEFAULT)}; meteor only where WordNet is installed)",
    )
    add(
        "--tokenizer",
        choices=catalog.TOKENIZERS,
        default=Settings.tokenizer,
        help="sacrebleu's, for BLEU and METEOR: intl for other scripts' punctuation, "
        "zh or char for text without spaces (default: %(default)s)",
    )
    add(
        "--wordnet",
        type=_wordnet,
        default=Settings.wordnet,
        metavar="FOLDER",
        help=f"METEOR's synonyms (default: nltk's or Debian's); {NO_WORDNET} gives the lower "
        "METEOR without synonyms",
    )
    add(
        "--bertscore-model",
        type=model_argument,
        default=Settings.bertscore_model,
        metavar="MODEL",
        help="such as FacebookAI/xlm-roberta-base beyond English (default: %(default)s)",
    )
    add(
        "--bertscore-layer",
        type=arguments.whole_number(0, 200),
        metavar="N",
        help="default: the model's usual one, if that is known",
    )
    add(
        "--bertscore-baseline",
        type=arguments.number("a number from 0 to below 1", lambda value: 0 <= value < 1),
        metavar="B",
        help="rescale so that an F1 of B scores 0; for the default model in English, 0.814463",
    )
    add(
        "--bleurt-model",
        type=model_argument,
        metavar="MODEL",
        help="a PyTorch BLEURT checkpoint: a folder or a Hugging Face name",
    )


def from_options(
    options: Mapping[str, Any], tell: Callable[[str], None]
) -> tuple[list[str], Settings]:
    given = {field.name: options[field.name] for field in fields(Settings)}
    settings = Settings(**{name: value for name, value in given.items() if value is not None})
    named = options["metrics"] or []
    asked = set(named or catalog.DEFAULT)
    if ALL in asked:
        asked |= {name for name in catalog.METRICS if name != "bleurt" or settings.bleurt_model}
    if "meteor" in asked and "meteor" not in named and not can_run("meteor", settings):
        asked.remove("meteor")
        tell(catalog.METEOR_LEFT_OUT)
    names = [name for name in catalog.METRICS if name in asked]
    catalog.check(names, settings)
    return names, settings


def wordnet_notes(signatures: Iterable[str]) -> list[str]:
    """For standard error: whether the METEOR among these signatures, if any, had synonyms."""
    parts = {part for signature in signatures for part in signature.split("|")}
    versions = sorted(p.removeprefix("wordnet:") for p in parts if p.startswith("wordnet:"))
    return [
        "METEOR ran without WordNet, so it matched no synonyms and is below the published metric"
        if version == NO_WORDNET
        else f"METEOR matched synonyms with WordNet {version}"
        for version in versions
    ]


def _names(text: str) -> list[str]:
    names = [name.strip().lower() for name in text.split(",")]
    choices = (*catalog.METRICS, ALL)
    if unknown := [name for name in names if name not in choices]:
        raise ArgumentTypeError(f"no metric {unknown[0]!r}; choose from {', '.join(choices)}")
    return names


def _wordnet(text: str) -> str:
    if text in (ANY_WORDNET, NO_WORDNET):
        return text
    folder = Path(text).expanduser()
    if not (folder / "data.noun").is_file():
        raise ArgumentTypeError(f"{text!r} is not a folder with WordNet's files, such as data.noun")
    return str(folder.resolve())
