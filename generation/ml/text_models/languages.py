"""What a model is told of the language that is mixed with English.

It is plain data, so that it is stored with a model's settings and needs no library to read.
"""

from typing import TypedDict


class Mixed(TypedDict):
    code: str
    script: str
    label: str  # such as "Tamil in Roman script"
    name: str  # such as "Tamil"
    mix: str  # such as "Tamil-English"
    explained: str
    other_codes: list[str]  # NLLB's have three letters


HINGLISH = Mixed(
    code="hi",
    script="Latn",
    label="Hindi in Roman script",
    name="Hindi",
    mix="Hinglish",
    explained="Hindi mixed with English, in the Latin alphabet",
    other_codes=["hin"],
)


def are_same(one: Mixed, other: Mixed = HINGLISH) -> bool:
    return (one["code"], one["script"]) == (other["code"], other["script"])
