"""Find and load a generator: the starter, a folder, or a model on the Hugging Face hub."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peft import PeftConfig, PeftModel
from transformers import AutoConfig, AutoModelForMaskedLM
from transformers.utils import find_adapter_config_file

from generation.ml import pretrained
from generation.ml.generator import shortlist
from generation.ml.generator.vocabulary import Vocabulary
from generation.ml.options import SELECTOR_FILE, SHIPPED_FOLDERS, Penalties

SHIPPED = {name: Path(__file__).parents[1] / folder for name, folder in SHIPPED_FOLDERS.items()}
PENALTIES_FILE = "penalties.json"
DECODING_FILES = (PENALTIES_FILE, shortlist.FILE)
ROBERTA_FAMILY = ("roberta", "xlm-roberta", "camembert")


@dataclass(frozen=True)
class Checkpoint:
    """A masked language model in float32 on the CPU, with any adapter merged in."""

    network: Any
    vocabulary: Vocabulary
    revision: str
    is_adapter: bool
    penalties: Penalties
    shortlist: list[int] | None

    @property
    def max_tokens(self) -> int:
        """How many tokens source and summary may have together."""
        return int(self.network.config.max_position_embeddings) - self.first_position

    @property
    def first_position(self) -> int:
        # RoBERTa numbers its positions from just after the padding index.
        return self.vocabulary.pad + 1


def load(name: str, *, needs_head: bool = True) -> Checkpoint:
    """A selector predicts no tokens, so its model may lack the language-model head."""
    with pretrained.loading("model", name):
        location, base = locate(name)
        vocabulary = _vocabulary(base)
        unused = () if needs_head else ("lm_head.",)
        network = pretrained.load_network(AutoModelForMaskedLM, base, unused=unused)
        version = pretrained.revision(base, *DECODING_FILES)
        if is_adapter := base != location:
            network = PeftModel.from_pretrained(network, location).merge_and_unload()
            adapter = pretrained.revision(location, *DECODING_FILES, config="adapter_config.json")
            version = f"{adapter} over {base}@{version}"
        penalties, listed = _penalties(location), shortlist.read(location, vocabulary.size)
        return Checkpoint(network.eval(), vocabulary, version, is_adapter, penalties, listed)


def load_vocabulary(name: str) -> Vocabulary:
    """Without the weights, for counting tokens."""
    with pretrained.loading("model", name):
        return _vocabulary(locate(name)[1])


def locate(name: str) -> tuple[str, str]:
    """The model's location and its base model's. They differ only for an adapter."""
    location = str(SHIPPED.get(name, name))
    if (Path(location) / SELECTOR_FILE).is_file():
        raise ValueError("it is a selector, and a generator is needed here")
    if find_adapter_config_file(location) is None:
        return location, location
    return location, str(PeftConfig.from_pretrained(location).base_model_name_or_path)


def _vocabulary(base: str) -> Vocabulary:
    config = AutoConfig.from_pretrained(base, trust_remote_code=False)
    if config.model_type not in ROBERTA_FAMILY:
        raise ValueError(f"it is a {config.model_type} model, and the generator needs a RoBERTa")
    return Vocabulary(pretrained.load_tokenizer(base), config.vocab_size)


def _penalties(location: str) -> Penalties:
    found = pretrained.optional_file(location, PENALTIES_FILE)
    given = json.loads(found.read_text()) if found else {}
    try:
        penalties = Penalties(**given)
        if all(0 <= value < math.inf for value in given.values()):
            return penalties
    except TypeError:
        pass
    raise ValueError(f"{PENALTIES_FILE} takes repeated_word and new_token, as numbers from 0 up")
