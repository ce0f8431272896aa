import pytest

from annotation.accounts import members
from tests.annotation.api.calling import Api, as_lead
from tests.support.study import claim
from tests.support.translation import campaign_of_chats, translate, work


@pytest.fixture
def campaign(database):
    campaign = campaign_of_chats(2, trial_size=1)
    translate(claim(members.add(campaign, "translator")))
    return campaign


@pytest.fixture
def reviewer(campaign):
    return Api(members.add(campaign, "reviewer", role="reviewer").person, campaign.slug)


@pytest.fixture
def path(reviewer):
    [waiting] = reviewer.rows("translations/queue/")
    return f"translations/{waiting['id']}/"


def test_a_reviewer_edits_and_accepts_once(reviewer, path):
    texts = [box["text"] for box in reviewer.get(path)["boxes"]]
    body = {"decision": "accept", "version": 1, "reviews": 0, "texts": [*texts[:-1], "Naya saar."]}
    done = reviewer.post(f"{path}review/", **body)
    assert (done["status"], done["version"]) == ("accepted", 2)
    assert [version["texts"] for version in done["history"]] == [texts, body["texts"]]
    assert reviewer.refusal("POST", f"{path}review/", body)[0] == 409
    assert reviewer.rows("translators/")[0]["trial"] == {"size": 1, "submitted": 1, "accepted": 1}


def test_sending_back_needs_a_comment_on_a_box_that_exists(reviewer, path):
    body = {"decision": "send-back", "version": 1, "reviews": 0}
    for comments in ([], [{"position": 99, "text": "Too formal."}]):
        assert reviewer.refusal("POST", f"{path}review/", body | {"comments": comments})[0] == 400
    comments = [{"position": 0, "text": "Too formal."}]
    done = reviewer.post(f"{path}review/", **body, comments=comments)
    assert done["history"][0]["reviews"][0]["comments"] == comments
    assert reviewer.get("translations/?status=returned")["count"] == 1
    assert reviewer.get("translations/?status=accepted")["count"] == 0


def test_a_corrected_tag_reaches_the_statistics(reviewer, path):
    reviewer.post(f"{path}review/", decision="accept", version=1, reviews=0)
    work()
    before = reviewer.get("statistics/numbers/")["corpus"]
    tags = reviewer.post(f"{path}tags/", version=1, position=0, start=0, language="en")
    word = tags["boxes"][0]["words"][0]
    assert (word["text"], word["language"], word["corrected_by"]) == ("haan", "en", "reviewer")
    assert reviewer.get("statistics/")["is_refreshing"]
    work()
    assert reviewer.get("statistics/numbers/")["corpus"] != before
    assert "<svg" in reviewer.download("statistics/charts/entities.svg")


def test_a_flag_is_listed_for_reviewers(campaign, reviewer):
    translator = Api(members.add(campaign, "second").person, campaign.slug)
    assignment = translator.post("next/")["assignment"]["id"]
    translator.post(f"/assignments/{assignment}/flag/", reason="Not a chat.")
    [report] = reviewer.rows("reports/")
    assert (report["member"]["name"], report["flags"][0]["reason"]) == ("second", "Not a chat.")


def test_translation_settings_change_one_at_a_time(campaign):
    lead, path = as_lead(campaign), "settings/translation/"
    model = next(iter(lead.get("/choices/")["writers"]))
    before = lead("PATCH", path, {"draft_model": model, "examples": "Yes\nHaan"})
    assert lead("PATCH", path, {"review_share": 0.5}) == before | {"review_share": 0.5}
    assert (before["draft_model"], before["trial_size"]) == (model, 1)
    assert lead.get("progress/")["machine_drafts"]["ready"] == 0
    assert lead.refusal("PATCH", path, {"draft_model": "/models/mine"})[0] == 400
