"""Summarise and translate texts with any Hugging Face model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import regex
import torch
from transformers import (
    MODEL_FOR_MASKED_LM_MAPPING,
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    GenerationConfig,
)

from generation.ml import pretrained
from generation.ml.options import ModelError
from generation.ml.text_models import verbatim
from generation.ml.text_models.multi_view.network import (
    NEW_WEIGHTS,
    MultiViewBartForConditionalGeneration,
)
from generation.ml.text_models.multi_view.segmenter import Segmenter
from generation.ml.text_models.prompts import FOR_OTHER_TEXTS, Family
from generation.ml.text_models.settings import (
    DIRECTIONS,
    SEGMENTER_FOLDER,
    TO_HINGLISH,
    TRAINED_TASKS_FILE,
    Decoding,
    TrainedTasks,
    Views,
)
from generation.ml.text_models.tokens import TaskFormat, Tokens

TOKENS_PER_BATCH, TOKENS_PER_BATCH_ON_CPU = 32_000, 6_000
# Translators learn from single turns, and leave out the end of anything much longer.
TOKENS_PER_PASSAGE = 64
SENTENCE_END = regex.compile(r"(?<=[.!?]) ")
OWN_SETTINGS = Decoding()
_SPECIAL_TOKENS = ("bos_token_id", "decoder_start_token_id", "forced_bos_token_id")
_BEAM = ("num_beams", "length_penalty", "early_stopping")


@dataclass(frozen=True)
class Written:
    text: str
    output_cut: bool  # the model reached max_new_tokens before it ended the text
    source_cut: bool = False  # the input was too long, so the model read only its beginning
    views: Views | None = None  # how a multi-view model divided the chat


class TextModel:
    """An encoder-decoder or causal model, with the tasks that Panch trained it for."""

    def __init__(self, name: str, *, for_training: bool = False, multi_view: bool = False) -> None:
        """`multi_view` adds untrained layers to a plain BART, which then needs a `segmenter`."""
        self.segmenter = Segmenter.load(name) if Path(name, SEGMENTER_FOLDER).is_dir() else None
        with pretrained.loading("model", name):
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            is_causal = not config.is_encoder_decoder
            # Transformers would load a BERT as a causal model, which then writes noise.
            if is_causal and type(config) in MODEL_FOR_MASKED_LM_MAPPING:
                raise ValueError(f"it is a {config.model_type} model, which does not write text")
            file = pretrained.optional_file(name, TRAINED_TASKS_FILE)
            self.revision = pretrained.revision(name, TRAINED_TASKS_FILE, f"{SEGMENTER_FOLDER}/*")
        on_cpu = pretrained.best_device().type == "cpu"
        # A chat model in float32 would take twice its memory on a GPU. Others can overflow in less.
        as_saved = is_causal and not (for_training or on_cpu)
        auto_class = AutoModelForCausalLM if is_causal else AutoModelForSeq2SeqLM
        if multi_view or self.segmenter:
            if config.model_type != "bart":
                raise ModelError(f"multi-view needs a BART, and {name!r} is a {config.model_type}")
            auto_class = MultiViewBartForConditionalGeneration
        elif MultiViewBartForConditionalGeneration.__name__ in (config.architectures or ()):
            raise ModelError(f"{name!r} is multi-view, and needs its folder {SEGMENTER_FOLDER!r}")
        tokenizer, self.network = pretrained.load(
            auto_class,
            "model",
            name,
            as_saved=as_saved,
            unused=() if self.segmenter else (NEW_WEIGHTS,),
        )
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        self.network.generation_config = _deterministic(self.network, tokenizer)
        self.tokens = Tokens(tokenizer, config)
        self.trained = TrainedTasks.read(file) if file else TrainedTasks()
        self.tokens_per_batch = TOKENS_PER_BATCH_ON_CPU if on_cpu else TOKENS_PER_BATCH

    @property
    def can_translate(self) -> bool:
        """Other models accept the request too, but answer in English or with noise."""
        return TO_HINGLISH in self.trained.tasks or self.tokens.family is Family.CHAT

    def summarise(
        self, texts: Sequence[str], direction: str, decoding: Decoding, *, chats: bool = True
    ) -> list[Written]:
        """With `chats`, each text is "Speaker: text" lines."""
        if direction not in DIRECTIONS:
            raise ModelError(f"the direction {direction!r} is not one of {', '.join(DIRECTIONS)}")
        is_instructed = self.tokens.family is Family.CHAT and direction not in self.trained.tasks
        if is_instructed and not chats and direction == "e2e" and decoding.prompt is None:
            decoding = replace(decoding, prompt=FOR_OTHER_TEXTS)
        return self._write(texts, self.task_format(direction, decoding))

    def translate(self, texts: Sequence[str], decoding: Decoding = OWN_SETTINGS) -> list[str]:
        return [one.text for one in self.translations(texts, decoding)]

    def translations(self, texts: Sequence[str], decoding: Decoding) -> list[Written]:
        """English turns or summaries, without their speakers, into the mixed language."""
        if not decoding.fits(trained := self.trained.tasks.get(TO_HINGLISH, decoding)):
            raise ModelError(
                f"it was trained to write {trained.mixed_with['label']}, "
                f"and not {decoding.mixed_with['label']}"
            )
        task_format = self.task_format(TO_HINGLISH, decoding)
        split = [verbatim.split(text, self.tokens.can_spell) for text in texts]
        limit = min(TOKENS_PER_PASSAGE, task_format.room)
        passages = [self._passages(one.words, limit) if one.has_letters else [] for one in split]
        written = iter(self._write([passage for own in passages for passage in own], task_format))
        parts = [list(islice(written, len(own))) for own in passages]
        return [
            Written(
                one.around(" ".join(p.text for p in own if p.text)) if own else text.strip(),
                output_cut=any(part.output_cut for part in own),
                source_cut=any(part.source_cut for part in own),
            )
            for text, one, own in zip(texts, split, parts, strict=True)
        ]

    def task_format(self, task: str, decoding: Decoding) -> TaskFormat:
        is_trained = task in self.trained.tasks
        asked = self.trained.completing(task, decoding)
        return TaskFormat(self.tokens, task, asked, is_trained=is_trained)

    def views(self, text: str) -> Views | None:
        return self.segmenter.views(text) if self.segmenter else None

    def _passages(self, words: str, limit: int) -> list[str]:
        """Halved between sentences, or else between words, until each part is short enough."""
        if " " not in words or len(self.tokens.plain(words)) <= limit:
            return [words]
        parts = SENTENCE_END.split(words) if SENTENCE_END.search(words) else words.split()
        halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        return [found for half in halves for found in self._passages(" ".join(half), limit)]

    def _write(self, texts: Sequence[str], task_format: TaskFormat) -> list[Written]:
        views = [self.views(text) for text in texts]
        sources = list(map(task_format.source, texts, views))
        distinct = [list(ids) for ids in dict.fromkeys(tuple(ids) for ids, _ in sources)]
        search = self._search(task_format)
        sizes = [(len(ids) + task_format.max_new_tokens) * search["num_beams"] for ids in distinct]
        found: dict[tuple[int, ...], Written] = {}
        for places in pretrained.by_length(sizes, self.tokens_per_batch):
            batch = [distinct[place] for place in places]
            found |= zip(map(tuple, batch), self._within_memory(batch, search), strict=True)
        return [
            replace(found[tuple(ids)], source_cut=was_cut, views=own)
            for (ids, was_cut), own in zip(sources, views, strict=True)
        ]

    def _search(self, task_format: TaskFormat) -> dict[str, Any]:
        beam = task_format.decoding.beam or self.network.generation_config.num_beams or 1
        search = {"num_beams": beam, "max_new_tokens": task_format.max_new_tokens}
        frame = task_format.target_frame
        if frame.before:  # BART's <s>, or the language in mBART-50
            search["forced_bos_token_id"] = frame.before[0]
        elif (
            task_format.decoding.target_language
        ):  # mBART-25 ends on the language, and starts from it
            search |= {"decoder_start_token_id": frame.after[-1], "forced_bos_token_id": None}
        return search

    def _within_memory(self, batch: list[list[int]], search: dict[str, Any]) -> list[Written]:
        try:
            return self._generate(batch, search)
        except (RuntimeError, MemoryError) as error:
            if not pretrained.is_out_of_memory(error):
                raise
            if len(batch) == 1:
                raise ModelError(
                    "there is too little memory for one text; lower --beam or --max-source-tokens"
                ) from error
        # Outside the handler, whose traceback would keep the failed batch's tensors alive.
        size = (len(batch[-1]) + search["max_new_tokens"]) * search["num_beams"]
        middle = len(batch) // 2
        self.tokens_per_batch = min(self.tokens_per_batch, middle * size)
        halves = batch[:middle], batch[middle:]
        return [text for half in halves for text in self._within_memory(half, search)]

    @torch.inference_mode()
    def _generate(self, batch: list[list[int]], search: dict[str, Any]) -> list[Written]:
        is_causal = self.tokens.is_causal
        inputs = self.tokens.tokenizer.pad(
            {"input_ids": batch},
            padding_side="left" if is_causal else "right",
            return_attention_mask=True,
            return_tensors="pt",
        ).to(self.network.device)
        written = self.network.generate(**inputs, **search)
        start = inputs["input_ids"].shape[1] if is_causal else 1
        ends = set(self.network.generation_config.eos_token_id)
        return [
            Written(self.tokens.text(ids), ends.isdisjoint(ids) and not self.tokens.ends_line(ids))
            for ids in written[:, start:].tolist()
        ]


loaded = pretrained.cached(TextModel)


def _deterministic(network: Any, tokenizer: Any) -> GenerationConfig:
    """The model's search settings, less its minimum length, which suits news but not chats."""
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
