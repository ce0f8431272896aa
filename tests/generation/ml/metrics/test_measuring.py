import pytest

from generation.ml.metrics.catalog import COLUMNS, DEFAULT, LABELS, Settings
from generation.ml.metrics.measuring import measure
from generation.ml.options import ModelError

SETTINGS = Settings(wordnet="none")


def test_every_column_has_a_label():
    assert list(LABELS) == [column for own in COLUMNS.values() for column in own]


@pytest.mark.parametrize("metric", DEFAULT)
def test_an_empty_summary_scores_0_and_a_perfect_one_at_most_100(metric):
    columns = measure(metric, ["", " \n", "a b c d"], [["a b c d"]] * 3, SETTINGS)
    assert tuple(columns) == COLUMNS[metric]
    for measured in columns.values():
        assert measured.values[:2] == [0, 0]
        assert 99 < measured.values[2] <= 100


@pytest.mark.parametrize("metric", DEFAULT)
def test_a_letter_scores_the_same_as_one_character_or_as_two(metric):
    one, two = "caf\u00e9 \u095bरा door hai", "cafe\u0301 \u091c\u093cरा door hai"
    for measured in measure(metric, [one, one, two], [[one], [two], [one]], SETTINGS).values():
        assert len(set(measured.values)) == 1


@pytest.mark.parametrize("metric", DEFAULT)
def test_a_signature_depends_on_the_number_of_references_and_not_on_the_texts(metric):
    def signature(summaries, references):
        return measure(metric, summaries, references, SETTINGS)[COLUMNS[metric][0]].signature

    one = signature(["a"], [["b"]])
    assert one == signature(["घर", ""], [["घर", " "], ["c"]])
    assert signature(["a"], [["b", "c"]]) == one.replace("nrefs:1", "nrefs:2")
    assert signature(["a", "a"], [["b", "c"], ["b"]]) == one.replace("nrefs:1", "nrefs:var")


@pytest.mark.parametrize(
    ("metric", "reference", "cause"),
    [("blue", "a", "no metric 'blue'"), ("bleurt", "a", "--bleurt-model"), ("bleu", " ", "no ref")],
)
def test_what_cannot_be_measured_is_refused(metric, reference, cause):
    with pytest.raises(ModelError, match=cause):
        measure(metric, ["a"], [[reference]], SETTINGS)
