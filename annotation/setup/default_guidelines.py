"""The guidelines that a campaign has until a lead writes their own.

A kind's `guidelines.md` describes its default questions. For others, they are derived.
"""

import re
from collections.abc import Iterator
from importlib.resources import files

from annotation import kinds
from annotation.models import Campaign
from annotation.questions.types import Choice, Comment, Preference, Question, Scale, Several, Spans
from annotation.reports.escaping import markdown
from corpora.materials import Material

STUCK = (
    "**Skip** a task that you cannot answer. **Flag** one that the lead should look at; you can "
    "still answer it."
)


def of_kind(kind: str, material: Material) -> str:
    """A kind may have a text for one material, such as guidelines-article.md."""
    folder = files("annotation") / "kinds" / kind
    own = folder / f"guidelines-{material}.md"
    path = own if own.is_file() else folder / "guidelines.md"
    return path.read_text(encoding="utf-8").strip()


def of(campaign: Campaign) -> str:
    """The kind's own hold while each question has its label and range, however it is worded."""
    if fitted := kinds.of(campaign).default_guidelines(campaign):
        return fitted
    usual = kinds.of(campaign).default_questions
    is_usual = list(map(_outline, campaign.questions)) == list(map(_outline, usual))
    if not is_usual:
        return derived(campaign)
    return campaign.language.reworded(of_kind(campaign.kind, campaign.material))


def derived(campaign: Campaign) -> str:
    return "\n\n".join(_paragraphs(campaign))


def _outline(question: Question) -> object:
    return question.field, question.label, type(question), [c.scale for c in question.criteria]


def _paragraphs(campaign: Campaign) -> Iterator[str]:
    noun = campaign.material.noun
    yield "## Guidelines"
    first = (
        f"Read the summaries first, and then ask for the {noun} and read it."
        if campaign.hides_source
        else f"Read the {noun}, and then the summaries."
    )
    yield f"{first} Answer each question apart from the others. The summaries’ order means nothing."
    for question in campaign.questions:
        yield f"### {_escaped(question.label)}"
        yield _escaped(question.wording)
        yield from _how_to_answer(question)
    yield from ("### If you are stuck", STUCK)


def _how_to_answer(question: Question) -> Iterator[str]:
    listed: list[str] = []
    match question:
        case Preference():
            yield "Choose the summary that does better, or a tie. Length by itself is no merit."
        case Scale():
            yield f"Give a whole number from {question.lowest} to {question.highest}."
            listed = [f"**{point}:** {_escaped(name)}" for point, name in question.names]
        case Choice():
            yield "Choose one:"
            listed = list(map(_escaped, question.options))
        case Several():
            yield "Choose all that apply, or say that none does:"
            listed = list(map(_escaped, question.options))
        case Spans():
            yield (
                "Mark the fewest words of the summary that show it, or say that there is nothing "
                "to mark. Marks may overlap, and each has one of these labels:"
            )
            listed = list(map(_escaped, question.labels))
        case Comment():
            yield "Write a few words." if question.required else "You may leave this empty."
        case _:
            yield "Answer yes or no."
    if listed:
        yield "\n".join(f"- {one}" for one in listed)


def _escaped(text: str) -> str:
    """Also what would begin a heading or a list at the start of a line."""
    escaped = markdown(text).replace("#", r"\#")
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", escaped)
