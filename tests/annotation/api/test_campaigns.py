"""A campaign's state, settings, guidelines and people."""

import pytest
from django.test import Client

from annotation.accounts import members
from annotation.models import ProlificStudy
from tests.annotation.api.calling import as_lead
from tests.support import prolific
from tests.support.people import join, lead_of
from tests.support.study import answer_everything, campaign_of


@pytest.fixture
def campaign(database):
    return campaign_of(2, overlap=2)


@pytest.fixture
def lead(campaign):
    return as_lead(campaign)


def test_moves_follow_the_state_and_are_logged_under_the_lead(lead):
    assert lead.get("")["moves"] == ["pause", "close"]
    assert lead.post("state/", move="close")["state"] == "closed"
    assert lead.refusal("POST", "state/", {"move": "pause"})[0] == 409
    latest = lead.rows("log/")[0]
    assert (latest["by"], latest["action"]) == ("lead", "Closed the campaign")


def test_progress_and_activity_count_the_answers(campaign, lead):
    answer_everything(members.add(campaign, "annotator"))
    progress = lead.get("progress/")
    assert (progress["tasks"], progress["answers"], progress["missing_answers"]) == (2, 2, 2)
    assert [(row["member"]["name"], row["answers"]) for row in lead.rows("activity/")] == [
        ("annotator", 2)
    ]


def test_a_patch_changes_only_what_it_names(lead):
    before = lead("PATCH", "settings/", {"quota": 5, "consent_text": "Do you agree?"})
    after = lead("PATCH", "settings/", {"overlap": 3})
    assert after == before | {"overlap": 3} == lead.get("settings/")
    assert lead.get("progress/")["missing_answers"] == 6
    assert lead("PATCH", "settings/", after | {"quota": None})["quota"] is None
    assert lead.refusal("PATCH", "settings/", {"overlap": 0, "title": "New"})[0] == 400
    assert lead.get("settings/")["title"] == ""


def test_guidelines_are_not_saved_over_an_unseen_version(lead):
    seen = lead.get("guidelines/")["number"]
    saved = lead("PUT", "guidelines/", {"text": "Read twice.", "based_on": seen})
    assert lead.refusal("PUT", "guidelines/", {"text": "Skim.", "based_on": seen})[0] == 409
    assert lead.get(f"guidelines/versions/{seen + 1}/") == saved
    assert [row["author"] for row in lead.rows("guidelines/versions/")] == ["lead", None]


def test_people_join_by_an_invite_until_it_is_revoked(lead):
    link = lead.post("invites/", uses=5)["link"]
    assert join(link, "newcomer").status_code == 302
    assert [row["name"] for row in lead.rows("members/")] == ["lead", "newcomer"]
    [invite] = lead.rows("invites/")
    assert (invite["uses"], link.split("/")[-2] in str(invite)) == (1, False)
    lead("DELETE", f"invites/{invite['id']}/")
    assert Client().get(link).status_code == 410
    for role in ("admin", "reviewer"):
        assert lead.refusal("POST", "invites/", {"role": role})[0] == 400


def test_roles_keep_a_lead_and_turning_annotator_needs_confirming(campaign, lead):
    own, other = lead_of(campaign).pk, members.add(campaign, "other").pk
    assert lead.refusal("POST", f"members/{own}/remove/")[0] == 409
    assert lead.post(f"members/{other}/role/", role="lead")["role"] == "lead"
    assert lead.refusal("POST", f"members/{other}/role/", {"role": "annotator"})[0] == 409
    assert (
        lead.post(f"members/{other}/role/", role="annotator", confirmed=True)["role"] == "annotator"
    )


def test_a_removed_member_has_only_a_pseudonym_until_they_are_back(campaign, lead):
    answer_everything(member := members.add(campaign, "zanzibar"))
    assert lead.post(f"members/{member.pk}/remove/")["name"] == member.pseudonym
    for path in ("members/", f"members/{member.pk}/", "log/", "annotators/", "sets/", "activity/"):
        assert "zanzibar" not in str(lead.get(path))
    assert lead.post(f"members/{member.pk}/restore/")["name"] == "zanzibar"


def test_a_prolific_study_is_set_up_and_its_participants_listed(lead):
    assert lead.get("prolific/")["address"] is None
    assert lead.refusal("PATCH", "prolific/", {"is_on": True})[1].startswith("completed_code: ")
    address = lead("PATCH", "prolific/", {"is_on": True, "completed_code": "DONE"})["address"]
    assert lead("PATCH", "prolific/", {"quota": 1})["is_on"]
    prolific.inside(study := ProlificStudy.objects.get())
    assert study.key in address
    assert [row["participant_id"] for row in lead.rows("prolific/participants/")] == ["pid1"]
    assert "pid1,session1" in lead.download("prolific/participants.csv")
    assert study.key not in lead.post("prolific/address/")["address"]
