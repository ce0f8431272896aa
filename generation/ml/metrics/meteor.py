"""METEOR by nltk, which matches words, then their stems, then WordNet's synonyms."""

from collections.abc import Sequence
from importlib.metadata import version

from nltk.translate.meteor_score import meteor_score
from sacrebleu.metrics.bleu import BLEU

from generation.ml.metrics import wordnet
from generation.ml.metrics.catalog import Measured, Settings, signature_of


def measure(
    summaries: Sequence[str], references: Sequence[Sequence[str]], settings: Settings
) -> Measured:
    synonyms = wordnet.load(settings.wordnet)
    # nltk's own tokenizer needs a download, and white space alone leaves "home." unlike "home".
    spaced = BLEU(tokenize=settings.tokenizer).tokenizer
    values = [
        100.0
        * meteor_score(
            [spaced(text).split() for text in own], spaced(summary).split(), wordnet=synonyms
        )
        for summary, own in zip(summaries, references, strict=True)
    ]
    signature = signature_of(
        "meteor",
        references,
        f"case:lower|tok:{settings.tokenizer}|stem:yes|wordnet:{synonyms.get_version()}",
        f"nltk:{version('nltk')}",
    )
    return Measured(values, None, signature)
