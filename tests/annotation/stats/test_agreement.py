import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.stats.agreement import agreement
from annotation.stats.ballots import Ballots, BallotsError
from benchmarks.simulated_votes import Study, ballots_of

# Each item's votes by category, then observed agreement, kappa, alpha and AC1. The first three
# tables are the published examples of Krippendorff (2011), of Fleiss' kappa, and of Gwet.
CASES = {
    "krippendorff_2011": (
        "3,0,0,0,0 0,3,1,0,0 0,0,4,0,0 0,0,4,0,0 0,4,0,0,0 1,1,1,1,0 0,0,0,4,0 3,1,0,0,0 "
        "0,4,0,0,0 0,0,0,0,3 2,0,0,0,0 0,0,1,0,0 ",
        (9 / 11, 7343 / 9647, 113 / 152, 31825 / 41041),
    ),
    "fleiss_14_raters": (
        "0,0,0,0,14 0,2,6,4,2 0,0,3,5,6 0,3,9,2,0 2,2,8,1,1 7,7,0,0,0 3,2,6,3,0 2,5,3,2,2 "
        "6,5,2,1,0 0,2,2,3,7 ",
        (172 / 455, 4211 / 20059, 21621 / 100295, 18469 / 81861),
    ),
    "gwet_6_raters": (
        "0,0,0,6,0 0,3,0,0,3 0,1,4,0,1 0,0,0,0,6 0,3,0,3,0 2,0,4,0,0 0,0,4,0,2 2,0,3,1,0 "
        "2,0,0,4,0 0,0,0,0,6 1,0,0,5,0 1,1,0,4,0 0,3,3,0,0 1,0,0,5,0 0,2,0,3,1 ",
        (124 / 225, 214 / 517, 6521 / 15510, 971 / 2183),
    ),
    "skewed_97_percent_yes": (
        "0,5 0,5 0,5 0,5 0,5 0,5 0,5 0,5 0,5 0,5 0,5 0,5 0,5 0,5 0,5 0,5 0,5 1,4 1,4 1,4 ",
        (47 / 50, -3 / 97, -2 / 97, 4409 / 4709),
    ),
    "all_same": (
        "0,3 0,3 0,3 0,3 ",
        (1, None, None, 1),
    ),
    "no_overlap": (
        "0,1 1,0 ",
        (None, None, None, None),
    ),
    "unused_categories_count": (
        "0,0,0,1,2 0,0,0,0,3 0,0,0,2,1 0,0,0,3,0 ",
        (2 / 3, 1 / 3, 7 / 18, 13 / 21),
    ),
    "docstring": ("2,0 1,1", (1 / 2, -1 / 3, 0, 1 / 5)),
    "nothing": ("", (None, None, None, None)),
}


def from_counts(counts, level="nominal"):
    units = [[k + 1 for k, count in enumerate(item) for _ in range(count)] for item in counts]
    return Ballots.of(
        items=[item for item, unit in enumerate(units) for _ in unit],
        annotators=[seat for unit in units for seat in range(len(unit))],
        labels=[label for unit in units for label in unit],
        scale=range(1, len(counts[0]) + 1) if counts else None,
        level=level,
    )


def values(counts):
    found = agreement(from_counts(counts))
    return tuple(e.value for e in (found.observed, found.fleiss_kappa, found.alpha, found.ac1))


@pytest.mark.parametrize(("table", "expected"), CASES.values(), ids=CASES)
def test_known_values(table, expected):
    counts = [[int(count) for count in item.split(",")] for item in table.split()]
    assert values(counts) == pytest.approx(expected, abs=1e-12)


def test_krippendorffs_example_at_the_ordered_levels():
    table, _ = CASES["krippendorff_2011"]
    counts = [[int(count) for count in item.split(",")] for item in table.split()]
    ordinal, interval = (agreement(from_counts(counts, level)) for level in ("ordinal", "interval"))
    assert ordinal.alpha.value == pytest.approx(108577 / 133160)
    assert interval.alpha.value == pytest.approx(951 / 1120)
    assert ordinal.ac2.value == interval.ac2.value == pytest.approx(17685 / 19349)
    assert (ordinal.items, ordinal.paired_items, ordinal.votes) == (12, 11, 41)


@pytest.mark.parametrize(
    ("study", "codes"),
    [
        (Study(100, yes=0.5, slip=0.05), []),
        (Study(100, yes=0.965, slip=0.05), ["skewed"]),
        (Study(100, yes=0.999999, slip=0.035), ["chance"]),  # all say yes without reading
        (Study(100, yes=0.999999, slip=0), ["uniform"]),
        (Study(4, yes=0.999999, slip=0.2), ["skewed", "few_sources"]),  # too few to call it chance
    ],
)
def test_figures_that_mislead_get_a_remark(study, codes):
    answers = study.answers(np.random.default_rng(0))
    assert [remark.code for remark in agreement(ballots_of(answers)).remarks] == codes


def test_a_slider_of_101_values_works_and_free_text_is_refused():
    votes = {"items": np.arange(3030) // 3, "annotators": np.arange(3030) % 3}
    found = agreement(Ballots.of(**votes, labels=votes["items"] % 101, level="interval"))
    assert found.alpha.low < found.alpha.value == 1
    with pytest.raises(
        BallotsError, match="3,030 different labels that are not numbers, and the limit is 200"
    ):
        Ballots.of(**votes, labels=map(str, range(3030)))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"annotators": "aa"}, "voted twice"),
        ({"labels": [1, None]}, "missing"),
        ({"scale": [1, 3]}, "'2' is not on the scale"),
        ({"labels": "xy", "level": "interval"}, "needs numbers"),
    ],
)
def test_votes_that_make_no_sense_are_refused(changes, cause):
    with pytest.raises(BallotsError, match=cause):
        Ballots.of(**{"items": [(1, 2)] * 2, "annotators": "ab", "labels": [1, 2]} | changes)


@settings(deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=12))
def test_swapping_yes_and_no_or_adding_an_unvoted_item_changes_nothing(counts):
    swapped = [(no, yes) for yes, no in counts]
    assert values([(0, 0), *swapped]) == pytest.approx(values(counts))
    assert all(value is None or value <= 1 for value in values(counts))
