"""The guarded search's rules, which keep a summary to what its source says, in whole words.

Shapes: S sources, K hypotheses, L summary tokens, W tokens on offer at a position, V vocabulary,
P pairs of tokens, and N neighbours of a position.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise, product
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence

from generation.ml.generator import wording
from generation.ml.generator.vocabulary import Vocabulary

# Subtracted from a log probability, besides the model's penalties. The first is for a plain word
# that is no form of one in the source. The others are finite, so that some move is always left.
NEW_WORD_COST, CLASH_COST, BREAK_COST = 1.0, 6.0, 20.0
# Clashes are found after a position's best tokens are chosen, so it keeps more than the beam needs.
SPARE_TOKENS = 4
# How far apart the tokens of one whole can hold each other in place. "2,300,000" has five.
REACH = 4
OFFSETS = [offset for offset in range(-REACH, REACH + 1) if offset]
# What a token decodes to if it holds only some of a character's bytes.
PART_OF_CHARACTER = "\ufffd"
CURRENCIES = "$€£¥"
NUMBER = rf"[{CURRENCIES}]?\d+(?:[.,:]\d+)*(?: (?:m|b|tr)illion)?"
WHOLE = re.compile(rf"{NUMBER}|\w+n't|{PART_OF_CHARACTER}+")
# These stand inside a number, and also by themselves.
SEPARATORS = (".", ",", ":")
PADDING = 2**62


class Guards:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.by_lemma: dict[str, list[int]] = defaultdict(list)
        self.by_place: dict[str, list[int]] = defaultdict(list)
        # [V], equal for the forms of one word. "Has had" is good English, so those stay apart.
        forms = list(range(vocabulary.size))
        first: dict[str, int] = {}
        for token, text in enumerate(vocabulary.texts):
            if text.startswith(" ") and (word := text[1:]).isalpha():
                lemma = wording.lemma(word)
                form = word.lower() if lemma in wording.FUNCTION_WORDS else lemma
                forms[token] = first.setdefault(form, token)
                if word.islower() or word.istitle():
                    self.by_lemma[lemma].append(token)
                if word.istitle():
                    self.by_place[wording.place(word)].append(token)
        self.forms = torch.tensor(forms)
        self.costs = self._table(_cost_if_new)
        self.is_piece = self._table(_is_piece)
        self.is_ending = self._table(wording.ENDINGS.__contains__)
        self.is_stem = self._table(_is_stem)
        self.is_lower = self._table(lambda text: text.lstrip()[:1].islower())

    def of(self, source: Sequence[int]) -> tuple[Tensor, Tensor]:
        """[V] each: true for the source's tokens and their other forms, and every token's cost."""
        words = re.findall(r"[^\W\d_]+", self.vocabulary.tokenizer.decode(source[1:-1]))
        own = set(self.spellings(source))
        own.update(t for w in words for t in self.by_lemma.get(wording.lemma(w), ()))
        own.update(t for w in words if w.istitle() for t in self.by_place.get(wording.place(w), ()))
        is_own = torch.zeros(self.vocabulary.size, dtype=torch.bool)
        is_own[list(own)] = True
        return is_own, self.costs.masked_fill(is_own, 0)

    def spellings(self, source: Sequence[int]) -> list[int]:
        """The source, then its words as they stand alone or open a headline, and its initials."""
        text = self.vocabulary.tokenizer.decode(source[1:-1])
        words = re.findall(r"[^\W\d_]+", text)
        others = [*words, *map(str.capitalize, words), *wording.other_names(text)]
        return [*source, *self.vocabulary.source_ids(" ".join(others))]

    def _table(self, value: Callable[[str], float]) -> Tensor:
        """[V]. Ids past the tokenizer's last count as empty."""
        texts = self.vocabulary.texts
        return torch.tensor(
            [*map(value, texts), *[value("")] * (self.vocabulary.size - len(texts))]
        )


class Clashes:
    """Tokens that do not go with those already placed, as in "to to" or "Haldenen"."""

    def __init__(
        self, guards: Guards, sources: Sequence[Sequence[int]], device: torch.device
    ) -> None:
        self.vocabulary = vocabulary = guards.vocabulary
        tables = guards.forms, guards.is_piece, guards.is_ending, guards.is_stem, guards.is_lower
        self.forms, self.is_piece, self.is_ending, self.is_stem, self.is_lower = (
            table.to(device) for table in tables
        )
        self.is_word = vocabulary.is_word.to(device)
        self.wholes = Wholes(vocabulary, sources, device)
        joints, openings = [], []
        for spelt in map(guards.spellings, sources):
            pairs = [(a, b, vocabulary.texts[b]) for a, b in pairwise([*spelt, vocabulary.end])]
            joints.append({a * vocabulary.size + b for a, b, text in pairs if _is_piece(text)})
            whole = {a for a, _, text in pairs if not _is_piece(text) or text in wording.ENDINGS}
            openings.append({a for a in spelt if vocabulary.texts[a][-1:].isalnum()} - whole)
        # [S, P], each piece of a source's word with the token before it, as one number.
        self.joints = _padded(joints).to(device)
        # [S, P], tokens that are no word without their next piece, as "Hald" is in "Halden".
        self.openings = _padded(openings).to(device)

    def costs(self, tokens: Tensor, offered: Tensor) -> Tensor:
        """For summaries [S, K, L], what each token on offer [S, K, L, W] would cost."""
        before = pad(tokens[..., :-1], (1, 0), value=self.vocabulary.start)[..., None]
        after = pad(tokens[..., 1:], (0, 1), value=self.vocabulary.mask)[..., None]
        # The model's own penalty covers a token that comes twice.
        held, new = tokens[:, :, None, None], offered[..., None]
        is_other_form = ((self.forms[held] == self.forms[new]) & (held != new)).any(-1)
        clashes = is_other_form & self.is_word[offered]
        clashes |= self._jar(before, offered) | self._jar(offered, after)
        return CLASH_COST * clashes + BREAK_COST * self.wholes.are_broken(tokens, offered)

    def _jar(self, left: Tensor, right: Tensor) -> Tensor:
        """Whether two neighbours cut, garble or repeat a word, or open a summary in lower case."""
        is_spelt_so = _among(left * self.vocabulary.size + right, self.joints)
        is_cut = _among(left, self.openings) & ~self.is_piece[right]
        is_garbled = self.is_piece[right] & ~(self.is_stem[left] & self.is_ending[right])
        is_doubled = self.forms[left] == self.forms[right]
        opens_low = (left == self.vocabulary.start) & self.is_lower[right]
        are_placed = (left != self.vocabulary.mask) & (right != self.vocabulary.mask)
        return (is_cut | is_garbled | is_doubled | opens_low) & are_placed & ~is_spelt_so


