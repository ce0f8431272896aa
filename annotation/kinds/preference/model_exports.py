"""The judges' answers on pairs, in the columns of `votes`."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from annotation.exports.tables import Options, Row, Table
from annotation.judges import exports as judged
from annotation.kinds.preference import exports, pairs
from annotation.models import Campaign, ModelAnswer
from corpora.formats.preference_columns import TIE, A, B
from corpora.formats.writing import Types


def tables(columns: Types) -> dict[str, Table]:
    """`model-votes` has one vote for each pair and judge, which is what `panch rank` reads."""
    return {
        name: Table(columns, partial(_rows, columns, by_order=name == "model-orders"))
        for name in ("model-votes", "model-orders")
    }


def _rows(columns: Types, campaign: Campaign, options: Options, *, by_order: bool) -> Iterator[Row]:
    keys = [one.field for one in pairs.questions_of(campaign)]
    by_task, judges = {pair.task: pair for pair in pairs.of(campaign)}, set()

    def row(pair: pairs.Pair, cells: Row) -> Row:
        return {**dict.fromkeys(columns), **exports.about(pair), **cells, "winner": cells[keys[0]]}

    for task, answers in judged.by_task(campaign):
        for judge, both in groupby(answers if task.pk in by_task else (), lambda one: one.judge):
            judges.add(judge)
            for cells in map(_as_asked, both) if by_order else [_merged(list(both), keys)]:
                yield row(by_task[task.pk], {**cells, **judged.about(campaign, judge)})
    # As in `votes`, equal texts are ties that weigh as much as a pair that was shown.
    tie = {**dict.fromkeys(keys, TIE), "simulated": campaign.is_simulated, "imported": False}
    for pair in (one for one in by_task.values() if one.is_unshown and not by_order):
        yield from [row(pair, tie)] * len(judges)


def _as_asked(answer: ModelAnswer) -> Row:
    return {**answer.values, pairs.SHOWN_LEFT: B if answer.is_swapped else A}


def _merged(both: Sequence[ModelAnswer], keys: Sequence[str]) -> Row:
    """A summary wins only if it wins in both orders. Comments are from the order with `a` first."""
    first, last = both[0].values, both[-1].values
    return {**first, **{key: TIE for key in keys if first[key] != last[key]}}
