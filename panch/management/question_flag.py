"""The flag --questions of `panch campaign create` and `panch campaign set`."""

from argparse import ArgumentParser
from pathlib import Path

from annotation.kinds.base import Kind
from annotation.questions import definition_files, presets
from annotation.questions.definitions import Definitions
from annotation.setup import questions
from corpora.errors import Refusal
from corpora.materials import Material


def add_to(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--questions",
        metavar="FILE",
        help=f"your own questions, as YAML or JSON, or a preset: {', '.join(presets.names())}",
    )


def read(name: str, kind: Kind, material: Material) -> Definitions:
    """A file goes before a preset of the same name."""
    if not Path(name).is_file() and (preset := presets.named(name, material)):
        return questions.allowed(kind, preset.definitions)
    try:
        with Path(name).open("rb") as file:
            data = file.read(definition_files.MAX_BYTES + 1)
    except OSError as error:
        known = ", ".join(presets.names())
        raise Refusal(f"{name}: {error.strerror}; nor is it a preset ({known})") from error
    return questions.read_file(kind, name, data)
