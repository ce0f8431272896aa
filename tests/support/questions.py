"""One question of every type, and answers to them."""

from annotation.questions.types import Choice, Comment, Scale, Several, Spans, YesNo

EVERY_TYPE = (
    YesNo("faithful", "Faithful", "Does the source support all of it?"),
    Scale("brevity", "Brevity", "How concise?", highest=7, names=((1, "Wordy"), (7, "Tight"))),
    Choice("tone", "Tone", "What is its tone?", options=("neutral", "promotional", "rude")),
    Several("covers", "Covers", "What does it tell?", options=("who", "when")),
    Spans("errors", "Errors", "Mark what is wrong.", labels=("invented", "distorted")),
    Comment("why", "Why", "Anything else?", required=False),
)
FILE = """\
questions:
  - {key: faithful, type: yes-no, text: "Does the source support all of it?"}
  - {key: brevity, type: scale, text: "How concise is it?", from: 1, to: 7, labels: {1: Wordy, 7: Tight}}
  - {key: tone, type: choice, text: "What is its tone?", options: [neutral, promotional]}
  - {key: errors, type: spans, text: "Mark what is wrong.", labels: [invented, distorted]}
  - {key: why, type: comment, text: "Anything else?", required: false}
"""  # noqa: E501


def answer(**changed):
    usual = {"faithful": True, "brevity": 5, "tone": "neutral", "covers": ["who"], "errors": []}
    return {**usual, "why": "", **changed}


def span(start, end, label="invented"):
    return {"start": start, "end": end, "label": label}
