from annotation.questions.types import Scale
from corpora.materials import Material

DEFINITIONS = {
    "coherence": "Do its sentences hang together, in a sensible order?",
    "consistency": "Does the {noun} support every fact in it?",
    "fluency": "Is each sentence grammatical and natural?",
    "relevance": "Does it keep what matters, and nothing else?",
}
ENDS = ((1, "poor"), (5, "perfect"))


def about(material: Material) -> tuple[Scale, ...]:
    # Careful people often differ by one point, so that is neither a mistake nor a dispute.
    return tuple(
        Scale(field, field.capitalize(), material.worded(wording), tolerance=1, names=ENDS)
        for field, wording in DEFINITIONS.items()
    )


QUESTIONS = about(Material.CHAT)
FIELDS = list(DEFINITIONS)
