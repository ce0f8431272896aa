"""A translation's fields in the requests and replies of the annotator routes."""

from annotation.api.shapes import about, optional
from annotation.kinds.translation.checks import Finding
from corpora.formats.rows import MAX_TEXT_LENGTH


class DraftBox:
    text: str
    stamp: int
    suggestion: str
    rivals: list[str]


class Comment:
    position: int = about("Of the box, from 0. The summary is the last.")
    text: str


class Feedback:
    sent_back: bool
    note: str
    comments: list[Comment]


class Boxes:
    boxes: list[DraftBox] = optional("Translation: each turn, and then the summary.")
    findings: list[Finding] = optional()
    feedback: Feedback | None = optional()


class ShownChat(Boxes):
    summary: str = optional("Translation, as are all the fields below.")
    language: str = optional("What is mixed with English, as a BCP 47 tag.")
    direction: str = optional("Of its script: `ltr` or `rtl`.")
    keep: list[list[dict[str, str]]] = optional()
    suggestions: list[list[str]] = optional()
    machine_draft: list[str] | None = optional()
    batch: str = optional()


class Translated:
    turns: list[str] = optional("Translation: one text for each turn.")
    summary: str = optional("Translation.", max_length=MAX_TEXT_LENGTH)
