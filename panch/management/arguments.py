"""Arguments that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable
from contextlib import suppress

from corpora.codemix import languages
from corpora.errors import Refusal
from generation.ml import options
from generation.overgeneration.endpoint_prompts import DEFAULT_LENGTHS


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise ArgumentTypeError(f"{text!r} is not a whole number from {lowest} to {highest:,}")
        return int(text)

    return parse


def number(description: str, is_allowed: Callable[[float], bool]) -> Callable[[str], float]:
    def parse(text: str) -> float:
        with suppress(ValueError):
            if is_allowed(float(text)):
                return float(text)
        raise ArgumentTypeError(f"{text!r} is not {description}")

    return parse


def lengths(text: str) -> list[int]:
    try:
        return options.parse_lengths(text)
    except ValueError as error:
        raise ArgumentTypeError(error) from error


def language(text: str) -> languages.Language:
    try:
        return languages.parse(text)
    except Refusal as refusal:
        raise ArgumentTypeError(refusal) from refusal


def add_language(parser: ArgumentParser, default: str = "hi-Latn") -> None:
    about = f"what is mixed with English, as a BCP 47 tag such as es (default: {default})"
    parser.add_argument("--language", type=language, metavar="TAG", help=about)


def add_model(parser: ArgumentParser, *, or_endpoint: bool = False) -> None:
    parser.add_argument(
        "--model",
        type=options.model_argument,
        default=options.STARTER,
        help=f"{'endpoint:NAME, ' * or_endpoint}a model folder or a Hugging Face name "
        "(default: Panch's starter)",
    )


def add_generator(parser: ArgumentParser, *, or_endpoint: bool = False) -> None:
    """With `or_endpoint` the lengths stay text, since their unit and limit depend on the model."""
    about = f"in tokens, counting the full stop: 7-16 or 7,10,13 (default: {options.PAPER_LENGTHS})"
    if or_endpoint:
        defaults = ", ".join(f"{n} for {one.plural}" for one, n in DEFAULT_LENGTHS.items())
        about += f"; for an endpoint, in words (default: {defaults})"
        parser.add_argument("--lengths", default="", help=about)
    else:
        parser.add_argument("--lengths", type=lengths, default=options.PAPER_LENGTHS, help=about)
    beams = options.DEFAULT_BEAMS
    parser.add_argument(
        "--beam",
        type=whole_number(1, options.MAX_BEAM),
        metavar="K",
        help=f"beam size (default: {beams['cpu']} on a CPU, {beams['cuda']} on a GPU)",
    )
    parser.add_argument(
        "--search",
        choices=options.SEARCHES,
        help="guarded bars names and numbers that the source lacks; paper is unconstrained "
        "(default: guarded for the starter, paper for other models)",
    )
    parser.add_argument(
        "--fast",
        action=BooleanOptionalAction,
        help="several times as quick, with slightly different results "
        "(default: on for the starter's guarded search)",
    )
    add_model(parser, or_endpoint=or_endpoint)


def add_port(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=whole_number(0, 65535),
        default=8000,
        metavar="N",
        help="0 picks a free one (default: %(default)s)",
    )
