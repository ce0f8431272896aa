"""Which metrics there are, and their settings. Free of heavy imports, for the web process."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from generation.ml.options import ModelError

METRICS = ("rouge", "bleu", "chrf", "meteor", "bertscore", "bleurt")
# Those that need no model. METEOR is among the defaults only where WordNet is installed.
DEFAULT = ("rouge", "bleu", "chrf", "meteor")
COLUMNS: dict[str, tuple[str, ...]] = {metric: (metric,) for metric in METRICS} | {
    "rouge": ("rouge1", "rouge2", "rougeL", "rougeLsum")
}
LABELS = {
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "rougeLsum": "ROUGE-Lsum",
    "bleu": "BLEU",
    "chrf": "chrF",
    "meteor": "METEOR",
    "bertscore": "BERTScore",
    "bleurt": "BLEURT",
}
# Those of sacrebleu's that need no download and no further package.
TOKENIZERS = ("13a", "intl", "zh", "char", "none")
ANY_WORDNET, NO_WORDNET = "auto", "none"
NEEDS_WORDNET = (
    "it needs WordNet, which `apt install wordnet-base` or `python -m nltk.downloader wordnet` "
    "installs"
)
METEOR_LEFT_OUT = f"METEOR is left out: {NEEDS_WORDNET}."
# As the bert-score package chooses them, by a model's name without its owner.
BERTSCORE_LAYERS = {
    "roberta-base": 10,
    "roberta-large": 17,
    "xlm-roberta-base": 9,
    "bert-base-multilingual-cased": 9,
    "bert-base-uncased": 9,
    "distilbert-base-uncased": 5,
}


@dataclass(frozen=True)
class Settings:
    # How BLEU and METEOR find words.
    tokenizer: str = "13a"
    # ANY_WORDNET, NO_WORDNET or a folder.
    wordnet: str = ANY_WORDNET
    bertscore_model: str = "FacebookAI/roberta-base"
    # None takes the model's usual one.
    bertscore_layer: int | None = None
    # The F1, from 0 to 1, that is rescaled to 0.
    bertscore_baseline: float = 0.0
    bleurt_model: str = ""


@dataclass(frozen=True)
class Measured:
    # One for each summary, from 0 to 100. BLEURT and rescaled BERTScore may lie outside.
    values: list[float]
    # For each summary, the counts that `pooling.pooled` sums. None if a corpus score is the mean.
    counts: list[list[int]] | None
    signature: str
    # Indexes of the summaries that a model truncated, or whose references it truncated.
    cut: frozenset[int] = frozenset()


def check(metrics: Collection[str], settings: Settings) -> None:
    """Refuse what cannot work, before anything slow is loaded."""
    for metric in metrics:
        if metric not in METRICS:
            raise ModelError(f"no metric {metric!r}; choose from {', '.join(METRICS)}")
    if "bertscore" in metrics:
        bertscore_layer(settings)
    if "bleurt" in metrics and not settings.bleurt_model:
        raise ModelError("BLEURT has no default model; name a PyTorch one with --bleurt-model")


def bertscore_layer(settings: Settings) -> int:
    if settings.bertscore_layer is not None:
        return settings.bertscore_layer
    if usual := BERTSCORE_LAYERS.get(settings.bertscore_model.rpartition("/")[2]):
        return usual
    raise ModelError(
        f"no usual layer is known for {settings.bertscore_model!r}; name one with "
        f"--bertscore-layer, or choose from {', '.join(BERTSCORE_LAYERS)}"
    )


def label(column: str, signature: str) -> str:
    """Without synonyms METEOR is lower, and must not pass for the published metric."""
    return LABELS[column] + " without synonyms" * (f"|wordnet:{NO_WORDNET}|" in signature)


def signature_of(metric: str, references: Sequence[Sequence[str]], *settings: str) -> str:
    """In sacrebleu's form, where "var" stands for a number of references that varies."""
    sizes = set(map(len, references))
    number = sizes.pop() if len(sizes) == 1 else "var"
    return "|".join([metric, f"nrefs:{number}", *settings, "norm:nfc"])
