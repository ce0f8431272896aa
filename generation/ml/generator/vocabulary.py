"""Text to token ids and back, the same way in training and in decoding."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch

from generation.ml.pretrained import detokenised

SENTENCE_END = re.compile(r"""[.!?]["'”’)]*$""")
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f]")
WORD = re.compile(r"[^\W\d_]{3}|[A-Z]{2}")


class Vocabulary:
    def __init__(self, tokenizer: Any, size: int) -> None:
        self.tokenizer = tokenizer
        self.size = size
        self.start: int = tokenizer.bos_token_id
        self.end: int = tokenizer.eos_token_id
        self.pad: int = tokenizer.pad_token_id
        self.mask: int = tokenizer.mask_token_id

    def source_ids(self, text: str) -> list[int]:
        return [self.start, *self._ids(text), self.end]

    def summary_ids(self, text: str) -> list[int]:
        """A training target. As in the paper, it ends in a full stop that counts as a token."""
        text = text.strip()
        return self._ids(text if SENTENCE_END.search(text) else f"{text}.")

    def pieces(self, ids: Sequence[int]) -> list[str]:
        """One string a token. A character split over several tokens goes to the last of them."""
        pieces, written = [], 0
        for count in range(1, len(ids) + 1):
            text = self.tokenizer.decode(ids[:count], clean_up_tokenization_spaces=False)
            whole = text if count == len(ids) else text.rstrip("\ufffd")
            pieces.append(whole[written:])
            written = len(whole)
        return pieces

    @cached_property
    def unplaceable(self) -> torch.Tensor:
        """[V], true for what a summary never holds: special tokens and control characters."""
        banned = self._matching(CONTROL_CHARACTER)
        banned[[*self.tokenizer.all_special_ids, *range(len(self.texts), self.size)]] = True
        return banned

    @cached_property
    def is_word(self) -> torch.Tensor:
        """[V], true for tokens that a headline seldom holds twice, unlike "to", "0" or "."."""
        return self._matching(WORD) & ~self.unplaceable

    @cached_property
    def texts(self) -> list[str]:
        """Each token's, with its leading space."""
        known = range(min(self.size, len(self.tokenizer)))
        return list(self.tokenizer.decode([[token] for token in known]))

    def _matching(self, pattern: re.Pattern[str]) -> torch.Tensor:
        found = [bool(pattern.search(text)) for text in self.texts]
        return torch.tensor(found + [False] * (self.size - len(found)))

    def _ids(self, text: str) -> list[int]:
        text = detokenised(self.tokenizer, text)
        # With a leading space, a word is the same token wherever it stands, so it can be copied.
        # split_special_tokens keeps a literal "<mask>" in the text from acting as one.
        encoded = self.tokenizer(
            f" {text}", add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        return list(encoded["input_ids"])
