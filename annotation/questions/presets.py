"""Sets of questions to start from."""

from dataclasses import dataclass

from annotation import kinds
from annotation.kinds.base import Kind
from annotation.questions.definitions import Definitions
from annotation.questions.types import Comment, Spans
from corpora.materials import Material


@dataclass(frozen=True)
class Preset:
    name: str  # as `--questions` takes it
    title: str
    definitions: Definitions


def every(material: Material) -> list[Preset]:
    def of_kind(name: str, *, hides_source: bool = False) -> Definitions:
        return Definitions(kinds.named(name).questions_for(material), hides_source)

    errors = Spans(
        "errors",
        "Errors",
        f"Mark every part that the {material.noun} does not support.",
        labels=("invented", "distorted"),
    )
    remark = Comment("remark", "Remark", "Is anything else wrong?", required=False)
    return [
        Preset("gupshup", "GupShup’s four scales from 1 to 5", of_kind("rating")),
        Preset(
            "admissibility",
            "Admissibility’s three yes-or-no questions",
            of_kind("admissibility", hides_source=True),
        ),
        Preset("error-spans", "Error spans", Definitions((errors, remark))),
        Preset("preference", "A preference between two summaries", of_kind("preference")),
    ]


def names() -> list[str]:
    return [preset.name for preset in every(Material.CHAT)]


def named(name: str, material: Material) -> Preset | None:
    return next((preset for preset in every(material) if preset.name == name), None)


def for_kind(kind: Kind, material: Material) -> list[Preset]:
    types = set(kind.question_types)
    return [one for one in every(material) if types >= set(map(type, one.definitions.questions))]
