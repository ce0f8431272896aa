import pytest

from annotation.kinds.translation.must_survive import must_survive

SPEAKERS = {"Asha", "Ravi Rao", "Will", "Mom", "A", "#Person1#"}
FAMILY = "👨\u200d👩\u200d👧"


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
