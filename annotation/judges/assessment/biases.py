"""Where a judge leans away from people, in sentences and in tables."""

from collections.abc import Iterator, Sequence

from annotation.judges.assessment.figures import Figures
from annotation.reports.cells import Cell, Coefficient, Difference, Share, ShareDifference
from annotation.reports.tables import ReportTable
from annotation.stats.beside_people import Beside

SIDES = ("People", "Judge", "Judge − people")


def sentences(figures: Figures) -> Iterator[str]:
    """A bias is named only if its interval shows one."""
    criterion = figures.criterion
    for option, level in figures.levels.items():
        if not level.side:
            continue
        people, judge, _ = (cell.value for cell in _cells(level, figures))
        more = "more" if level.side > 0 else "less"
        if option is not None:
            how = f"It answers “{criterion.name_of(option)}” {more} often than people"
        elif criterion.better == "neither":
            higher = f"rates {'higher' if level.side > 0 else 'lower'}"
            how = f"It {higher if criterion.is_ordered else f'says yes {more} often'} than people"
        else:
            is_lenient = (level.side > 0) == (criterion.better == "higher")
            how = f"It is {'more lenient' if is_lenient else 'harsher'} than people"
        unit = "a mean of " if criterion.is_ordered else "yes to " if option is None else ""
        yield f"{how}: {unit}{judge} against their {people}."
    if side := figures.length.side:
        if criterion.better == "neither" and not figures.is_pair:
            more = "more" if side > 0 else "less"
            yield f"Its answer rises with a summary’s length {more} than people’s does."
        else:
            is_longer = (side > 0) != (criterion.better == "lower")
            which = "better" if is_longer else "worse"
            yield f"Longer summaries do {which} with it than with people."
    if position := figures.position:
        first = position.first
        if first.low is not None and first.high is not None and not first.low <= 0.5 <= first.high:
            place = "first" if first.low > 0.5 else "second"
            yield (
                f"It favours the summary shown {place}: the first gets {Share(first).value} of its "
                "choices."
            )
        yield (
            f"Swapping the order changes its answer on {Share(position.changed).value} of the "
            f"pairs, and flips the winner on {Share(position.flipped).value}."
        )


def leniency_table(each: Sequence[Figures]) -> ReportTable | None:
    rows: list[Sequence[Cell]] = [
        [
            one.criterion.label + ("" if option is None else f" ({one.criterion.name_of(option)})"),
            *_cells(level, one),
        ]
        for one in each
        for option, level in one.levels.items()
        if level.gap.value is not None
    ]
    if each[0].is_pair:
        note = "The judge’s ties include the pairs whose answer changed with the order."
        return _table("judge-leniency", "Ties", SIDES, rows, note)
    note = (
        "The mean rating, or the share of yes or of an option, on the summaries that both answered."
    )
    return _table("judge-leniency", "Harshness and leniency", SIDES, rows, note)


def length_table(each: Sequence[Figures]) -> ReportTable | None:
    rows: list[Sequence[Cell]] = [
        [one.criterion.label, *_cells(one.length, one, is_gap=not one.is_pair)]
        for one in each
        if one.length.gap.value is not None
    ]
    note = (
        "How often the summary with more words wins, with a tie as half a win."
        if each[0].is_pair
        else "How much more the one with more words gets, of two summaries of the same source."
    )
    note += " Longer summaries may really be better, so only the difference suggests a bias."
    return _table("judge-length", "Length", SIDES, rows, note)


def position_table(each: Sequence[Figures]) -> ReportTable | None:
    rows: list[Sequence[Cell]] = [
        [one.criterion.label, *map(Share, one.position)] for one in each if one.position
    ]
    note = (
        "The first figure leaves out ties, and is 50% without a bias. An answer also changes when "
        "it is a tie in only one order."
    )
    columns = ("Chose the first", "Answer changes", "Winner flips")
    return _table("judge-position", "Position", columns, rows, note)


def _cells(found: Beside, figures: Figures, *, is_gap: bool = False) -> list[Coefficient]:
    people, judge = found.people.value, found.model.value
    if figures.criterion.is_ordered:
        return [Coefficient(people, 2), Coefficient(judge, 2), Difference(found.gap, 2)]
    own = ShareDifference if is_gap else Share
    return [own(people), own(judge), ShareDifference(found.gap)]


def _table(
    name: str, title: str, columns: Sequence[str], rows: list[Sequence[Cell]], note: str
) -> ReportTable | None:
    return ReportTable(name, title, ("Question", *columns), rows, note) if rows else None
