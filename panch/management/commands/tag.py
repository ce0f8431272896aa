import json
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from corpora.codemix import taggers
from corpora.codemix.languages import HINGLISH
from corpora.errors import Refusal
from corpora.formats.files import InputFile
from corpora.formats.rows import Columns, Problem, Row, split_problems
from panch.management import arguments, reading
from panch.management.base import PanchCommand

COLUMNS = Columns(
    headings={
        "text": ("text", "hinglish", "translation", "utterance"),
        "source": ("source", "english"),
    },
    required=("text",),
)


class Utterance(NamedTuple):
    place: str
    text: str
    source: str


def read_utterances(file: InputFile) -> tuple[list[Utterance], list[Problem]]:
    def convert(row: Row) -> Utterance:
        return Utterance(row.place, row.required_text("text"), row.text("source"))

    return split_problems(file.records(COLUMNS, convert))


class Command(PanchCommand):
    help = "Tag each token of a mixed text as Hindi or another --language, English, or other."
    example = "panch tag chat.txt    # one utterance a line, or a table with text and source"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        arguments.add_language(parser)
        which = parser.add_mutually_exclusive_group()
        which.add_argument(
            "--tagger",
            choices=taggers.NAMES,
            help="default: model for Hinglish, and otherwise paper",
        )
        which.add_argument("--model", type=Path, metavar="DIR", help="from `panch train tagger`")
        reading.add_file_options(parser)

    def handle(self, *, file: Path, model: Path | None, **options: Any) -> None:
        utterances = reading.read(self, read_utterances, file, options)
        language = options["language"] or HINGLISH
        name = options["tagger"] or taggers.names_for(language)[-1]
        tagger = taggers.load(model, language) if model else taggers.get(name, language)
        bare = next((one for one in utterances if not one.source), None)
        if bare and tagger.name == "paper" and language.is_latin:
            instead = ", or use --tagger model" * language.is_hinglish
            raise Refusal(
                f"{file}, {bare.place}: it has no English source, so the paper tagger would call "
                f"every word {language.name}; add a source column{instead}"
            )
        for place, text, source in utterances:
            tokens = [asdict(token) for token in tagger.tag(text, source)]
            reply = {"place": place, "text": text, "tagger": tagger.name, "tokens": tokens}
            self.stdout.write(json.dumps(reply, ensure_ascii=False))
