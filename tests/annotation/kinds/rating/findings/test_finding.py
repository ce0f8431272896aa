"""The sentences that a comparison opens with. All ratings are simulated."""

import random

from annotation.kinds.rating.findings.finding import Finding
from annotation.questions.types import Scale
from corpora.materials import Material
from tests.support.comparisons import compared, metric
from tests.support.questions import EVERY_TYPE, answer, span

QUALITY = [Scale("quality", "Quality", "")]


def finding(names, rating, *, awaited=0, test="", **more):
    """`rating` is one for each system by its name, or a function of source, rater and name."""

    def answers(source, rater, name):
        return {"quality": rating(source, rater, name) if callable(rating) else rating[name]}

    found = compared(QUALITY, names, answers, **{"sources": 12, **more})
    return Finding(found, found.measure(test), awaited)


def test_a_lead_that_all_raters_share_holds_beyond_them():
    said = finding("cab", {"a": 5, "b": 3, "c": 3})
    assert said.text == (
        "On “Quality”, a is better than b and c. That is likely to hold beyond these 3 raters. "
        "b and c cannot be told apart."
    )
    assert [(name, figure.value) for name, figure in said.standing.plots[0].rows] == [
        *(("a", "5.00"), ("b", "3.00"), ("c", "3.00"))
    ]


def test_one_raters_taste_among_three_is_said_to_hold_for_these_raters_only():
    said = finding("ab", lambda source, rater, name: 5 if (rater, name) == (0, "a") else 3)
    assert said.headline == (
        "On “Quality”, a and b cannot be told apart once the raters’ own tastes are allowed for. "
        "For these 3 raters only, a is better than b. It would take more raters to show that "
        "others agree."
    )


def test_a_pair_that_only_these_raters_separate_is_set_apart_from_those_that_hold():
    usual = {"a": 5, "b": 1, "c": 1}
    said = finding(
        "abc", lambda _, rater, name: usual[name] + (rater == 0 and name == "b"), raters=6
    )
    assert said.headline.endswith(
        "b and c cannot be told apart. For these raters only, they do differ."
    )


def test_one_rater_shows_nothing_about_other_people():
    assert finding("ab", {"a": 5, "b": 3}, raters=1).text == (
        "On “Quality”, for this one rater, a is better than b. One rater cannot show what holds "
        "for other people."
    )


def test_one_system_has_its_figure_and_no_rival():
    assert finding("a", {"a": 4}, sources=2).text == (
        "Only a was rated, so there is no system to compare it with. On Quality it has 4.00."
    )


def test_a_tie_names_no_leader_and_marks_no_best():
    said = finding("abc", dict.fromkeys("abc", 3))
    assert said.headline.endswith("for these 3 raters or beyond them. They have the same mean.")
    assert "diamond" not in said.standing.plots[0].meaning


def test_a_few_ratings_of_an_unfinished_study_decide_nothing():
    said = finding(
        "abc", {"a": 5, "b": 5, "c": 1}, sources=2, awaited=294, material=Material.ARTICLE
    )
    assert said.headline.startswith("On “Quality”, no two of the 3 systems can be told apart")
    assert said.headline.endswith("a and b have the highest mean, but that may be chance.")
    too_few, unfinished = said.caveats
    assert too_few == "With only 2 articles, no test could show a difference."
    assert "with 6 of 300 planned answers in" in unfinished


def test_too_few_sources_is_said_exactly_while_the_clearest_lead_would_not_show():
    five, six = (finding("ab", {"a": 5, "b": 1}, sources=count) for count in (5, 6))
    assert ("no test could" in five.text, "is better" in five.text) == (True, False)
    assert ("no test could" in six.text, "is better" in six.text) == (False, True)


def test_raters_at_chance_and_simulated_ratings_are_flagged():
    draw = random.Random(0)
    said = finding("ab", lambda *_: draw.randint(1, 5), sources=200, is_simulated=True)
    assert said.text.startswith("The ratings are simulated")
    assert "no more than chance on “Quality”" in said.text
    assert "simulated" in said.standing.plots[0].title


def test_it_is_explained_when_a_narrow_gap_holds_and_the_widest_does_not():
    said = finding("abc", lambda _, rater, name: {"a": 5, "b": 4, "c": [1, 2, 5][rater]}[name])
    assert said.headline.startswith("On “Quality”, a is better than b. That is likely to hold")
    assert "The gap from a to c is the widest, but too unsteady" in said.headline


def mixed(source, rater, name):
    wrong = {"faithful": False, "errors": [span(0, 2)], "tone": "rude", "brevity": 7}
    return answer(**wrong) if name == "b" else answer()


def test_questions_that_disagree_are_named():
    found = compared(EVERY_TYPE, "ab", mixed, sources=8)
    said = Finding(found, found.measure())
    assert said.headline.endswith(
        "The questions disagree: a is better than b on “Faithful”, but worse on “Brevity”."
    )
    assert said.by_question == [
        ("Brevity", "b is better than a."),
        ("Tone (neutral)", "a has a higher share than b."),
        ("Tone (rude)", "b has a higher share than a."),
        ("Errors (invented)", "a is better than b."),
        (
            "Tone (promotional), Covers (who), Covers (when), Errors (distorted)",
            "No two systems can be told apart.",
        ),
    ]


def test_lower_wins_where_it_is_better_and_nobody_wins_where_neither_end_is():
    found = compared(EVERY_TYPE, "ab", mixed, sources=8)
    found.marks_best = True
    lower, neither, silent = (
        Finding(found, found.measure(key))
        for key in ("errors:invented", "tone:rude", "errors:distorted")
    )
    assert lower.headline.startswith("On “Errors (invented)”, where lower is better, a is better")
    assert [figure.is_best for _, figure in lower.standing.plots[0].rows] == [True, False]
    assert neither.standing.sentences.startswith("On “Tone (rude)”, b has a higher share than a.")
    assert not any(figure.is_best for _, figure in neither.standing.plots[0].rows)
    assert "better" not in neither.standing.plots[0].measure
    assert "They have the same share." in silent.headline


def test_where_the_first_question_shows_nothing_the_one_that_does_is_named():
    found = compared(EVERY_TYPE, "ab", lambda _, __, name: answer(brevity=2 + (name == "a")))
    assert Finding(found, found.measure()).headline.endswith("Some systems do differ on “Brevity”.")


def test_metrics_alone_are_not_passed_off_as_peoples_verdict():
    rouge = metric("ROUGE", "ab", lambda source, name: source + (name == "b"), sources=8)
    assert finding("ab", {}, sources=0, metrics=[rouge]).text == (
        "By ROUGE, b tends to score higher than a. No ratings count yet, and a metric’s scores do "
        "not show what people would prefer."
    )


def test_systems_in_two_languages_are_not_compared_by_a_metric():
    rouge = metric("ROUGE", "abc", lambda source, name: source + ord(name), sources=8)
    said = finding("abc", {}, sources=0, metrics=[rouge])
    said.found.systems[2].direction = "h2h"
    assert said.headline.startswith("By ROUGE, b tends to score higher than a. 2 pairs cannot be")
    assert [len(plot.rows) for plot in said.standing.plots] == [2, 1]
