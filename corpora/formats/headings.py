"""Headings that several readers know, best first."""

SOURCE = ("source", "source_text", "text", "sentence", "document", "article", "input")
DIALOGUE = ("dialogue", "dialog", "conversation", "chat", "turns")
# These can only be what a system wrote. Beside one, a column named `summary` is the reference.
GENERATED = (
    *("prediction", "hypothesis", "generated_summary", "predicted_summary", "system_summary"),
    *("model_summary", "candidate_summary", "system_output", "model_output", "generated"),
)
REFERENCES = ("reference", "reference_summary")
# Beside these, a field's own name may mean something else: the publisher, a system's summary, or
# the English.
MISLEADING = {"source": SOURCE, "summary": REFERENCES, "text": ("hinglish", "translation")}
