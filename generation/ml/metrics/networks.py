"""Load the network behind a learned metric, with the signature that identifies it."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from generation.ml import pretrained
from generation.ml.options import ModelError

MAX_TOKENS = 512
# For tqdm: a bar only on a terminal, and only once the work proves long.
PROGRESS: dict[str, Any] = {"disable": None, "delay": 2, "leave": False, "unit": "batch"}


@dataclass(frozen=True)
class Scorer:
    network: Any
    inputs: pretrained.Batcher
    signature: str


@cache
def load(auto_class: Any, role: str, name: str, unused: tuple[str, ...] = ()) -> Scorer:
    tokenizer, network = pretrained.load(auto_class, role, name, unused=unused)
    if tokenizer.pad_token is None:
        raise ModelError(f"the {role} {name!r} has a tokenizer that cannot pad")
    # Texts are scored exactly as given, as the metrics' own packages score them.
    inputs = pretrained.Batcher(tokenizer, _max_tokens(tokenizer, network.config), detokenise=False)
    # The name alone could stand for other weights tomorrow.
    folder, revision = Path(name), pretrained.revision(name, "*.json", "*.txt", "*.model")
    model = f"{folder.name}|rev:sha256-{revision}" if folder.is_dir() else f"{name}|rev:{revision}"
    signature = f"model:{model}|tokens:{inputs.max_tokens}|transformers:{version('transformers')}"
    return Scorer(network, inputs, signature)


def _max_tokens(tokenizer: Any, config: Any) -> int:
    positions = getattr(config, "max_position_embeddings", MAX_TOKENS)
    declared = tokenizer.model_max_length
    # Some tokenizers declare no limit, and RoBERTa's kind keeps two positions for itself.
    return int(min(MAX_TOKENS, declared if declared <= positions else positions - 2))
