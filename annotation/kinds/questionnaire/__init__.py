"""The questionnaire kind, of which admissibility and rating are presets."""
