import json

import pytest

from annotation.accounts import members
from annotation.errors import Conflict
from annotation.models import Campaign, Guideline
from annotation.setup import guidelines, markup
from tests.support.study import answer, at_once, campaign_of, claim, team

PAGE = "/campaigns/pilot/guidelines/"


@pytest.fixture
def campaign(sqlite):
    return campaign_of(2)


@pytest.fixture
def lead(campaign, signed_in):
    return signed_in(members.add(campaign, "lead", role="lead"))


def test_annotators_see_the_version_in_force_and_answers_are_counted_under_theirs(
    campaign, lead, signed_in
):
    [member] = team(campaign, 1)
    annotator = signed_in(member)
    assert "model-written" in annotator.get("/campaigns/pilot/annotate/").text
    answer(claim(member))
    lead.post(PAGE, {"text": "Be **strict** <script>", "based_on": 1})
    page = annotator.get("/campaigns/pilot/annotate/").text
    assert "<strong>strict</strong> &lt;script&gt;" in page
    assert "model-written" not in page
    export = lead.get("/campaigns/pilot/export/guidelines.jsonl").streaming_content
    rows = [json.loads(line) for line in b"".join(export).splitlines()]
    assert [(row["version"], row["answers"]) for row in rows] == [(1, 1), (2, 0)]
    assert annotator.get(PAGE).status_code == 403


def test_only_a_change_makes_a_version(campaign, lead):
    as_a_browser_sends_it = guidelines.current(Campaign.objects.get()).text.replace("\n", "\r\n")
    lead.post(PAGE, {"text": as_a_browser_sends_it, "based_on": 1})
    preview = lead.post(PAGE, {"text": "*New*"}, headers={"HX-Request": "true"})
    assert "<em>New</em>" in preview.text
    assert Guideline.objects.count() == 1
    for _ in range(2):
        assert lead.post(PAGE, {"text": "New", "based_on": 1}).status_code == 302
    assert Guideline.objects.count() == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" ", "cannot be empty"), ("x" * (markup.MAX_LENGTH + 1), "limit is 20,000")],
    ids=["empty", "long"],
)
def test_a_refused_text_comes_back(lead, text, cause):
    page = lead.post(PAGE, {"text": text, "based_on": 1})
    assert (page.status_code, cause in page.text) == (400, True)
    assert f"{text}</textarea>" in page.text


def test_a_lead_who_saves_second_keeps_their_text_and_sees_the_others_changes(campaign, lead):
    guidelines.revise(campaign, guidelines.current(campaign).text.replace("Friday", "Monday"))
    page = lead.post(PAGE, {"text": "Mine", "based_on": 1})
    assert page.status_code == 409
    for expected in ("Mine</textarea>", "<ins>Monday,</ins>", 'name="based_on" value="2"'):
        assert expected in page.text
    assert "<del>Friday,</del>" in lead.get(f"{PAGE}2/").text


def test_of_two_saves_at_once_one_is_told_of_the_other(database):
    campaign_of()

    def save(text):
        try:
            return guidelines.revise(Campaign.objects.get(), text, based_on=1)
        except Conflict:
            return False

    assert sorted(at_once(lambda: save("A"), lambda: save("B"))) == [False, True]
    assert Campaign.objects.get().guideline_version == Guideline.objects.count() == 2
