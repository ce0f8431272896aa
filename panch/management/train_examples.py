"""Make a summariser's or a translator's examples from a command's files or campaign."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from annotation import kinds
from annotation.models import TrainedModel
from annotation.training import splitting
from annotation.training.examples import to_summarise, to_translate, units_by_split
from corpora.errors import Refusal
from corpora.formats.parallel import read_translated
from corpora.formats.summarising import read_for_training
from generation.ml.text_models import examples
from generation.ml.text_models.examples import Example, Unit
from generation.ml.text_models.settings import TO_HINGLISH
from panch.management import lookups, reading
from panch.management.base import PanchCommand, prepare_database

Options = Mapping[str, Any]
Prepared = tuple[list[Example], list[str]]  # the examples, and the texts that they come from


def for_summariser(command: PanchCommand, options: Options) -> Prepared:
    direction, multi_task = options["direction"], options["multi_task"]

    def read(path: Path) -> list[Unit]:
        records = reading.read(command, lambda f: read_for_training(f, direction), path, options)
        return [to_summarise(record, direction, multi_task=multi_task) for record in records]

    units = _units(command, read, direction, options)
    if multi_task and all(len(one.examples) == 1 for one in units):
        raise Refusal("--multi-task also trains translation, and no chat has a translation")
    return _split(command, units, read, direction, options)


def for_translator(command: PanchCommand, options: Options) -> Prepared:
    def read(path: Path) -> list[Unit]:
        return [to_translate(one) for one in reading.read(command, read_translated, path, options)]

    return _split(command, _units(command, read, TO_HINGLISH, options), read, TO_HINGLISH, options)


def _units(
    command: PanchCommand, read: Callable[[Path], list[Unit]], task: str, options: Options
) -> list[Unit]:
    if not options["files"] and not options["campaign"]:
        file = "parallel FILE" if task == TO_HINGLISH else "FILE"
        raise Refusal(f"name a {file}, or a translation campaign with --campaign")
    units = [one for path in options["files"] for one in read(path)]
    if not options["campaign"]:
        return units
    prepare_database()
    campaign = lookups.campaign(options["campaign"])
    if not kinds.of(campaign).makes_translations:
        raise Refusal(f"{campaign.slug} is not a translation campaign")
    split, data = splitting.of(campaign), TrainedModel.Data.TRANSLATIONS
    sides = units_by_split(campaign, split, data, task, multi_task=options.get("multi_task", False))
    command.tell(f"Left out, since they are in the campaign's test split: {len(sides['test']):,}.")
    if not (units := units + sides["train"] + sides["val"]):
        raise Refusal(f"all accepted translations of {campaign.slug} are in its test split")
    return units


def _split(
    command: PanchCommand,
    units: Sequence[Unit],
    read: Callable[[Path], list[Unit]],
    task: str,
    options: Options,
) -> Prepared:
    file = options["validation"]
    validation = read(file) if file else examples.hold_out(units, options["seed"])
    training = examples.apart_from(units, validation)
    if not file:
        command.tell(f"Holding out {len(validation):,} of {len(units):,} to pick the best epoch.")
    elif shared := len(units) - len(training):
        command.tell(f"Not trained on, since {file} has them too: {shared:,}.")
    return examples.flatten(training, validation, task), examples.texts_of([*training, *validation])
