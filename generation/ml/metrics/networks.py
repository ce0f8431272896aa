"""Load the network behind a learned metric, and feed it texts without tidying them."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from transformers.utils import cached_file

from generation.ml import pretrained
from generation.ml.options import ModelError

MAX_TOKENS = 512
BATCH_TOKENS = {"cpu": 1_500, "cuda": 16_000}
MODEL_FILES = {".json", ".txt", ".model", ".safetensors", ".bin"}
# For tqdm: a bar only on a terminal, and only once the work proves long.
PROGRESS: dict[str, Any] = {"disable": None, "delay": 2, "leave": False, "unit": "batch"}


@dataclass(frozen=True)
class Scorer:
    tokenizer: Any
    network: Any
    max_tokens: int
    signature: str

    def is_too_long(self, *texts: str) -> bool:
        """Whether `batches` cuts this text, or this pair."""
        ids = self.tokenizer(*texts, split_special_tokens=True, verbose=False)["input_ids"]
        return len(ids) > self.max_tokens

    def batches(self, *texts: Sequence[str]) -> Iterator[tuple[list[int], Any]]:
        """Each batch's places among the texts (or pairs), and its inputs."""
        encoded = self.tokenizer(
            *map(list, texts),
            truncation=True,
            max_length=self.max_tokens,
            return_special_tokens_mask=True,
            # A literal "[SEP]" in a text must not act as one.
            split_special_tokens=True,
        )
        device = self.network.device
        sizes = [len(ids) for ids in encoded["input_ids"]]
        for places in pretrained.by_length(sizes, BATCH_TOKENS[device.type]):
            rows = {name: [column[at] for at in places] for name, column in encoded.items()}
            padded = self.tokenizer.pad(rows, padding_side="right", return_tensors="pt")
            yield places, padded.to(device)


@cache
def load(auto_class: Any, role: str, name: str, unused: tuple[str, ...] = ()) -> Scorer:
    tokenizer, network = pretrained.load(auto_class, role, name, unused=unused)
    if tokenizer.pad_token is None:
        raise ModelError(f"the {role} {name!r} has a tokenizer that cannot pad")
    max_tokens = _max_tokens(tokenizer, network.config)
    signature = f"{_identity(name)}|tokens:{max_tokens}|transformers:{version('transformers')}"
    return Scorer(tokenizer, network, max_tokens, signature)


def _max_tokens(tokenizer: Any, config: Any) -> int:
    positions = getattr(config, "max_position_embeddings", MAX_TOKENS)
    declared = tokenizer.model_max_length
    # Some tokenizers declare no limit, and RoBERTa's kind keeps two positions for itself.
    return int(min(MAX_TOKENS, declared if declared <= positions else positions - 2))


def _identity(name: str) -> str:
    """A name alone may stand for other weights tomorrow."""
    folder = Path(name)
    if not folder.is_dir():
        commit = Path(cached_file(name, "config.json", local_files_only=True)).parent.name
        return f"model:{name}|rev:{commit[:12]}"
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        if path.suffix in MODEL_FILES:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"model:{folder.name}|rev:sha256-{digest.hexdigest()[:12]}"
