"""The flags that say how a summariser or a translator reads and writes."""

from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from generation.languages import for_model
from generation.ml.options import MAX_BEAM
from generation.ml.text_models.settings import Decoding
from panch.management.arguments import language, whole_number


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "decoding", "By default as the model was trained, or as suits its architecture."
    ).add_argument
    tokens = whole_number(1, 10**6)
    add("--beam", type=whole_number(1, MAX_BEAM), metavar="K", help="1 is greedy")
    add("--max-new-tokens", type=tokens, metavar="N", help="the most that it may write")
    add("--max-source-tokens", type=tokens, metavar="N", help="the most that it may read")
    add("--prompt", help="the input follows it, or takes the place of {text} in it")
    add(
        "--language",
        type=lambda text: for_model(language(text)),
        metavar="TAG",
        help="what is mixed with English in place of Hindi, such as es",
    )
    add("--source-language", metavar="CODE", help="for mBART, such as hi_IN")
    add("--target-language", metavar="CODE", help="for mBART, such as en_XX")


def from_options(options: Mapping[str, Any]) -> Decoding:
    return Decoding(**{field.name: options[field.name] for field in fields(Decoding)})
