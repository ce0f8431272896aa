import pytest

from annotation.accounts import members
from annotation.kinds.translation import current_texts, setup
from annotation.kinds.translation.analysis import corrections, tagging
from annotation.models import TagCorrection, Translation
from tests.support.analysis import CHAT, PAGE, corpus, submit
from tests.support.translation import campaign_of_chats, translate, work


def languages(translation):
    chosen = Translation.objects.filter(pk=translation.pk)
    campaign = chosen.get().task.campaign
    [tagged] = tagging.read(current_texts.load(chosen), campaign.translation_setup)
    return " ".join(token.language for token in tagged.tokens[0])


def correct(translation, start, language):
    reviewer = members.add(translation.task.campaign, "ravi", role="reviewer")
    corrections.correct(
        translation, reviewer, version_number=1, position=0, start=start, language=language
    )


def test_a_correction_changes_the_statistics_and_outlives_another_tagger(sqlite):
    campaign = campaign_of_chats([CHAT])
    translation = submit(campaign)
    correct(translation, 8, "other")
    correct(translation, 8, "hi")
    assert corpus()["c_avg"] == 0
    setup.change(campaign, tagger="model")
    work()
    assert languages(translation).split()[2] == "hi"


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("Arre, aao na aao", "hi other hi hi en"),
        ("AAO aao", "hi en"),
        ("Bas na aao", "hi hi en"),
        ("Aao na", "hi hi"),
        ("Chalo", "hi"),
    ],
)
def test_a_correction_follows_its_word_into_a_later_version(sqlite, later, expected):
    translation = submit(campaign_of_chats([CHAT]), turns=["Aao na aao", "Okay"])
    correct(translation, 7, "en")
    translate(translation.assignment, [later, "Okay"], revision=2)
    assert languages(translation) == expected
    work()
    assert languages(translation) == expected


def test_a_correction_must_name_a_word_of_the_version_that_stands(sqlite, signed_in):
    campaign = campaign_of_chats([CHAT])
    address = f"{PAGE}chats/{submit(campaign).pk}/"
    reviewer = members.add(campaign, "ravi", role="reviewer")
    good = {"version_number": 1, "position": 0, "tag": "8 hi"}
    assert signed_in(reviewer, enforce_csrf_checks=True).post(address, good).status_code == 403
    client = signed_in(reviewer)
    for bad in ({"tag": "9 hi"}, {"tag": "8 fr"}, {"tag": ""}, {"position": -1}):
        assert client.post(address, good | bad).status_code == 400
    assert client.post(address, good | {"version_number": 2}).status_code == 409
    assert "Corrected by ravi" in client.post(address, good, follow=True).text
    assert TagCorrection.objects.get().author == reviewer
