import numpy as np
import pandas as pd
import pytest
from scipy import stats

from annotation.stats import correlations
from annotation.stats.alternative_annotator import model_labels
from annotation.stats.ballots import Ballots
from annotation.stats.beside_people import closeness, means


def closeness_of(rows, model, level="nominal", copies=1, **more):
    """A row is a source, which has `copies` items with those votes."""
    votes = [
        ((source, copy), person, int(label), source)
        for source, row in enumerate(rows)
        for copy in range(copies)
        for person, label in enumerate(row)
    ]
    columns = dict(
        zip(("items", "annotators", "labels", "sources"), zip(*votes, strict=True), strict=True)
    )
    people = Ballots.of(**columns, scale=range(3), level=level)
    answers = {item: int(model[item[0]]) for item in people.item_ids if model[item[0]] != "."}
    return closeness(people, model_labels(people, answers), **more)


def values(beside):
    return [one.value for one in beside]


def test_kappa_of_two_people_and_of_the_model_with_one():
    # People differ on 1/4 of their pairs, and by chance on 2 * 3/8 * 5/8. The model differs from
    # 3/8 of their votes, and says 0 three times in four.
    # The last two items lack a second vote or its answer.
    found = closeness_of(["00", "01", "11", "11", "0", "01"], "00101.")
    assert found.items == 4
    assert values(found.same)[:2] == [3 / 4, 5 / 8]
    of_people, of_model = 1 - (1 / 4) / (30 / 64), 1 - (3 / 8) / (3 / 4 * 5 / 8 + 1 / 4 * 3 / 8)
    assert values(found.kappa) == pytest.approx([of_people, of_model, of_model - of_people])


def test_one_person_gives_cohens_kappa_with_quadratic_weights():
    # The squared differences are 0, 1, 0 and 1. Over all 16 pairings they sum to 26.
    found = closeness_of("0122", "0021", level="ordinal")
    assert values(found.kappa) == [None, pytest.approx(1 - (2 / 4) / (26 / 16)), None]


def test_mirrored_labels_give_the_same_whichever_side_is_a():
    one = closeness_of(["00", "02", "01", "00"], "0021", is_mirrored=True)
    other = closeness_of(["22", "02", "21", "00"], "2001", is_mirrored=True)
    assert values(one.kappa) == pytest.approx(values(other.kappa))


def test_a_constant_model_is_at_chance_and_constant_people_have_no_kappa():
    assert closeness_of(["00", "01", "11"] * 3, "1" * 9).kappa.model.value == 0
    assert values(closeness_of(["11"] * 9, "1" * 9).kappa) == [None] * 3


def test_repeating_a_sources_item_does_not_narrow_the_intervals():
    rows, model = ["00", "01", "11", "22", "12"] * 4, "00121" * 2 + "01122" + "10022"
    once, often = (closeness_of(rows, model, copies=copies).kappa.gap for copies in (1, 9))
    assert (often.low, often.high) == pytest.approx((once.low, once.high))
    assert once.low < once.value < once.high


def test_a_gap_has_a_side_only_if_its_interval_leaves_out_zero():
    def gap_of(model):
        terms = {"source": range(len(model)), "people": 3, "model": model, "count": 1}
        return means(pd.DataFrame(terms))

    assert values(gap_of([4, 5] * 5)) == [3, 4.5, 1.5]
    sides = [gap_of(own).side for own in ([4, 5] * 5, [2] * 10, [2, 4] * 5, [3] * 10, [5] * 4)]
    assert sides == [1, -1, 0, 0, 0]


def test_systems_means_are_correlated_over_the_sources_that_have_them():
    counts = np.array([[1, 1, 0, 1], [0, 1, 1, 1], [1, 1, 1, 0]], dtype=float)
    one, other = [1, 2, 3, 4], [1, 2.5, 4, 3]
    found = correlations.of_means(counts * one, counts * other, counts)
    assert (found.value, found.low) == (pytest.approx(stats.spearmanr(one, other)[0]), None)
