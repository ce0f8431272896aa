"""The annotator routes, in a campaign with one question of every type."""

import json

import pytest
from jsonschema import Draft202012Validator

from annotation.accounts import members
from annotation.api import schema
from annotation.models import Answer, Edit
from annotation.questions.types import Comment
from annotation.setup import campaigns
from tests.annotation.api.calling import Api
from tests.support import rating
from tests.support.questions import EVERY_TYPE, answer, span

pytestmark = pytest.mark.usefixtures("sqlite")

FIELDS = [question.field for question in EVERY_TYPE]
WRONG = [
    ("brevity", 8, "a whole number from 1 to 7"),
    ("tone", "kind", "one of 'neutral', 'promotional', 'rude'"),
    ("covers", ["who", "why"], 'It has "why"'),
    ("covers", "who", "a list of any of"),
    ("errors", [span(0, 1), span(0, 1, "vague")], '"label": "vague"'),
    ("errors", [span(2, 2)], "a later end"),
    ("errors", [span(0, 5)], "ends at 5, and its summary has 4 characters"),
    ("why", "a\0", "NUL"),
    ("why", "a\ud83d", "lone surrogate"),
    ("why", "a" * 10_001, "up to 10,000 characters"),
    ("why", 5, "a text"),
]


class Task:
    def __init__(self, questions=EVERY_TYPE, **options):
        corpus = rating.corpus_of()
        rating.add_systems(corpus, {"one": "Hi 😀"})
        campaign = campaigns.create(
            "pilot", kind="rating", corpus=corpus, questions=questions, **options
        )
        self.api = Api(members.add(campaign, "asha").person)
        self.shown = self.api.post("next/")["assignment"]
        self.path = f"/assignments/{self.shown['id']}/"

    def body(self, values):
        return {"answers": [{"candidate": self.shown["candidates"][0]["id"], **values}]}

    def post(self, route, body):
        reply = self.api.send("POST", f"{self.path}{route}/", json.dumps(body))
        return reply.status_code, reply.json()

    def save(self, field, value, sequence=1):
        edits = [{"position": FIELDS.index(field), "value": value}]
        return self.post("draft", {"writer": "tab", "sequence": sequence, "edits": edits})


def test_a_wrong_value_is_refused_in_a_submit_and_a_draft_with_its_question_and_cause():
    task = Task()
    for field, value, cause in WRONG:
        submit = task.post("submit", task.body(answer(**{field: value})))
        for status, reply in (submit, task.save(field, value)):
            assert (status, field in reply["detail"], cause in reply["detail"]) == (400, True, True)
    assert Answer.objects.count() == Edit.objects.count() == 0


def test_answers_of_every_type_are_as_the_schema_says_and_are_given_back():
    task = Task()
    body = task.body(answer(errors=[span(3, 4)], why="Fine."))
    described = schema.generated()["components"]["schemas"]["SubmissionRequest"]
    Draft202012Validator(described["properties"]["answers"]).validate(body["answers"])
    assert task.post("submit", body)[0] == 200
    assert task.api.get(task.path)["answers"] == body["answers"]


def test_only_an_optional_comment_may_be_left_out():
    task = Task([Comment("why", "Why", "Why?"), Comment("more", "More", "More?", required=False)])
    for values in ({}, {"why": " \n"}, {"why": None}):
        status, reply = task.post("submit", task.body(values))
        assert (status, "why" in reply["detail"]) == (400, True)
    task.post("submit", task.body({"why": " So. "}))
    assert Answer.objects.get().values == {"why": "So.", "more": ""}


def test_a_draft_that_differs_only_in_order_or_spacing_is_no_change():
    task = Task()
    given = answer(covers=["who", "when"], errors=[span(0, 2), span(3, 4)])
    task.save("why", " ")
    task.post("submit", task.body(given))
    for sequence, field in enumerate(["covers", "errors"], 2):
        assert not task.save(field, given[field][::-1], sequence)[1]["draft"]["has_changes"]


def test_a_hidden_source_is_in_no_reply_and_no_answer_is_taken_before_the_reveal():
    task = Task(hides_source=True)
    replies = [task.shown, task.api.get(task.path), task.save("faithful", True)]
    assert "Are you coming" not in json.dumps(replies)
    assert task.post("submit", task.body(answer()))[0] == 409
    assert task.api.post(f"{task.path}reveal/")["turns"][1]["text"] == "Yes, see you soon"
    assert task.api.get(task.path)["assignment"]["revealed"]
    assert task.post("submit", task.body(answer()))[0] == 200
