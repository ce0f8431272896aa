"""Reading and replacing a campaign's questions."""

import pytest
import yaml

from annotation.models import Campaign
from tests.annotation.api.calling import Api, as_lead
from tests.support import rating
from tests.support.people import admin
from tests.support.questions import FILE

pytestmark = pytest.mark.usefixtures("sqlite")

ASKED = [
    *yaml.safe_load(FILE)["questions"],
    {"key": "covers", "type": "choice", "text": "What?", "options": ["a", "b"], "multiple": True},
]


@pytest.fixture
def api():
    return as_lead(rating.campaign_of())


def test_replaced_questions_are_read_back_with_their_defaults(api):
    api("PUT", "questions/", {"questions": ASKED, "hide_source": True, "based_on": 1})
    read = api.get("questions/")
    assert (read["version"], read["hide_source"], read["fixed_by"]) == (2, True, "")
    assert read["questions"][1] == {
        **{"key": "brevity", "type": "scale", "label": "Brevity", "text": "How concise is it?"},
        **{"from": 1, "to": 7, "labels": {"1": "Wordy", "7": "Tight"}},
        **{"tolerance": 1, "better": "higher"},
    }
    firsts = [one["questions"][0]["key"] for one in api.rows("guidelines/versions/")]
    assert firsts == ["faithful", "coherence"]


def test_the_campaign_describes_every_type(api):
    api("PUT", "questions/", {"questions": ASKED})
    names = ("field", "type", "scale", "options", "is_required")
    assert [tuple(map(one.get, names)) for one in api.get("")["questions"]] == [
        ("faithful", "yes-no", [0, 1], [], True),
        ("brevity", "scale", [1, 2, 3, 4, 5, 6, 7], [], True),
        ("tone", "choice", [], ["neutral", "promotional"], True),
        ("errors", "spans", [], ["invented", "distorted"], True),
        ("why", "comment", [], [], False),
        ("covers", "several", [], ["a", "b"], True),
    ]


def test_a_bad_or_stale_change_is_refused(api):
    status, said = api.refusal("PUT", "questions/", {"questions": [ASKED[0] | {"txt": "Well?"}]})
    assert status == 400
    assert said.startswith("question 1 (faithful): 'txt' is not among")
    api("PUT", "questions/", {"questions": ASKED})
    assert api.refusal("PUT", "questions/", {"questions": ASKED[:1], "based_on": 1})[0] == 409


def test_a_check_stores_nothing_and_knows_what_is_fixed(api):
    assert api.post("questions/check/", questions=ASKED)["questions"][0]["label"] == "Faithful"
    rating.rate_everything(Campaign.objects.get(), "asha")
    assert api.refusal("POST", "questions/check/", {"questions": ASKED})[0] == 409
    assert api.get("questions/")["version"] == 1


def test_the_download_loads_again_and_a_bad_file_is_named(api):
    saved = api("PUT", "questions/", {"questions": ASKED})["questions"]
    text = api.download("questions.yaml")
    assert api.upload(text, "questions/file/", "ours.yaml")["questions"] == saved
    refused = api.upload(text.replace("to: 7", "to: 700"), "questions/file/", "ours.yaml")
    assert refused["detail"].startswith("ours.yaml: question 2 (brevity): a scale runs upwards")


def test_only_presets_that_the_kind_can_ask_are_listed(api):
    names = [one["name"] for one in api.rows("questions/presets/")]
    assert names == ["gupshup", "admissibility", "error-spans"]


def test_a_campaign_is_created_with_its_questions():
    api = Api(admin())
    key = api.upload("id,source,system,summary\n1,The tap leaks.,lead,A leak.\n", "/uploads/")[
        "key"
    ]
    route, body = f"/uploads/{key}/campaign/", {"kind": "rating", "hide_source": True}
    assert api.refusal("POST", route, body | {"questions": ASKED[4:5]})[0] == 400
    made = Campaign.objects.get(slug=api.post(route, **body, questions=ASKED[:2])["campaign"])
    assert [question.field for question in made.questions] == ["faithful", "brevity"]
    assert made.hides_source
