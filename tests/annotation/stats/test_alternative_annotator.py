import numpy as np
import pytest
from scipy import stats

from annotation.stats import alternative_annotator as alt
from annotation.stats.ballots import Ballots


def people_of(rows, level="nominal", sources=None):
    """A row is an item, with a digit or a full stop for each person."""
    votes = [
        (item, person, int(label))
        for item, row in enumerate(rows)
        for person, label in enumerate(row)
        if label != "."
    ]
    items, annotators, labels = zip(*votes, strict=True) if votes else ([], [], [])
    return Ballots.of(
        items=items,
        annotators=annotators,
        labels=labels,
        sources=sources and map(sources, items),
        scale=range(1, 8),
        level=level,
    )


def duels_of(rows, model, **more):
    people = people_of(rows, **more)
    answers = {item: int(label) for item, label in enumerate(model) if label != "."}
    return alt.duels(people, alt.model_labels(people, answers))


@pytest.mark.parametrize(
    ("level", "votes", "model", "winners"),
    [
        # Left out, the first person faces 1 and 2, so their 1 and the model's 2 match one each.
        ("nominal", "112", "2", ["both", "both", "both"]),
        ("nominal", "112", "1", ["both", "both", "model"]),
        ("nominal", "112", "3", ["person", "person", "both"]),
        # Squared differences: 1 + 16 against 1 + 4, 1 + 9 against 4 + 4, 16 + 9 against 4 + 1.
        ("ordinal", "125", "3", ["model", "model", "model"]),
        ("ordinal", "224", "4", ["both", "both", "both"]),
        ("ordinal", "334", "7", ["person", "person", "person"]),
        # 2 and 6 lie equally far from 4, which sixths in floating point must not hide.
        ("ordinal", "24.", "6", ["both", "person"]),
    ],
)
def test_each_side_scores_where_it_is_at_least_as_close(level, votes, model, winners):
    names = {(True, True): "both", (True, False): "person", (False, True): "model"}
    found = duels_of([votes], model, level=level)
    assert [names[pair] for pair in zip(found["person"], found["model"], strict=True)] == winners


def test_an_item_needs_the_model_and_two_people():
    assert list(duels_of(["11.", "1..", "111"], "11.")["annotator"]) == [0, 1]


def test_the_figures_follow_the_papers_steps():
    # The model loses to all three on 3 items, and beats the third person on 10.
    rows, model = ["111"] * 3 + ["112"] * 10 + ["111"] * 27, "2" * 3 + "1" * 37
    leads = [[1] * 3 + [0] * 37] * 2 + [[1] * 3 + [-1] * 10 + [0] * 27]
    raw = [stats.ttest_1samp(own, 0.1, alternative="less").pvalue for own in leads]
    found = alt.outcome(duels_of(rows, model), 0.1)
    harmonic = 1 + 1 / 2 + 1 / 3
    expected = [raw[0] * harmonic, raw[1] * harmonic, raw[2] * harmonic * 3]
    assert [one.p for one in found.rivals] == pytest.approx(expected)
    assert (found.winning_rate, found.advantage) == pytest.approx((1 / 3, 37 / 40))
    assert (found.passes, found.is_within_reach) == (False, True)
    assert alt.outcome(duels_of(rows, model), 0.2).winning_rate == 1


def test_half_of_the_people_are_enough():
    # Where the two differ, the model has the first one's label, and so beats only the second.
    found = alt.outcome(duels_of(["12"] * 20 + ["11"] * 10, "1" * 20 + "1" * 7 + "222"), 0.1)
    assert (found.winning_rate, found.passes) == (0.5, True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("model", "epsilon", "passes"), [("1", 0.1, True), ("1", 0, False), ("2", 0.2, False)]
)
def test_leads_that_never_vary_are_decided_by_their_size(model, epsilon, passes):
    assert alt.outcome(duels_of(["111"] * 30, model * 30), epsilon).passes is passes


def test_a_person_with_29_items_is_not_tested():
    found = alt.outcome(duels_of(["111"] * 29 + ["11."], "1" * 30), 0.2)
    assert ([one.annotator for one in found.rivals], found.untested) == ([0, 1], [29])
    found = alt.outcome(duels_of(["111"] * 29, "1" * 29), 0.2)
    assert (found.winning_rate, found.advantage, found.passes) == (None, None, None)


def test_a_pass_may_not_survive_items_that_share_a_source():
    # The model is wrong on all ten items of one source in ten.
    fought = duels_of(["111"] * 100, "2" * 10 + "1" * 90, sources=lambda item: item // 10)
    found = alt.outcome(fought, 0.2)
    by_source = stats.ttest_1samp([1] + [0] * 9, 0.2, alternative="less").pvalue
    assert found.rivals[0].p_over_sources == pytest.approx(by_source * 11 / 6)
    assert (found.passes, found.passes_over_sources) == (True, False)


@pytest.mark.parametrize(
    ("rows", "needed"),
    [
        ([], 90),
        (["1.."] * 100, 60),  # the two others answer 30 of those each
        (["11."] * 100, 30),
        (["111"] * 28, 6),
        (["1..", ".1.", "..1"] * 30, 45),  # each seconds 15 of the next one's
        (["111"] * 30, 0),
    ],
)
def test_the_answers_that_three_people_still_need(rows, needed):
    assert alt.answers_needed(people_of(rows)) == needed


def test_random_votes_give_what_a_literal_reading_gives():
    random = np.random.default_rng(0)
    rows = ["".join(random.choice(list("1234567.."), 4)) for _ in range(120)]
    model = "".join(random.choice(list("2345."), 120))
    found = {
        one.annotator: one
        for one in alt.outcome(duels_of(rows, model, level="ordinal"), 0.2).rivals
    }
    for person in range(4):
        wins = []
        for row, label in zip(rows, model, strict=True):
            rest = np.array([int(v) for at, v in enumerate(row) if at != person and v != "."])
            if "." not in (label, row[person]) and len(rest):
                own, rival = (np.mean((rest - int(v)) ** 2) ** 0.5 for v in (row[person], label))
                wins.append((own <= rival, rival <= own))
        shares = found[person].own_share, found[person].model_share
        assert shares == pytest.approx(np.mean(wins, axis=0))
