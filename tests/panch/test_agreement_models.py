import json

import pytest

PEOPLE = {"asha": "1" * 20 + "5" * 20, "ravi": "1" * 20 + "5" * 20, "mina": "1" * 20 + "4" * 20}
MODELS = {"twin": PEOPLE["asha"], "odd": "9" * 40}


@pytest.fixture
def saved(tmp_path):
    def write(raters, *, items=40, criteria=("score",)):
        rows = [
            f"{item},{criterion},{name},{label}"
            for criterion in criteria
            for name, labels in raters.items()
            for item, label in enumerate(labels[:items])
        ]
        (tmp_path / "votes.csv").write_text("\n".join(["item,criterion,annotator,label", *rows]))
        return tmp_path / "votes.csv"

    return write


def models_of(panch, file, *more):
    found = json.loads(panch("agreement", file, "--models", "twin,odd", "--json", *more).out)
    fields = ("winning_rate", "advantage", "passes")
    return {name: tuple(map(own.get, fields)) for name, own in found["models"].items()}


def test_each_model_is_tested_against_the_people_alone(panch, saved):
    assert models_of(panch, saved(PEOPLE | MODELS)) == {"twin": (1, 1, True), "odd": (0, 0, False)}


def test_the_usual_figures_are_as_if_the_file_had_no_models(panch, saved):
    alone = json.loads(panch("agreement", saved(PEOPLE), "--json").out)
    found = panch("agreement", saved(PEOPLE | MODELS), "--models", "twin,odd", "--json")
    assert json.loads(found.out) == alone | {
        "epsilon": 0.2,
        "models": json.loads(found.out)["models"],
    }


def test_criteria_are_pooled_and_too_few_items_give_null(panch, saved):
    file = saved(PEOPLE | MODELS, items=15, criteria=("fluency", "relevance"))
    found = json.loads(panch("agreement", file, "--models", "twin,odd", "--json").out)["models"]
    assert (found["twin"]["passes"], found["twin"]["criteria"]["fluency"]["passes"]) == (True, None)
    file = saved(PEOPLE | MODELS, items=29)
    assert models_of(panch, file)["twin"] == (None, None, None)
    done = panch("agreement", file, "--models", "twin,odd")
    assert done.code == 0
    assert "too few items" in done.out
    assert "the most that anyone has is 29" in done.err


def test_numbers_of_an_unclear_level_are_ratings_unless_told(panch, saved):
    # Ratings: 3 is nearer the others than 1 or 5, and ties with 3. Categories: it never loses.
    raters = {"a": "1" * 30, "b": "3" * 30, "c": "5" * 30, "twin": "3" * 30, "odd": "9" * 30}
    file = saved(raters, criteria=("q",))
    assert models_of(panch, file)["odd"] == (0, 0, False)
    assert "give --level nominal" in panch("agreement", file, "--models", "odd").err
    assert models_of(panch, file, "--level", "nominal")["odd"] == (1, 1, True)


def test_a_criterion_that_only_a_model_answered_is_untested(panch, saved):
    file = saved(PEOPLE | MODELS)
    file.write_text(file.read_text() + "\n0,rating,twin,3")
    assert models_of(panch, file)["twin"] == (1, 1, True)


def test_plain_output_and_tables_have_the_result(panch, saved):
    file = saved(PEOPLE | MODELS)
    lines = panch("agreement", file, "--models", "twin,odd", "--epsilon", "0.1").out.splitlines()
    assert ["twin", "score", "3", "1.00", "1.00", "passes"] in [line.split() for line in lines]
    assert lines[-1].startswith("Epsilon is 0.1.")
    table = panch("agreement", file, "--models", "twin,odd", "--table", "markdown").out
    assert "| odd | score | 3 | 0.00 | 0.00 | does not pass |" in table


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--models", "twim"], "no annotator is called 'twim'; did you mean 'twin'?"),
        (["--models", "gpt"], "there are asha, mina, odd, ravi and twin"),
        (["--models", "asha,ravi,mina,twin,odd"], "leaves no people"),
        (["--models", ","], "name the annotators that are models"),
        (["--epsilon", "0.1"], "name the annotators that are models"),
        (["--models", "twin", "--epsilon", "nan"], "is not a number from 0 to below 1"),
    ],
)
def test_bad_options_are_refused(panch, saved, options, message):
    done = panch("agreement", saved(PEOPLE | MODELS), *options)
    assert done.code
    assert message in done.err


def test_a_pass_that_one_fixed_answer_would_get_is_pointed_out(panch, saved):
    skewed = dict.fromkeys(("asha", "ravi", "mina", "twin"), "5" * 39 + "1")
    said = "score: A model that always answered 5 would pass too."
    assert said in panch("agreement", saved(skewed), "--models", "twin").err
    assert "always" not in panch("agreement", saved(PEOPLE | MODELS), "--models", "twin,odd").err
