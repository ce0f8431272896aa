"""What word completion learns from. All text is model-written."""

import pytest

from annotation.accounts import members
from annotation.kinds.translation import completion, setup
from corpora.codemix.completion import counts
from tests.annotation.api.calling import Api
from tests.support.study import claim, team
from tests.support.translation import campaign_of_chats, machine_translate, translate

pytestmark = pytest.mark.usefixtures("sqlite")
CHAT = "Host: Come tomorrow\nGuest: Okay"


def known(assignment):
    return completion.tables(assignment)["team"]["words"]


def test_words_pairs_and_translations_are_counted():
    earlier = [("Come tomorrow", "Kal aana", True), ("Not today", "Aaj nahi", False)]
    found = counts.for_chat({"tomorrow", "rain"}, earlier)["team"]
    assert found["words"] == {"kal": 3, "aana": 3, "aaj": 1, "nahi": 1}
    assert found["after"] == {"": {"kal": 3, "aaj": 1}, "kal": {"aana": 3}, "aaj": {"nahi": 1}}
    assert found["turns"] == {"tomorrow": 3}
    earlier += [("Yes", "Haan", False)] * 8
    # Beside "tomorrow" in 3 of 3 + 1 weighted turns, and in 3 of all 12.
    assert counts.for_chat({"tomorrow"}, earlier)["team"]["translations"] == {
        "tomorrow": {"kal": 0.5, "aana": 0.5}
    }


def test_it_learns_from_own_work_and_the_teams_finished_work_in_this_campaign():
    elsewhere = members.add(campaign_of_chats([CHAT], slug="far"), "stranger")
    translate(claim(elsewhere), ["paraya", "paraya"], "paraya")
    campaign = campaign_of_chats([CHAT] * 5)
    done, waiting, me = team(campaign, 3)
    translate(claim(done), ["pakka", "pakka"], "pakka")
    setup.change(campaign, review_share=1)
    translate(claim(waiting), ["kaccha", "kaccha"], "kaccha")
    translate(claim(me), ["mera", "mera"], "mera")
    assert known(mine := claim(me)) == {"mera": 9, "pakka": 3}
    members.exclude_all([done], by=None, reason="")
    assert known(mine) == {"mera": 9}


def test_it_never_learns_from_another_translation_of_the_same_chat():
    first, second = team(campaign_of_chats([CHAT], twice_share=1), 2)
    translate(claim(first), ["Kal aana", "Theek"])
    assert known(claim(second)) == {}


def test_someone_who_writes_freely_gets_no_words_of_a_machine_draft():
    campaign = campaign_of_chats([CHAT] * 3, draft_model="hinglish")
    machine_translate()
    first, second, third = team(campaign, 3)
    translate(claim(first), ["yaar", "yaar"], "yaar")
    assert known(claim(second)) == {"yaar": 3}
    setup.change(campaign, draft_model="")
    assert known(claim(third)) == {}


def test_a_count_is_recorded_once_and_the_lead_can_turn_it_off(panch):
    [member] = team(campaign := campaign_of_chats([CHAT]), 1)
    api, assignment = Api(member.person), claim(member)
    path = f"/assignments/{assignment.pk}/completion/"
    for taken in (2, 5, 5, 3):
        api.post(path, taken=taken)
    assert completion.by_translator(campaign) == {}
    translate(assignment)
    assert completion.by_translator(campaign) == {member.pk: 5}
    panch("campaign", "set", "chats", "--no-completion")
    assert api.get(path) == {"tables": None, "taken": 5}
