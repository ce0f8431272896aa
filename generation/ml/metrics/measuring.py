"""Score summaries by a metric's name."""

import unicodedata
from collections.abc import Sequence

from generation.ml.metrics import catalog
from generation.ml.metrics.catalog import Measured, Settings
from generation.ml.options import ModelError


def measure(
    metric: str, summaries: Sequence[str], references: Sequence[Sequence[str]], settings: Settings
) -> dict[str, Measured]:
    """By column. `references` has a list for each summary. An empty summary scores 0."""
    catalog.check([metric], settings)
    summaries = list(map(_composed, summaries))
    references = [[_composed(text) for text in own if text.strip()] for own in references]
    if not all(references):
        raise ModelError("a summary has no reference to be scored against")
    # Imported on demand, so that BLEU waits for neither nltk nor torch.
    match metric:
        case "rouge":
            from generation.ml.metrics import rouge

            return rouge.measure(summaries, references)
        case "bleu":
            from generation.ml.metrics import bleu

            return {metric: bleu.measure(summaries, references, settings)}
        case "chrf":
            from generation.ml.metrics import chrf

            return {metric: chrf.measure(summaries, references)}
        case "meteor":
            from generation.ml.metrics import meteor

            return {metric: meteor.measure(summaries, references, settings)}
        case "bertscore":
            from generation.ml.metrics import bertscore

            return {metric: bertscore.measure(summaries, references, settings)}
        case _:
            from generation.ml.metrics import bleurt

            return {metric: bleurt.measure(summaries, references, settings)}


def _composed(text: str) -> str:
    """Keyboards differ on whether é and ज़ are one character or two, and no score should."""
    return unicodedata.normalize("NFC", text.strip())
