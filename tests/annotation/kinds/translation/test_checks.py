import pytest

from annotation.kinds.translation.checks import Box, run
from annotation.kinds.translation.must_survive import must_survive

SPEAKERS = {"Asha", "Ravi Rao", "Will", "Mom", "A", "#Person1#"}
FAMILY = "👨\u200d👩\u200d👧"
LONG = "I could not find the keys anywhere in the house this morning"


def box(source, text):
    return Box(source, text, must_survive(source, SPEAKERS))


BAD = [
    ("devanagari", "Yes", "हाँ"),
    ("devanagari", "Yes.", "Haan।"),
    ("empty", "Asha is 5 😂", ""),
    ("empty", "Yes", " \u200b"),
    ("lost-emoji", "Nice 😂", "Badhiya"),
    ("lost-emoji", "Nice :)", "Badhiya :("),
    ("lost-emoji", f"Us {FAMILY}", "Hum 👨"),
    ("lost-name", "Ask Ravi", "Ravivar ko poochho"),
    ("lost-number", "In 5 minutes", "15 minute mein"),
    ("lost-link", "See www.example.org", "Yeh dekho"),
    ("lost-placeholder", "Look <file_photo>", "Dekho photo"),
    ("odd-length", LONG, "nahi mili"),
    ("odd-length", "No", "aaj subah poore ghar mein kahin bhi chaabi nahi mili"),
]
GOOD = [
    ("", ""),
    ("Yes", "Haan, bilkul sahi"),
    ("Love it ❤️ :-)))", "Mast ❤ :)"),
    ("Ask Ravi and Zoë", "RAVI aur zoeko poochho"),
    ("At 7:30 or 9:00, for 1,200", "7.30 ya 9 baje, 1200 mein"),
    ("In 2 days", "Do din mein"),
    ("See www.example.org.", "www.example.org dekho"),
    ("Look <file_photo>", "<file_photo>dekho"),
    (LONG, "aaj subah poore ghar mein kahin bhi chaabi nahi mili"),
]


@pytest.mark.parametrize(("check", "source", "text"), BAD)
def test_a_bad_box_gets_just_its_finding(check, source, text):
    [finding] = run([box("Hi", "Namaste"), box(source, text)])
    assert (finding.check, finding.position) == (check, 1)
    assert finding.blocks == (check in ("devanagari", "empty"))


@pytest.mark.parametrize(("source", "text"), GOOD)
def test_a_good_box_gets_none(source, text):
    assert run([box(source, text)]) == []


def test_a_message_names_what_was_lost():
    assert [f.message for f in run([box("Ask Asha at 6", "Poochh lo")])] == [
        "The name Asha is missing.",
        "The number 6 is missing.",
    ]


def test_only_a_whole_chat_counts_as_untranslated():
    [finding] = run([box(LONG, LONG.lower()), box("Oh no!", "Oh no")])
    assert (finding.check, finding.blocks, finding.position) == ("untranslated", False, None)
    assert run([box(LONG, LONG), box("Oh no!", "Arre nahi!")]) == []
    assert run([box("Ok", "Ok"), box("Bye", "Bye")]) == []
