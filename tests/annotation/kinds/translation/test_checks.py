import pytest

from annotation.kinds.translation.checks import Box, run
from annotation.kinds.translation.must_survive import must_survive

SPEAKERS = {"Asha", "Ravi Rao", "Will", "Mom", "A", "#Person1#"}
FAMILY = "👨\u200d👩\u200d👧"
LONG = "I could not find the keys anywhere in the house this morning"


def box(source, text):
    return Box(source, text, must_survive(source, SPEAKERS))


@pytest.mark.parametrize(
    ("text", "kind", "items"),
    [
        ("Asha, tell Ravi that Asha's in Pune", "name", ["Asha", "Ravi", "Pune"]),
        ("#Person1# thanks #Person2#.", "name", ["#Person1#", "#Person2#"]),
        ("Will you ask Will?", "name", ["Will"]),
        ("Will you come?", "name", []),
        ("Sure. Maybe I can on Monday or in March, it's SO far. A pity, Mom", "name", []),
        ("at 10:30 or 5pm, on the 2nd, for 1,200.", "number", ["10:30", "5", "2", "1,200"]),
        ("gr8, c u 2moro b4 class", "number", []),
        (f"{FAMILY}👍🏽🇮🇳❤️😂😂", "emoji", [FAMILY, "👍🏽", "🇮🇳", "❤️", "😂"]),
        ("fine :-) ok;) <3 xD", "emoji", [":-)", ";)", "<3", "xD"]),
        ("note:Dinner is (mostly) done", "emoji", []),
        ("see https://example.org/a:D?b=2.", "link", ["https://example.org/a:D?b=2"]),
        ("write to asha@example.org", "link", ["asha@example.org"]),
        ("<file_photo> <file:Doc>", "placeholder", ["<file_photo>", "<file:Doc>"]),
    ],
)
def test_what_must_survive(text, kind, items):
    assert must_survive(text, SPEAKERS) == [{"kind": kind, "text": item} for item in items]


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
