"""A left-to-right summariser, which the selectors ask how long and how likely a summary is."""

from collections.abc import Sequence
from functools import lru_cache

import torch
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM

from generation.ml import pretrained
from generation.ml.generator import checkpoints
from generation.ml.options import MAX_LENGTH
from generation.ml.selectors import windows

HEADLINE_PROMPT = "Write a short headline for this news: "
SUMMARY_PROMPT = "Write a short summary for this text: "
MAX_SOURCE_TOKENS, MAX_SUMMARY_TOKENS = 512, 1024
WINDOW_TOKENS = 496  # the rest is for the prompt


class Summariser:
    def __init__(self, model: str) -> None:
        self.tokenizer, self.network = pretrained.load(AutoModelForSeq2SeqLM, "summariser", model)
        self.sources = pretrained.Batcher(self.tokenizer, MAX_SOURCE_TOKENS)
        self.targets = pretrained.Batcher(self.tokenizer, MAX_SUMMARY_TOKENS)

    @torch.inference_mode()
    def headlines(self, sources: Sequence[str]) -> list[str]:
        """Decoded greedily, as in the paper."""
        # Only T5s are told their task. Others, such as BART, are trained for just one.
        prompt = HEADLINE_PROMPT if "t5" in self.network.config.model_type else ""
        prompts = [prompt + source for source in sources]
        found: dict[int, str] = {}
        for places, inputs in self.sources.batches(prompts):
            written = self.network.generate(
                **inputs, num_beams=1, do_sample=False, min_length=0, max_new_tokens=MAX_LENGTH // 2
            )
            texts = self.tokenizer.decode(written, skip_special_tokens=True)
            found |= dict(zip(places, texts, strict=True))
        return [found[place] for place in range(len(sources))]

    @torch.inference_mode()
    def likelihoods(self, source: str, texts: Sequence[str]) -> list[float]:
        """Each text's mean log probability a token, as a summary of the source.

        If the source does not fit the model, each token takes the window that makes it likeliest.
        """
        found: dict[int, float] = {}
        is_long = self.sources.is_too_long(SUMMARY_PROMPT + source)
        parts = windows.of(self.tokenizer, source, WINDOW_TOKENS) if is_long else [source]
        encoded = [self._encoded(SUMMARY_PROMPT + part) for part in parts]
        # Headlines have no full stop, and the paper's candidates all do.
        bare = [text.rstrip(". ") for text in texts]
        for places, targets in self.targets.batches(bare):
            ids, real = targets["input_ids"], targets["attention_mask"]
            log_probs = torch.stack([self._log_probs(one, ids) for one in encoded]).amax(0) * real
            found |= dict(zip(places, (log_probs.sum(1) / real.sum(1)).tolist(), strict=True))
        return [found[place] for place in range(len(texts))]

    def _encoded(self, text: str) -> Tensor:
        [(_, inputs)] = self.sources.batches([text])
        states: Tensor = self.network.get_encoder()(**inputs).last_hidden_state
        return states

    def _log_probs(self, encoded: Tensor, ids: Tensor) -> Tensor:
        logits: Tensor = self.network(
            encoder_outputs=(encoded.expand(len(ids), -1, -1),),
            decoder_input_ids=self.network.prepare_decoder_input_ids_from_labels(ids),
            use_cache=False,
        ).logits
        return logits.log_softmax(-1).gather(2, ids[..., None])[..., 0]


loaded = lru_cache(maxsize=2)(Summariser)
_vocabulary = lru_cache(maxsize=1)(checkpoints.load_vocabulary)


def predicted_lengths(model: str, generator: str, sources: Sequence[str]) -> list[int]:
    """The lengths of the model's headlines in the generator's tokens, with the full stop."""
    vocabulary = _vocabulary(generator)
    return [len(vocabulary.summary_ids(text)) for text in loaded(model).headlines(sources)]


def predicts_from_part(model: str, source: str) -> bool:
    """Whether `predicted_lengths` reads only the source's beginning."""
    return pretrained.is_too_long(model, HEADLINE_PROMPT + source, max_length=MAX_SOURCE_TOKENS)
