"""Find and load a generator: the starter, a folder, or a model on the Hugging Face hub."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from peft import PeftConfig, PeftModel
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer
from transformers.utils import cached_file, find_adapter_config_file

from generation.ml.options import STARTER, ModelError
from generation.ml.vocabulary import Vocabulary

STARTER_FOLDER = Path(__file__).parent / "starter"
ROBERTA_FAMILY = ("roberta", "xlm-roberta", "camembert")


@dataclass(frozen=True)
class Checkpoint:
    """A masked language model in float32 on the CPU, with any adapter merged in."""

    network: Any
    vocabulary: Vocabulary
    revision: str
    is_adapter: bool

    @property
    def max_tokens(self) -> int:
        """How many tokens source and summary may have together."""
        return int(self.network.config.max_position_embeddings) - self.first_position

    @property
    def first_position(self) -> int:
        # RoBERTa numbers its positions from just after the padding index.
        return self.vocabulary.pad + 1


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def load(name: str) -> Checkpoint:
    try:
        return _load(str(STARTER_FOLDER) if name == STARTER else name)
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).strip().splitlines()[0]
        raise ModelError(f"cannot load the model {name!r}: {cause}") from error


def _load(location: str) -> Checkpoint:
    is_adapter = find_adapter_config_file(location) is not None
    base = location
    if is_adapter:
        base = str(PeftConfig.from_pretrained(location).base_model_name_or_path)
    config = AutoConfig.from_pretrained(base, trust_remote_code=False)
    if config.model_type not in ROBERTA_FAMILY:
        raise ValueError(f"it is a {config.model_type} model, and the generator needs a RoBERTa")
    network = AutoModelForMaskedLM.from_pretrained(base, dtype=torch.float32)
    revision = _revision(base, "config.json")
    if is_adapter:
        network = PeftModel.from_pretrained(network, location).merge_and_unload()
        revision = f"{_revision(location, 'adapter_config.json')} over {base}@{revision}"
    vocabulary = Vocabulary(AutoTokenizer.from_pretrained(base), config.vocab_size)
    return Checkpoint(network.eval(), vocabulary, revision, is_adapter)


def _revision(location: str, config_name: str) -> str:
    """The hub commit, or for a folder a checksum of its weights."""
    folder = Path(location)
    if not folder.is_dir():
        return Path(str(cached_file(location, config_name))).parent.name[:12]
    checksum = hashlib.sha256()
    for path in sorted([*folder.glob("*.safetensors"), *folder.glob("*.bin")]):
        with path.open("rb") as weights:
            checksum.update(hashlib.file_digest(weights, "sha256").digest())
    return checksum.hexdigest()[:12]
