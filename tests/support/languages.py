"""One chat in several languages, with its tags worked out by hand. The text is model-written."""

from typing import NamedTuple

CHAT = "Host: Come to the office tomorrow\nGuest: Okay, Host"
SUMMARY = "The guest will come."


class Sample(NamedTuple):
    name: str
    turns: list[str]
    summary: str
    tags: str  # of the first turn


# In each first turn, one word of five is English, with two switches: C_u is 100 (1 + 2) / 10.
SAMPLES = {
    "es": Sample(
        "Spanish", ["Ven al office mañana temprano", "Okay, Host"], "Vendrá.", "es es en es es"
    ),
    "ta": Sample("Tamil", ["நீ நாளைக்கு office சீக்கிரம் வா", "Okay, Host"], "வருவார்.", "ta ta en ta ta"),
    "ur": Sample("Urdu", ["تم کل office آ جانا", "Okay, Host"], "مہمان آئے گا۔", "ur ur en ur ur"),
}
HINGLISH_TURNS = ["Kal tum office aa jaana", "Haan, theek hai"]
