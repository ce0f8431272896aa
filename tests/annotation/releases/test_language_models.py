"""A release says where a model behind an endpoint was used."""

import json

import pytest

from annotation.accounts import members
from annotation.accounts.erasure import erasing
from annotation.kinds.systems import changes
from annotation.kinds.translation import setup
from annotation.releases.verifying import verify
from annotation.setup import guidelines
from tests.support import rating, study, translation
from tests.support.databases import everything_stored
from tests.support.judges import ALL_FOURS, ALL_YES, judged
from tests.support.releases import everything_in, made, sum_again, unpacked

pytestmark = pytest.mark.usefixtures("sqlite")


def released(campaign, into, name="v1"):
    folder = unpacked(made(campaign, name), into / name)
    assert verify(folder).faults == []
    assert "127.0.0.1" not in everything_in(folder)
    records = json.loads((folder / "release.json").read_text())["language_models"]
    return folder, (folder / "README.md").read_text(), records


def test_a_system_and_a_judge_are_named_and_no_table_or_figure_has_the_judge(stand_in, tmp_path):
    campaign = rating.campaign_of(2, overlap=1)
    model = stand_in.register(model="/srv/models/llama.gguf", parameters={"via": stand_in.url})
    changes.run(campaign, None, model=model, name="llama", prompt="Shorten: {text}")
    translation.work()
    rating.rate_everything(campaign, "asha", rating.USUAL | {"llama": 2})
    guidelines.revise(campaign, "Ask asha if in doubt.")
    before, _, _ = released(campaign, tmp_path)
    stand_in.answer = lambda prompt: ALL_FOURS
    judged(campaign)
    after, card, (system, judge) = released(campaign, tmp_path, "v2")
    called = "- The model llama.gguf (served as stand-in-1b)"
    said = f"{called} answered the questions as the judge lab, apart from people, in 8 requests.\n"
    assert f"{called} wrote the summaries of the system llama, in 2 requests.\n{said}" in card
    assert (system["used_as"], system["prompt"]) == ("system", "Shorten: {text}")
    assert judge["used_as"] == "judge"
    assert judge["settings"] == [{"temperature": 0, "via": "[withheld]"}]
    assert "Ask [withheld] if in doubt." in judge["prompt"]
    for path in [*before.rglob("*.parquet"), before / "statistics.json"]:
        assert path.read_bytes() == (after / path.relative_to(before)).read_bytes()

    (after / "README.md").write_text(card.replace(said, ""))
    sum_again(after)
    [fault] = verify(after).faults
    assert "as the judge lab" in fault


def test_a_drafter_is_named_also_after_it_was_turned_off(stand_in, tmp_path):
    campaign = translation.campaign_of_chats(["Host: Come tomorrow"], trial_size=0)
    stand_in.answer = lambda prompt: {"turn_1": "Kal aao", "summary": "Kal aana hai."}
    setup.change(campaign, draft_model=stand_in.register())
    translation.work()
    translation.translate(study.claim(members.add(campaign, "asha")))
    setup.change(campaign, draft_model="")
    _, card, _ = released(campaign, tmp_path)
    assert "stand-in-1b drafted translations for people to edit, in 1 request." in card


def test_a_judge_with_no_answer_is_not_named(stand_in, tmp_path):
    campaign = study.campaign_of(overlap=1)
    study.answer_everything(members.add(campaign, "asha"))
    judged(campaign, stand_in.register())
    _, card, records = released(campaign, tmp_path)
    assert ("language model" in card, records) == (False, [])


def test_an_erased_name_leaves_a_judges_prompt(stand_in):
    campaign = study.campaign_of()
    person = members.add(campaign, "zubeida").person
    guidelines.revise(campaign, "Ask zubeida if in doubt.")
    stand_in.answer = lambda prompt: ALL_YES
    judged(campaign, stand_in.register())
    erasing.erase(person, by=None)
    assert "zubeida" not in everything_stored()
