"""Every name that stands beside a question's key, in a table or in the API, is reserved."""

import pytest

from annotation import kinds
from annotation.api import gold, sets
from annotation.api.shapes import serializer_of
from annotation.kinds.rating.measures import Ratings
from annotation.questions import answer_store, reserved_keys
from annotation.questions.types import Comment
from annotation.setup import campaigns
from tests.support import rating

pytestmark = pytest.mark.usefixtures("sqlite")


def free_among(names, own, **question):
    return {name for name in set(names) - set(own) if not reserved_keys.use_of(name, **question)}


@pytest.mark.parametrize("kind", [one.name for one in kinds.every() if one.question_types])
def test_the_columns_of_the_exports(kind):
    rating.add_systems(corpus := rating.corpus_of())
    asked = (*kinds.named(kind).default_questions, Comment("why", "Why", "Why?"))
    campaign = campaigns.create("pilot", kind=kind, corpus=corpus, questions=asked)
    own = [question.field for question in asked]
    for table in kinds.of(campaign).tables(campaign).values():
        if set(own) & set(columns := getattr(table, "columns", ())):
            about = {"is_comment": "why" in columns, "is_about_pairs": kind == "preference"}
            assert free_among(columns, own, **about) == set()


def test_the_columns_of_the_tables_behind_the_results():
    rating.rate_everything(campaign := rating.campaign_of(), "asha")
    ratings = Ratings.of(campaign)
    for frame in (answer_store.table(campaign), ratings.given, ratings.summaries, ratings.by_rater):
        assert free_among(frame.columns, rating.FIELDS, is_comment=False) == set()


@pytest.mark.parametrize(("shape", "is_comment"), [(gold.GoldAnswers, False), (sets.Vote, True)])
def test_the_fields_of_the_api(shape, is_comment):
    assert free_among(serializer_of(shape)._declared_fields, (), is_comment=is_comment) == set()
