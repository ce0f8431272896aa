"""From a votes file to ballots, the same way for `agreement` and `aggregate`."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from annotation.stats.ballots import MAX_LABELS, Ballots, BallotsError
from corpora.errors import Refusal
from corpora.formats import labels
from corpora.formats.files import InputFile
from corpora.formats.labels import Label
from corpora.formats.rows import FileError, Problem, RowError
from corpora.formats.votes import Layout, VoteRecord, read_votes
from panch.management import reading
from panch.management.base import PanchCommand

NAMED_COLUMNS = {
    "item": "what was judged",
    "annotator": "who judged it",
    "label": "the answer",
    "criterion": "the question that a row answers",
    "source": "the document that an item comes from",
}
NOT_A_NUMBER = "is not a number; to rank words, list them in --scale, lowest first"


@dataclass(frozen=True)
class Question:
    ballots: Ballots
    spellings: dict[Label, str]  # each label as the file most often types it


@dataclass(frozen=True)
class Votes:
    questions: dict[str, Question]
    judged_as: dict[str, str]  # every item, with the item that holds its votes
    has_sources: bool


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--scale",
        type=scale,
        help="every label, used or not, lowest first: 1-5 or bad,fair,good (default: those used)",
    )
    reading.add_file_options(parser)
    group = parser.add_argument_group("columns, where their headings are not the usual ones")
    for name, meaning in NAMED_COLUMNS.items():
        group.add_argument(f"--{name}", metavar="COLUMN", help=meaning)
    group.add_argument(
        "--criteria", type=_names, default=(), metavar="A,B", help="one column for each question"
    )


def scale(text: str) -> tuple[str, ...]:
    names = _names(text)
    if span := re.fullmatch(r"(-?\d{1,6})(?:-|\.\.)(-?\d{1,6})", text.strip()):
        names = tuple(map(str, range(int(span[1]), int(span[2]) + 1)))
    if not 2 <= len(set(labels.meanings(names).values())) == len(names) <= MAX_LABELS:
        raise ArgumentTypeError(
            f"{text!r} is not 2 to {MAX_LABELS} different labels, such as 1-5 or bad,fair,good"
        )
    return names


def read(command: PanchCommand, path: Path, options: Mapping[str, Any]) -> Votes:
    level = options.get("level", "nominal")
    if options["criteria"] and (options["label"] or options["criterion"]):
        raise Refusal("give either --criteria, or --label and --criterion")
    layout = Layout(**{name: options[name] for name in (*NAMED_COLUMNS, "criteria")})
    reader = partial(_records, layout=layout, scale=options["scale"], level=level)
    records = reading.read(command, reader, path, options)
    cast: defaultdict[str, dict[tuple[str, str], VoteRecord]] = defaultdict(dict)
    for record in records:
        for name in record.labels:  # a repeated text was judged once
            cast[name].setdefault((record.same_as or record.item, record.annotator), record)
    typed = {label for record in records for label in record.labels.values()}
    is_rated = any(labels.number(label) not in (None, 0, 1) for label in typed)
    questions = {}
    for name, votes in cast.items():
        where = f"{path}: {name}" if len(cast) > 1 else path
        try:
            questions[name] = _question(name, [*votes.values()], options["scale"], level, is_rated)
        except BallotsError as error:
            raise Refusal(f"{where}: {error}") from error
        if not options["scale"] and (odd := _odd_labels(questions[name])):
            command.tell(f"{where}: {odd} counts as a label; a missing vote is an empty cell")
    judged_as = {record.item: record.same_as or record.item for record in records}
    return Votes(questions, judged_as, any(record.source for record in records))


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())


def _records(
    file: InputFile, layout: Layout, scale: Sequence[str] | None, level: str
) -> tuple[list[VoteRecord], list[Problem]]:
    @cache
    def check(label: str) -> None:
        if scale:
            if _on_scale(label, tuple(scale)) is None:
                raise RowError(f"the label {label!r:.200} is not on the --scale")
        elif level != "nominal" and labels.number(label) is labels.yes_or_no(label) is None:
            raise RowError(f"the label {label!r:.200} {NOT_A_NUMBER}")

    records, problems = read_votes(file, layout, check_label=check)
    words = [problem for problem in problems if problem.cause.endswith(NOT_A_NUMBER)]
    if len(words) > len(records) / 3:  # a scale of words, and not a few slips
        raise FileError(str(words[0]))
    return records, problems


def _on_scale(label: str, scale: tuple[str, ...]) -> Label | None:
    known = labels.meanings(scale).values()
    is_yes_or_no = any(isinstance(value, bool) for value in known)
    meaning: Label | None = labels.yes_or_no(label) if is_yes_or_no else None
    if meaning is None:
        meaning = labels.plain(label)
    return meaning if meaning in known else None


def _question(
    name: str,
    records: Sequence[VoteRecord],
    scale: tuple[str, ...] | None,
    level: str,
    is_rated: bool,
) -> Question:
    typed = [record.labels[name] for record in records]
    meanings: Mapping[str, Any] = labels.meanings(typed)
    if is_rated and None not in map(labels.number, meanings):  # beside 2 or 5, 1 is no "yes"
        meanings = {label: labels.number(label) for label in meanings}
    categories = labels.in_order(meanings.values())
    spellings: dict[Label, str] = {}
    if scale:
        meanings = {label: _on_scale(label, scale) for label in meanings}
        spellings = {meaning: label for label, meaning in labels.meanings(scale).items()}
        categories = list(spellings)
    elif all(isinstance(label, bool) for label in categories):
        categories, spellings = [False, True], {False: "no", True: "yes"}
    spellings |= {meanings[label]: label for label, _ in reversed(Counter(typed).most_common())}
    items = [record.same_as or record.item for record in records]
    ballots = Ballots.of(
        items=items,
        annotators=[record.annotator for record in records],
        labels=[meanings[label] for label in typed],
        sources=[record.source or item for record, item in zip(records, items, strict=True)],
        scale=categories,
        level=level,
    )
    return Question(ballots, spellings)


def _odd_labels(question: Question) -> str:
    """A word or two among numbers or yes and no, such as NA, may have meant "no vote"."""
    scale = question.ballots.scale
    words = [question.spellings[label] for label in scale if isinstance(label, str)]
    return " or ".join(map(repr, words)) if len(words) <= 2 <= len(scale) - len(words) else ""
