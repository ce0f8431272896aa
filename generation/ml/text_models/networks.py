"""Load any encoder-decoder or causal model, with what Panch taught it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transformers import (
    MODEL_FOR_MASKED_LM_MAPPING,
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    GenerationConfig,
)
from transformers.utils import cached_file

from generation.ml import pretrained
from generation.ml.text_models.settings import WRITER_FILE, Lessons
from generation.ml.text_models.tokens import Tokens

_SPECIAL_TOKENS = ("bos_token_id", "decoder_start_token_id", "forced_bos_token_id")
_BEAM = ("num_beams", "length_penalty", "early_stopping")


@dataclass(frozen=True)
class Loaded:
    network: Any
    tokens: Tokens
    lessons: Lessons
    revision: str


def load(name: str, *, for_training: bool = False) -> Loaded:
    with pretrained.loading("model", name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        # Transformers would load a BERT as a causal model, which then writes noise.
        if not config.is_encoder_decoder and type(config) in MODEL_FOR_MASKED_LM_MAPPING:
            raise ValueError(f"it is a {config.model_type} model, which does not write text")
        file = cached_file(name, WRITER_FILE, _raise_exceptions_for_missing_entries=False)
        revision = pretrained.revision(name, "config.json", WRITER_FILE)
    auto_class = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
    # A chat model in float32 would take twice its memory on a GPU. Others can overflow in less.
    is_as_saved = not (for_training or config.is_encoder_decoder) and (
        pretrained.best_device().type != "cpu"
    )
    tokenizer, network = pretrained.load(auto_class, "model", name, as_saved=is_as_saved)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    network.generation_config = _deterministic(network, tokenizer)
    lessons = Lessons.read(Path(file)) if file else Lessons()
    return Loaded(network, Tokens(tokenizer, config), lessons, revision)


def _deterministic(network: Any, tokenizer: Any) -> GenerationConfig:
    """Its own search, but no least length: that was set for news, and pads out a chat."""
    own = network.generation_config
    kept = list(_SPECIAL_TOKENS)
    # A causal model's penalties count its padding, so its text would depend on the batch.
    if network.config.is_encoder_decoder:
        kept += ["no_repeat_ngram_size", *(_BEAM if (own.num_beams or 1) > 1 else ())]
    ends = own.eos_token_id if isinstance(own.eos_token_id, list) else [own.eos_token_id]
    return GenerationConfig(
        **{name: getattr(own, name) for name in kept},
        eos_token_id=sorted({*ends, tokenizer.eos_token_id} - {None}),
        pad_token_id=tokenizer.pad_token_id,
        do_sample=False,
        use_cache=True,
    )
