"""Score summaries by a metric's name."""

import unicodedata
from collections.abc import Sequence
from importlib import import_module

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
    module = import_module(f"{__package__}.{metric}")
    found = module.measure(summaries, references, settings)
    return found if isinstance(found, dict) else {metric: found}  # ROUGE has several columns


def _composed(text: str) -> str:
    """Keyboards differ on whether é and ज़ are one character or two, and no score should."""
    return unicodedata.normalize("NFC", text.strip())
