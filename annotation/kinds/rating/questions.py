from annotation.questions.types import Scale

DEFINITIONS = {
    "coherence": "Do its sentences hang together, in a sensible order?",
    "consistency": "Does the chat support every fact in it?",
    "fluency": "Is each sentence grammatical and natural?",
    "relevance": "Does it keep what matters, and nothing else?",
}
# Careful people often differ by one point, so that is neither a mistake nor a dispute.
QUESTIONS = tuple(
    Scale(field, field.capitalize(), wording, tolerance=1) for field, wording in DEFINITIONS.items()
)
FIELDS = list(DEFINITIONS)
