"""Make a summariser's or a translator's examples from a command's files or campaign."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from annotation.kinds.translation import current_texts
from annotation.models import TranslationSetup
from corpora.errors import Refusal
from corpora.formats.chats import ChatRecord
from corpora.formats.parallel import PairRecord, pairs_of, read_translated
from corpora.formats.summarising import SummaryExample, read_for_training
from generation.ml.text_models import examples
from generation.ml.text_models.examples import Example, Unit
from generation.ml.text_models.settings import TO_ENGLISH, TO_HINGLISH
from panch.management import lookups, reading
from panch.management.base import PanchCommand, prepare_database

Options = Mapping[str, Any]


def for_summariser(command: PanchCommand, options: Options) -> list[Example]:
    direction, is_multi_task = options["direction"], options["multi_task"]

    def unit(record: SummaryExample) -> Unit:
        pairs = pairs_of(record.chat) if is_multi_task and record.chat else []
        # Each teaches what its direction lacks: to read Hinglish, or to write it.
        translations = [
            Example(TO_ENGLISH, hinglish, english)
            if direction == "h2e"
            else Example(TO_HINGLISH, english, hinglish)
            for english, hinglish in pairs
        ]
        summary = Example(direction, record.source, record.summary)
        return Unit(record.chat.source if record.chat else record.source, [summary, *translations])

    def read(path: Path) -> list[Unit]:
        records = reading.read(command, lambda f: read_for_training(f, direction), path, options)
        return [unit(record) for record in records]

    units = [one for path in options["files"] for one in read(path)]
    if is_multi_task and all(len(one.examples) == 1 for one in units):
        raise Refusal("--multi-task also trains translation, and no chat has a translation")
    return _split(command, units, read, direction, options)


def for_translator(command: PanchCommand, options: Options) -> list[Example]:
    def read(path: Path) -> list[Unit]:
        return [_translated(one) for one in reading.read(command, read_translated, path, options)]

    if not options["files"] and not options["campaign"]:
        raise Refusal("name a parallel FILE, or a translation campaign with --campaign")
    units = [one for path in options["files"] for one in read(path)]
    if options["campaign"]:
        units += _accepted(options["campaign"])
    return _split(command, units, read, TO_HINGLISH, options)


def _translated(record: ChatRecord | PairRecord) -> Unit:
    original = record.source if isinstance(record, ChatRecord) else record.english
    return Unit(original, [Example(TO_HINGLISH, *pair) for pair in pairs_of(record)])


def _accepted(slug: str) -> list[Unit]:
    prepare_database()
    campaign = lookups.campaign(slug)
    if not TranslationSetup.objects.filter(campaign=campaign).exists():
        raise Refusal(f"{slug} is not a translation campaign")
    units = [
        Unit(
            current.translation.task.document.source,
            [Example(TO_HINGLISH, b.source, b.text) for b in current.boxes if b.source and b.text],
        )
        for chunk in current_texts.in_chunks(
            current_texts.counted(campaign, include_unreviewed=False)
        )
        for current in chunk
    ]
    if not units:
        raise Refusal(f"{slug} has no accepted translations yet")
    return units


def _split(
    command: PanchCommand,
    units: Sequence[Unit],
    read: Callable[[Path], list[Unit]],
    task: str,
    options: Options,
) -> list[Example]:
    file = options["validation"]
    validation = read(file) if file else examples.hold_out(units, options["seed"])
    training = examples.apart_from(units, validation)
    if not file:
        command.tell(f"Holding out {len(validation):,} of {len(units):,} to pick the best epoch.")
    elif shared := len(units) - len(training):
        command.tell(f"Not trained on, since {file} has them too: {shared:,}.")
    return examples.flatten(training, validation, task)
