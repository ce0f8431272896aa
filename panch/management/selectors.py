"""What the commands that pick a candidate share."""

from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from django.conf import settings

from corpora.errors import Refusal
from corpora.formats.aligned import read_predicted_lengths
from corpora.formats.rows import Problem
from corpora.formats.sources import SourceRecord
from generation.ml.options import model_argument
from generation.ml.selectors import files, lengths
from panch.management import arguments, lookups, reading
from panch.management.base import PanchCommand

RULES = ("quality", "length", "normalised")
FITTED = "campaign:"
number = arguments.number("a number from 0 to 100", lambda value: 0 <= value <= 100)


def add_predicted_lengths(parser: Any) -> None:
    parser.add_argument(
        "--predicted-lengths",
        type=Path,
        metavar="FILE",
        help="a length in tokens for each source, one a line (default: a summariser predicts them)",
    )


def predicted_lengths(command: PanchCommand, options: Mapping[str, Any]) -> list[int] | None:
    path, plainly = options["predicted_lengths"], {"strict": True}
    return reading.read(command, read_predicted_lengths, path, plainly) if path else None


def add_for_runs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--selector",
        help="the one quality selector to run beside the default: its folder or file, "
        f"{FITTED}SLUG for the one last fitted to that campaign, or none",
    )
    add_predicted_lengths(parser)


def for_runs(command: PanchCommand, options: Mapping[str, Any]) -> dict[str, Any]:
    """What `selecting.configure` takes."""
    name, selector = options["selector"], None
    if name and name.startswith(FITTED):
        fitted = lookups.campaign(slug := name.removeprefix(FITTED)).selectors.order_by("pk").last()
        if fitted is None:
            raise Refusal(f"no selector has been fitted to {slug}; `panch fit {slug}` does that")
        selector = fitted.selector
    elif name == "none":
        selector = files.Selector("")
    elif name:
        selector = files.read(Path(name).expanduser())
    return {"selector": selector, "predicted_lengths": predicted_lengths(command, options)}


def add_for_files(parser: ArgumentParser, *selector_flags: str) -> None:
    group = parser.add_argument_group("selectors")
    group.add_argument(
        *selector_flags,
        dest="selector",
        type=Path,
        metavar="PATH",
        help="for quality: a trained or fitted selector (default: Panch's own)",
    )
    add_predicted_lengths(group)
    group.add_argument(
        "--length-model",
        type=model_argument,
        default=settings.LENGTH_MODEL,
        metavar="M",
        help="that summariser (default: %(default)s)",
    )
    for flag, default, meaning in (
        ("--reward", lengths.REWARD_PER_TOKEN, "for length: r, the reward for each token"),
        ("--exponent", lengths.EXPONENT, "for normalised: p in score / length ** p"),
    ):
        group.add_argument(
            flag, type=number, default=default, help=f"{meaning} (default: {default:g})"
        )


class Picker:
    """Picks for some of a file's records at a time. It checks its inputs before any model loads."""

    def __init__(
        self,
        command: PanchCommand,
        rule: str,
        records: Sequence[SourceRecord],
        options: Mapping[str, Any],
        generator: str,
    ) -> None:
        self.rule, self.options, self.generator = rule, options, generator
        for option, own_rule in (("selector", "quality"), ("predicted_lengths", "length")):
            if options[option] and rule != own_rule:
                raise Refusal(f"{options[option]} is of use only for picking by {own_rule}")
        self.selector = files.read(options["selector"]) if options["selector"] else None
        self.predicted: dict[str, int] = {}
        if given := predicted_lengths(command, options):
            if len(given) != len(records):
                raise Refusal(
                    f"{options['predicted_lengths']} has {len(given):,} lengths, "
                    f"and there are {len(records):,} usable sources"
                )
            self.predicted = {one.id: n for one, n in zip(records, given, strict=True)}

    def problem(self, record: SourceRecord) -> Problem | None:
        place = f"{record.place} (id {record.id})"
        if not record.candidates:
            return Problem(place, "it has no candidates")
        is_scored = all(c.length and c.score is not None for c in record.candidates)
        if self.rule != "quality" and not is_scored:
            return Problem(place, "picking by length needs each candidate's length and score")
        return None

    def picks(self, records: Sequence[SourceRecord]) -> list[dict[str, int]]:
        """For each record, the fields to add to it."""
        return [
            picked | ({"source_cut": True} if self._reads_in_part(record) else {})
            for record, picked in zip(records, self._picks(records), strict=True)
        ]

    def _reads_in_part(self, record: SourceRecord) -> bool:
        if self.rule == "normalised" or self.predicted:
            return False
        from generation.ml.selectors import quality, summariser

        if self.rule == "length":
            return summariser.predicts_from_part(self.options["length_model"], record.source)
        texts = [one.text for one in record.candidates]
        return quality.reads_in_part(self.selector, record.source, texts)

    def _picks(self, records: Sequence[SourceRecord]) -> list[dict[str, int]]:
        if self.rule == "quality":
            from generation.ml.selectors import quality  # slow, so after the checks

            sets = [(one.source, [c.text for c in one.candidates]) for one in records]
            return [{"selected": pick} for pick in quality.picks(self.selector, sets)]
        scored = [
            ([c.score or 0.0 for c in one.candidates], [c.length or 0 for c in one.candidates])
            for one in records
        ]
        if self.rule == "normalised":
            exponent = self.options["exponent"]
            return [{"selected": lengths.by_normalisation(*both, exponent)} for both in scored]
        return [
            {"selected": lengths.by_reward(*both, n, self.options["reward"]), "predicted_length": n}
            for both, n in zip(scored, self._predict(records), strict=True)
        ]

    def _predict(self, records: Sequence[SourceRecord]) -> list[int]:
        if self.predicted or not records:
            return [self.predicted[one.id] for one in records]
        from generation.ml.selectors import summariser

        sources = [one.source for one in records]
        return summariser.predicted_lengths(self.options["length_model"], self.generator, sources)
