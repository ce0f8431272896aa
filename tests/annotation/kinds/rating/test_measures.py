"""The tables for a lead's own questions. All ratings are simulated."""

import pandas as pd
import pytest

from annotation.kinds.rating.measures import Measure
from annotation.questions.types import Choice, Scale, Spans, YesNo
from corpora.materials import Material
from generation.models import Metric
from tests.support.comparisons import compared
from tests.support.questions import EVERY_TYPE, answer, span


def mixed(source, rater, system):
    """Of eight sources, `b` invents in six, and is rude in two and promotional in four."""
    if system == "a":
        return answer()
    tone = "rude" if source < 2 else "promotional" if source < 6 else "neutral"
    errors = [span(0, 3), span(4, 6)] if source < 6 else []
    return answer(faithful=source >= 6, brevity=6 + rater % 2, tone=tone, errors=errors)


def test_a_scale_gives_means_and_every_other_type_but_a_comment_gives_shares():
    table = compared(EVERY_TYPE, "ab", mixed, sources=8, raters=2).rating_table
    assert {label: cell["value"] for label, cell in table.plain()["b"].items()} == {
        **{"Faithful": 0.25, "Brevity": 6.5, "Covers (who)": 1, "Covers (when)": 0},
        **{"Tone (neutral)": 0.25, "Tone (promotional)": 0.5, "Tone (rude)": 0.25},
        **{"Errors (invented)": 0.75, "Errors (distorted)": 0},
    }
    # That nobody saw an error in eight summaries does not rule errors out.
    assert table.plain()["a"]["Errors (invented)"]["high"] > 0.3


def test_the_best_is_at_the_better_end_and_there_is_none_without_one_or_in_a_tie():
    found = compared(EVERY_TYPE, "ab", mixed, sources=8, raters=2)
    found.marks_best = True
    table = found.rating_table
    best = {
        (name, label)
        for name, *cells in table.rows
        for label, cell in zip(table.columns[1:], cells, strict=True)
        if cell.is_best
    }
    assert best == {("a", "Faithful"), ("b", "Brevity"), ("a", "Errors (invented)")}


def test_where_lower_is_better_the_lower_system_is_first_and_favoured():
    found = compared(EVERY_TYPE, "ba", mixed, sources=8, raters=2, material=Material.ARTICLE)
    table = found.test_table(found.measure("errors:invented"))
    row = table.plain()["a − b"]
    assert (row["Mean difference"]["value"], row["Favours"], row["Articles"]) == (-0.75, "a", 8)
    assert "| −75.0 pp [−100.0, " in table.markdown()
    neither = found.test_table(found.measure("tone:rude"))
    assert neither.plain()["b − a"]["Ranks higher"] == "b"
    assert "avour" not in neither.markdown()


def test_agreement_is_at_each_criterions_own_level():
    def given(source, rater, system):
        place = [(0, 0), (1, 2), (2, 2), (0, 1)][source][rater]
        return {"scale": place + 1, "choice": "xyz"[place]}

    questions = [Scale("scale", "S", "", highest=3), Choice("choice", "C", "", options=(*"xyz",))]
    rows = compared(questions, "a", given, sources=4, raters=2).agreement_table.plain()
    # By the coincidence matrices, whose totals are 3, 2 and 3.
    assert rows["Krippendorff’s α, nominal"]["C"]["value"] == pytest.approx(1 - 7 * 2 / 21, 1e-5)
    assert rows["Krippendorff’s α, ordinal"]["S"]["value"] == pytest.approx(1 - 7 / 24, 1e-5)
    assert (rows["Gwet’s AC2"]["C"], rows["Gwet’s AC1"]["S"]) == (None, None)


@pytest.mark.parametrize(
    ("other", "has_sum"),
    [
        (Scale("b", "B", ""), True),
        (Scale("b", "B", "", highest=7), False),
        (Scale("b", "B", "", better="lower"), False),
        (YesNo("b", "B", ""), False),
        (Scale("sum", "Total", ""), False),
        (EVERY_TYPE[-1], False),
    ],
)
def test_there_is_a_sum_only_of_several_criteria_on_one_scale_and_direction(other, has_sum):
    given = {"a": 1, other.field: 1}
    found = compared([Scale("a", "A", ""), other], "x", lambda *_: given)
    assert ("Sum" in found.rating_table.columns) == has_sum
    assert found.measure().label == ("Sum" if has_sum else "A")


def test_the_sum_of_error_labels_counts_those_that_were_marked():
    questions = [Spans("errors", "Errors", "", labels=("invented", "distorted"))]
    marked = {"a": [span(0, 1), span(0, 1, "distorted")], "b": [span(0, 1), span(2, 3)]}
    found = compared(questions, "ab", lambda source, rater, system: {"errors": marked[system]})
    assert [row["Sum"]["value"] for row in found.rating_table.plain().values()] == [2, 1]
    assert list(found.test_table(found.measure()).plain()) == ["b − a"]


def test_a_metric_that_is_named_like_a_question_is_numbered():
    judge = Measure("faithful", "faithful", pd.DataFrame({0: [0.5]}, ["0"]), Metric(name="x"))
    found = compared(EVERY_TYPE, "a", mixed, metrics=[judge])
    assert (found.measure("faithful").metric, found.metrics[0].label) == (None, "faithful (2)")


def test_comments_alone_give_no_table():
    found = compared(EVERY_TYPE[-1:], "ab", lambda *_: {"why": "Fine."})
    assert (found.rating_table, found.agreement_table, found.measure()) == (None, None, None)
