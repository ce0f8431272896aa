"""Arguments that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable
from contextlib import suppress

from generation.ml import options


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


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        type=options.model_argument,
        default=options.STARTER,
        help="a model folder or a Hugging Face name (default: Panch's starter)",
    )


def add_generator(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--lengths",
        type=lengths,
        default=options.PAPER_LENGTHS,
        help="in tokens, counting the full stop: 7-16 or 7,10,13 (default: %(default)s)",
    )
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
    add_model(parser)


def add_port(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=whole_number(0, 65535),
        default=8000,
        metavar="N",
        help="0 picks a free one (default: %(default)s)",
    )
