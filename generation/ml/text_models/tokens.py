"""Turn texts into a model's tokens and back, in the same way for training and for writing."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from generation.ml.options import ModelError
from generation.ml.text_models import prompts
from generation.ml.text_models.languages import Mixed, are_same
from generation.ml.text_models.prompts import SAMPLE_TRANSLATIONS, Family, around
from generation.ml.text_models.settings import (
    READS_HINGLISH,
    TO_HINGLISH,
    WRITES_HINGLISH,
    Decoding,
    Views,
)

# English vocabularies spell a Hindi word in about three tokens.
NEW_TOKENS, NEW_TOKENS_OF_HINGLISH = 128, 256
MAX_SOURCE_TOKENS = 4096
# As mBART, NLLB and M2M100 write them. None has a code for Hinglish, so Hindi's stands for it.
ENGLISH_CODES = ("en_XX", "eng_Latn", "en")
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f]")  # a byte-level model can write any
PLACEHOLDER = "\ue000"  # stands for the user's message while a chat template is filled in


@dataclass(frozen=True)
class Frame:
    """The tokens that a model expects around a text."""

    before: list[int]
    after: list[int]

    def around(self, ids: list[int]) -> list[int]:
        return self.before + ids + self.after


class Tokens:
    """A model's tokenizer, with what its architecture allows."""

    def __init__(self, tokenizer: Any, config: Any) -> None:
        self.tokenizer = tokenizer
        self.is_causal = not config.is_encoder_decoder
        if self.is_causal:
            self.family = Family.CHAT if tokenizer.chat_template else Family.CAUSAL
        else:
            self.family = Family.T5 if "t5" in config.model_type else Family.ENCODER_DECODER
        self.positions: int | None = getattr(
            config.get_text_config(), "max_position_embeddings", None
        )
        added = {at for at, token in tokenizer.added_tokens_decoder.items() if token.special}
        self.special = added | set(tokenizer.all_special_ids)
        # GPT-2's unknown token is also its end of text, and no byte is unknown to it.
        self.unknown = {tokenizer.unk_token_id} - {tokenizer.eos_token_id}

    def plain(self, text: str) -> list[int]:
        """The text's tokens, of which none can act as a special one."""
        ids = self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)
        # SentencePiece holds "</s>" as an ordinary piece too, so splitting is not enough.
        return [one for one in ids if one not in self.special or one in self.unknown]

    def can_spell(self, text: str) -> bool:
        return self.unknown.isdisjoint(self.plain(text))

    def text(self, ids: list[int]) -> str:
        text = self._decoded(ids)
        if self.family is Family.CAUSAL:  # it goes on to invent the next chat
            text = text.strip().partition("\n")[0]
        return " ".join(CONTROL_CHARACTER.sub(" ", text).split())

    def ends_line(self, ids: list[int]) -> bool:
        """Whether `text` stops at a line break, and so is whole without an end token."""
        return self.family is Family.CAUSAL and "\n" in self._decoded(ids).lstrip()

    def _decoded(self, ids: list[int]) -> str:
        plain = [one for one in ids if one not in self.special]
        return str(self.tokenizer.decode(plain, clean_up_tokenization_spaces=False))

    def resolve(self, task: str, asked: Decoding) -> Decoding:
        """Fill in each default but the beam, and cap the lengths at the model's positions."""
        new = asked.max_new_tokens or (
            NEW_TOKENS_OF_HINGLISH if task in WRITES_HINGLISH else NEW_TOKENS
        )
        source = asked.max_source_tokens or min(self.tokenizer.model_max_length, MAX_SOURCE_TOKENS)
        if self.positions and self.is_causal:
            new = min(new, self.positions // 2)
            source = min(source, self.positions - new)
        elif self.positions:
            new, source = min(new, self.positions - 1), min(source, self.positions)
        mixed = asked.mixed_with
        return replace(
            asked,
            max_new_tokens=new,
            max_source_tokens=source,
            prompt=prompts.default(self.family, task, mixed)
            if asked.prompt is None
            else asked.prompt,
            source_language=self._language(
                asked.source_language, mixed if task in READS_HINGLISH else None
            ),
            target_language=self._language(
                asked.target_language, mixed if task in WRITES_HINGLISH else None
            ),
        )

    def _language(self, asked: str | None, mixed: Mixed | None) -> str | None:
        """The model's code for the mixed language, or without one for English."""
        if not hasattr(self.tokenizer, "src_lang"):
            if asked:
                raise ModelError(f"this model has no language codes, so it cannot take {asked!r}")
            return None
        codes = getattr(self.tokenizer, "lang_code_to_id", self.tokenizer.all_special_tokens)
        wanted = [asked] if asked else _codes_for(mixed, codes) if mixed else ENGLISH_CODES
        if found := next((code for code in wanted if code in codes), None):
            return found
        raise ModelError(f"this model has no language {wanted[0]!r}; it has {', '.join(codes)}")


def _codes_for(language: Mixed, known: Iterable[str]) -> Sequence[str]:
    """The model's codes for it, with one for its script first."""
    names = {language["code"], *language["other_codes"]}
    own = [code for code in known if code.partition("_")[0] in names]
    return sorted(own, key=lambda code: not code.endswith(language["script"])) or [language["code"]]


class TaskFormat:
    """Builds one task's input and target tokens for one model."""

    def __init__(self, tokens: Tokens, task: str, asked: Decoding, *, is_trained: bool) -> None:
        self.tokens = tokens
        self.decoding = tokens.resolve(task, asked)
        self.max_new_tokens = self.decoding.max_new_tokens or 0
        self._head, self._tail = around(self.decoding.prompt or "")
        self.source_frame, self.target_frame = self._frames(
            task == TO_HINGLISH and not is_trained and are_same(asked.mixed_with)
        )
        limit = self.decoding.max_source_tokens or 0
        self._inside_frame = limit - len(self.source_frame.around([]))
        # How many tokens of a text fit beside the prompt.
        self.room = self._inside_frame - len(tokens.plain(self._head) + tokens.plain(self._tail))
        if self.room < 1:
            raise ModelError(
                f"the prompt takes {limit - self.room} tokens of the {limit} that the input may "
                "have, which leaves none for the text"
            )

    def source(self, text: str, views: Views | None = None) -> tuple[list[int], bool]:
        """The input, and whether the text was cut. With `views`, it holds each one in turn."""
        lines = (self._head + text + self._tail).split("\n")
        if views is None:
            return self._framed(["\n".join(lines)])
        # A prompt may have lines of its own, which join the first block and the last.
        before, found = self._head.count("\n"), []
        for numbers in views.values():
            starts = [
                before + at for at in range(1, len(numbers)) if numbers[at] != numbers[at - 1]
            ]
            edges = pairwise([0, *starts, None])
            blocks = ["\n".join(lines[a:b]) + ("\n" if b else "") for a, b in edges]
            found.append(self._framed(blocks))
        return [one for ids, _ in found for one in ids], any(was_cut for _, was_cut in found)

    def _framed(self, blocks: list[str]) -> tuple[list[int], bool]:
        """The frame's opening also marks each later block. A cut always keeps the prompt's end."""
        ids = self.tokens.plain(blocks[0])
        for block in blocks[1:]:
            ids += self.source_frame.before + self.tokens.plain(block)
        if was_cut := len(ids) > self._inside_frame:
            tail = self.tokens.plain(self._tail)
            ids = ids[: self._inside_frame - len(tail)] + tail
        return self.source_frame.around(ids), was_cut

    def target(self, text: str) -> list[int]:
        gap = " " if self.tokens.family is Family.CAUSAL else ""
        ids = self.tokens.plain(gap + " ".join(text.split()))
        # A model that learnt to write the unknown token would say nothing by it.
        return self.target_frame.around([one for one in ids if one not in self.tokens.unknown])

    def _frames(self, show_samples: bool) -> tuple[Frame, Frame]:
        tokenizer = self.tokens.tokenizer
        if self.decoding.source_language:
            tokenizer.src_lang = self.decoding.source_language
            tokenizer.tgt_lang = self.decoding.target_language
        if not self.tokens.is_causal:
            return self._added(text="a"), self._added(text_target="a")
        target = Frame([], [tokenizer.eos_token_id])
        if self.tokens.family is Family.CAUSAL:
            return Frame(self._added(text="a").before, []), target
        messages = []
        for english, hinglish in SAMPLE_TRANSLATIONS if show_samples else ():
            messages.append({"role": "user", "content": self._head + english + self._tail})
            messages.append({"role": "assistant", "content": hinglish})
        filled = tokenizer.apply_chat_template(
            [*messages, {"role": "user", "content": PLACEHOLDER}],
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
        )
        before, _, after = filled.rpartition(PLACEHOLDER)
        return Frame(*tokenizer([before, after], add_special_tokens=False)["input_ids"]), target

    def _added(self, **probe: str) -> Frame:
        encoded = self.tokens.tokenizer(**probe, return_special_tokens_mask=True)
        ids, is_added = encoded["input_ids"], encoded["special_tokens_mask"]
        first = is_added.index(0)
        return Frame(ids[:first], ids[first + is_added.count(0) :])
