"""An ids-only release holds no source, whatever copies it. The answers are simulated."""

import pytest

from annotation.accounts import members
from annotation.kinds.systems import setup
from annotation.releases.folder import Folder
from annotation.releases.verifying import verify
from annotation.setup import campaigns, guidelines
from corpora.formats.candidates import CandidateRecord
from tests.support import rating, study, translation
from tests.support.releases import everything_in, made, statistics, unpacked
from tests.support.study import claim

pytestmark = pytest.mark.usefixtures("sqlite")
SOURCE = "Zanzibar's ferries won't sail on Monday, because the harbour pilots are on strike."
REFERENCE = "Quayside stoppage halts ferries"
CHAT = "Host: Is the zanzibar ferry running today?\nGuest: No, the pilots are on strike."
OWN = "Ferries won't sail on Monday."


def both(campaign, tmp_path):
    whole = unpacked(made(campaign), tmp_path)
    bare = unpacked(made(campaign, "ids", ids_only=True), tmp_path)
    assert verify(bare).faults == []
    for word in ("zanzibar", "quayside"):
        assert word in everything_in(whole).lower()
        assert word not in everything_in(bare).lower()
    return whole, bare


def test_candidates_that_copy_are_withheld_and_no_figure_changes(tmp_path):
    copies = [
        SOURCE,
        SOURCE,
        "zanzibar 's ferries wo n't sail on monday , because the harbour pilots are on strike",
        f"It is said: {SOURCE}",
        SOURCE.replace("the harbour", "harbour"),
        f"{REFERENCE.upper()}.",
    ]
    candidates = [
        CandidateRecord(text, len(text.split()), tokens=text.split()) for text in (*copies, OWN)
    ]
    corpus = study.corpus_of([study.record("1", SOURCE, candidates, REFERENCE)])
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus, overlap=1)
    study.answer_everything(members.add(campaign, "asha"))
    guidelines.revise(campaign, f"Take *{SOURCE.lower()}* as an example.")
    whole, bare = both(campaign, tmp_path)
    assert statistics(bare) == statistics(whole)
    *withheld, kept = Folder(bare).table("verdicts", "text")["text"]
    assert (kept, {text[:10] for text in withheld}) == (OWN, {"[withheld:"})
    assert (bare / "guidelines/version-2.md").read_text() == "Take *[withheld].* as an example.\n"
    assert "There are 5." in (bare / "README.md").read_text()


def test_summaries_that_copy_a_chat_or_its_reference_are_withheld(tmp_path):
    corpus = rating.corpus_of(2, dialogue=CHAT, summary=REFERENCE)
    unspoken = "Is the zanzibar ferry running today? No, the pilots are on strike."
    rating.add_systems(corpus, {"all": CHAT, "said": unspoken, "human": REFERENCE, "own": OWN})
    campaign = campaigns.create("pilot", kind="rating", corpus=corpus, overlap=1)
    setup.change(campaign)
    rating.rate_everything(campaign, "asha", {"all": 1, "said": 2, "human": 5, "own": 4})
    whole, bare = both(campaign, tmp_path)
    assert statistics(bare) == statistics(whole)
    assert OWN in everything_in(bare)


def test_a_chat_that_was_left_in_english_is_masked_and_a_single_turn_is_not(tmp_path):
    other = "Host: Kal milte hain kya?\nGuest: Okay, see you then."
    chats = [translation.chat(0, CHAT, REFERENCE), translation.chat(1, other)]
    campaign = translation.campaign_of_chats(chats)
    member = members.add(campaign, "asha")
    english = [line.partition(": ")[2] for line in CHAT.splitlines()]
    translation.translate(claim(member), english, REFERENCE)
    translation.translate(claim(member), ["Parso aao ghar", "Okay, see you then."], "Aao")
    translation.work()
    whole, bare = both(campaign, tmp_path)
    assert (
        statistics(bare)["code-mixing-turns"]["CMI"]
        == statistics(whole)["code-mixing-turns"]["CMI"]
    )
    assert set(Folder(bare).table("translations", "translation")["translation"]) == {
        "Host: xx xxx xxxxxxxx xxxxx xxxxxxx xxxxx?\nGuest: xx, xxx xxxxxx xxx xx xxxxxx.",
        "Host: Parso aao ghar\nGuest: Okay, see you then.",
    }
