"""A lead's own questions, in the form that docs/reference/questions.md describes."""

from typing import Any

from django.http import HttpResponse
from rest_framework.serializers import FileField

from annotation import kinds
from annotation.accounts import access
from annotation.api.calls import Call, page_of
from annotation.api.routing import Routes, YamlDownload
from annotation.api.shapes import about
from annotation.exports.downloads import attachment
from annotation.models import Campaign
from annotation.questions import definition_files, presets
from annotation.questions.definitions import Definitions, written
from annotation.setup import questions

routes = Routes("Questions", access.editable_questions_led_by)


class QuestionSet:
    questions: list[Any] = about(
        "Each as in a file of questions: `key`, `type`, `text`, and the settings of its type."
    )
    hide_source: bool = about("Whether annotators read the summaries first.", default=False)


class QuestionsInForce(QuestionSet):
    version: int = about("Of the guidelines in force, as in an answer's `guideline_version`.")
    fixed_by: str = about("Why only their wording can still change. Empty while all of them can.")


class NewQuestions(QuestionSet):
    based_on: int | None = about(
        "The version edited. If the questions have changed since: 409.", default=None, min_value=0
    )


class PresetShape(QuestionSet):
    name: str
    title: str


class QuestionsFile:
    file: FileField


@routes.get("questions/", QuestionsInForce)
def read_questions(call: Call, campaign: Campaign) -> object:
    """Read the questions. `guidelines/versions/` has their earlier wordings."""
    state = {"version": campaign.guideline_version, "fixed_by": questions.fixed_by(campaign)}
    return written(questions.of(campaign)) | state


@routes.put("questions/", QuestionsInForce, body=NewQuestions)
def replace_questions(call: Call, campaign: Campaign) -> object:
    """Replace the questions. If they differ, that is a new version of the guidelines.

    Once they have answers, gold or rulings, a change to more than their wording gets 409.
    """
    based_on = call.body.pop("based_on")
    questions.replace(campaign, _sent(call, campaign), by=call.person, based_on=based_on)
    return read_questions(call, campaign)


@routes.post("questions/check/", QuestionSet, body=QuestionSet)
def check_questions(call: Call, campaign: Campaign) -> object:
    """See whether these could replace the questions, and get their defaults. Nothing is stored."""
    questions.check(campaign, new := _sent(call, campaign))
    return written(new)


@routes.post("questions/file/", QuestionSet, body=QuestionsFile, takes_files=True)
def read_questions_file(call: Call, campaign: Campaign) -> object:
    """Read a YAML or JSON file of questions into what `questions/` takes. Nothing is stored."""
    file = call.body["file"]
    data = file.read(definition_files.MAX_BYTES + 1)
    return written(questions.read_file(kinds.of(campaign), file.name, data))


@routes.get("questions.yaml", YamlDownload)
def download_questions(call: Call, campaign: Campaign) -> HttpResponse:
    """Download the questions as a file that loads again."""
    text = definition_files.as_yaml(questions.of(campaign))
    return attachment(f"{campaign.slug}-questions.yaml", text)


@routes.get("questions/presets/", page_of(PresetShape))
def list_presets(call: Call, campaign: Campaign) -> object:
    """List the presets that this campaign can ask."""
    offered = presets.for_kind(kinds.of(campaign), campaign.material)
    return call.page([vars(one) | written(one.definitions) for one in offered])


def _sent(call: Call, campaign: Campaign) -> Definitions:
    return questions.read(kinds.of(campaign), call.body)