class Wholes:
    """What is copied whole or not at all: "$3.5 million", "won't", or a character's bytes."""

    def __init__(
        self, vocabulary: Vocabulary, sources: Sequence[Sequence[int]], device: torch.device
    ) -> None:
        self.vocabulary = vocabulary
        self.offsets = torch.tensor(OFFSETS, device=device)
        texts, needs, mates = vocabulary.texts, [], []
        for source in sources:
            found, free = set(), set()
            for whole in self._wholes(source):
                for (place, token), offset in product(enumerate(whole), OFFSETS):
                    if 0 <= place + offset < len(whole) and texts[token] not in SEPARATORS:
                        found.add((self._slot(token, offset), whole[place + offset]))
                    else:
                        free.add(self._slot(token, offset))
            needs.append({slot for slot, _ in found} - free)
            mates.append({slot * vocabulary.size + mate for slot, mate in found})
        # [S, P], each token and offset at which the source always has more of the same whole.
        self.needs = _padded(needs).to(device)
        # [S, P], the same with a token that the source has there.
        self.mates = _padded(mates).to(device)

    def are_broken(self, tokens: Tensor, offered: Tensor) -> Tensor:
        """For summaries [S, K, L], whether each token on offer [S, K, L, W] would break one."""
        windows = pad(tokens, (REACH, REACH), value=self.vocabulary.end).unfold(2, 2 * REACH + 1, 1)
        near, new = windows[:, :, :, None, self.offsets + REACH], offered[..., None]
        breaks = self._lacks(new, self.offsets, near) | self._lacks(near, -self.offsets, new)
        return (breaks & (near != self.vocabulary.mask)).any(-1)

    def _lacks(self, token: Tensor, offset: Tensor, other: Tensor) -> Tensor:
        """[S, K, L, W, N]: whether the token needs something else than `other` at that offset."""
        slot = self._slot(token, offset)
        return _among(slot, self.needs) & ~_among(slot * self.vocabulary.size + other, self.mates)

    def _slot(self, token: Any, offset: Any) -> Any:
        return token * (2 * REACH + 1) + REACH + offset

    def _wholes(self, source: Sequence[int]) -> Iterator[Sequence[int]]:
        """The source, cut between any two tokens that are not of one whole."""
        texts = [self.vocabulary.texts[token] for token in source]
        text, start = "".join(texts), 0
        inside = {at for m in WHOLE.finditer(text) for at in range(m.start() + 1, m.end())}
        for place, end in enumerate(accumulate(map(len, texts)), 1):
            if end not in inside:
                yield source[start:place]
                start = place


def _padded(sets: Sequence[set[int]]) -> Tensor:
    """[S, P], in order. Each row ends in padding, which is above any value."""
    rows = [torch.tensor([*sorted(own), PADDING]) for own in sets]
    return pad_sequence(rows, batch_first=True, padding_value=PADDING)


def _among(values: Tensor, sets: Tensor) -> Tensor:
    """Whether each of [S, ...] is in its own source's row of [S, P]."""
    flat = values.flatten(1).contiguous()
    return (sets.gather(1, torch.searchsorted(sets, flat)) == flat).view(values.shape)


def _is_piece(text: str) -> bool:
    """It goes on with the word before it."""
    return text[:1].isalnum()


def _is_stem(text: str) -> bool:
    """It can take an ending. The last piece of a longer word may, for all that is known."""
    word = text.strip().lower()
    if not word.isalpha() or text in wording.ENDINGS:
        return False
    return _is_piece(text) or (wording.lemma(word) == word and word not in wording.FUNCTION_WORDS)


def _cost_if_new(text: str) -> float:
    word = text.strip()
    # Such bytes could spell any letter, and another currency makes another sum.
    if any(sign in word for sign in PART_OF_CHARACTER + CURRENCIES):
        return torch.inf
    if not any(map(str.isalnum, word)) or text in wording.ENDINGS or text == "'s":
        return 0.0
    if not text.startswith(" "):  # such pieces could spell any name
        return torch.inf
    if wording.lemma(word) in wording.FUNCTION_WORDS:
        return 0.0
    is_plain = word.isalpha() and word.islower() and wording.lemma(word) not in wording.NUMBERS
    return NEW_WORD_COST if is_plain else torch.inf
