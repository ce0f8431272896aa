"""Find the people, organisations, places and other names in English text."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import AutoModelForTokenClassification

from generation.ml import pretrained

MODEL = "dslim/bert-base-NER"
BATCH_SIZE = 32
WINDOW = 256  # tokens; a longer text is read in several windows

Word = tuple[int, int, str]  # start, end, and a label such as B-PER, I-PER or O


def find(texts: Sequence[str]) -> list[list[tuple[str, str]]]:
    """For each text, (name, type) in order of appearance. Types are PER, ORG, LOC and MISC."""
    # Chats repeat themselves, and texts of similar length waste little on padding.
    distinct = sorted({text for text in texts if text.strip()}, key=lambda t: (len(t), t))
    words: dict[str, list[Word]] = {text: [] for text in texts}
    for first in range(0, len(distinct), BATCH_SIZE):
        for text, word in _label_words(distinct[first : first + BATCH_SIZE]):
            words[text].append(word)
    return [join(text, words[text]) for text in texts]


def join(text: str, words: Sequence[Word]) -> list[tuple[str, str]]:
    """Names from labelled words. B begins one, and I continues one of the same type."""
    names: list[Word] = []
    previous = ""
    for start, end, label in words:
        position, _, kind = label.partition("-")
        if kind and kind == previous and position == "I":
            names[-1] = (names[-1][0], end, kind)
        elif kind:
            names.append((start, end, kind))
        previous = kind
    return [(text[start:end], kind) for start, end, kind in names]


def _label_words(texts: list[str]) -> Iterator[tuple[str, Word]]:
    tokenizer, network = pretrained.shared(AutoModelForTokenClassification, "entity model", MODEL)
    windows = tokenizer(
        texts,
        truncation=True,
        max_length=WINDOW,
        return_overflowing_tokens=True,
        return_offsets_mapping=True,
    )
    labelled: dict[tuple[int, int], Word] = {}
    for row, labels in enumerate(_predict(tokenizer, network, windows["input_ids"])):
        owner = windows["overflow_to_sample_mapping"][row]
        pieces = zip(windows.word_ids(row), windows["offset_mapping"][row], labels, strict=False)
        for word, (start, end), label in pieces:
            if word is not None:
                # The model was trained on each word's first piece, whose label the rest take.
                start, _, label = labelled.get((owner, word), (start, end, label))
                labelled[owner, word] = (start, end, label)
    return ((texts[owner], word) for (owner, _), word in sorted(labelled.items()))


def _predict(tokenizer: Any, network: Any, windows: list[list[int]]) -> Iterator[list[str]]:
    for first in range(0, len(windows), BATCH_SIZE):
        batch = tokenizer.pad(
            {"input_ids": windows[first : first + BATCH_SIZE]}, return_tensors="pt"
        )
        with torch.inference_mode():
            best = network(**batch.to(network.device)).logits.argmax(-1).tolist()
        yield from ([network.config.id2label[index] for index in row] for row in best)
