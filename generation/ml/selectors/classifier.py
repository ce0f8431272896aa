"""The paper's best-quality selector: a head compares RoBERTa's encodings of two texts."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import PeftModel
from safetensors.torch import load_model, save_model
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from generation.ml import pretrained
from generation.ml.generator import checkpoints
from generation.ml.options import SELECTOR_FILE
from generation.ml.selectors import files
from generation.ml.training import adapters

ENCODER_FOLDER, HEAD_FILE = "encoder", "head.safetensors"
MAX_SOURCE_TOKENS, MAX_SUMMARY_TOKENS = 256, 64


class PairClassifier(nn.Module):
    """The head reads h_x, h_y, |h_x - h_y| and h_x * h_y. If `joined`, it also reads the encoding
    of the two texts together, as the authors' code does."""

    def __init__(self, checkpoint: checkpoints.Checkpoint, *, joined: bool) -> None:
        super().__init__()
        self.encoder, self.vocabulary = checkpoint.network.roberta, checkpoint.vocabulary
        self.joined = joined
        self.summary_room = min(MAX_SUMMARY_TOKENS, checkpoint.max_tokens // 3)
        self.source_room = min(MAX_SOURCE_TOKENS, checkpoint.max_tokens - self.summary_room - 1)
        size = self.encoder.config.hidden_size
        width = (4 + joined) * size
        self.head = nn.Sequential(nn.Linear(width, size), nn.Tanh(), nn.Linear(size, 1))

    def forward(self, sets: Sequence[tuple[str, Sequence[str]]]) -> Tensor:
        """The logit of each candidate of each (source, candidates), in one flat row."""
        sources = [self._ids(source, self.source_room) for source, _ in sets]
        summaries = [self._ids(text, self.summary_room) for _, texts in sets for text in texts]
        owners = [place for place, (_, texts) in enumerate(sets) for _ in texts]
        x, y = self._encode(sources)[owners], self._encode(summaries)
        parts = [x, y, (x - y).abs(), x * y]
        if self.joined:
            both = zip(owners, summaries, strict=True)
            parts.append(self._encode([[*sources[at], ids[-1], *ids[1:]] for at, ids in both]))
        logits: Tensor = self.head(torch.cat(parts, dim=-1))[:, 0]
        return logits

    @torch.inference_mode()
    def picks(self, sets: Sequence[tuple[str, Sequence[str]]]) -> list[int]:
        logits = self(sets).split([len(texts) for _, texts in sets])
        return [int(own.argmax()) for own in logits]

    def reads_in_part(self, source: str, texts: Sequence[str]) -> bool:
        rooms = [(source, self.source_room), *((text, self.summary_room) for text in texts)]
        return any(len(self.vocabulary.source_ids(text)) > room for text, room in rooms)

    def _ids(self, text: str, room: int) -> list[int]:
        *ids, end = self.vocabulary.source_ids(text)
        return [*ids[: room - 1], end]

    def _encode(self, rows: list[list[int]]) -> Tensor:
        """The mean of the last states, which unlike <s> tells texts apart from the first step."""
        pad = self.vocabulary.pad
        ids = pad_sequence([torch.tensor(row) for row in rows], True, pad).to(self.encoder.device)
        states = self.encoder(input_ids=ids, attention_mask=ids != pad).last_hidden_state
        real = (ids != pad)[..., None]
        mean: Tensor = (states * real).sum(1) / real.sum(1)
        return mean


def save(classifier: PairClassifier, adapted: Any, out: Path, settings: dict[str, Any]) -> None:
    # In a subfolder, so that the selector is never mistaken for a generator's adapter.
    adapters.save(adapted, out / ENCODER_FOLDER)
    save_model(classifier.head, str(out / HEAD_FILE))
    (out / SELECTOR_FILE).write_text(json.dumps(settings, indent=2) + "\n")


@pretrained.cached
def load(name: str) -> PairClassifier:
    folder = Path(name)
    settings = files.settings(folder / SELECTOR_FILE)
    checkpoint = checkpoints.load(settings["base"], needs_head=False)
    with pretrained.loading("selector", name):
        PeftModel.from_pretrained(checkpoint.network, folder / ENCODER_FOLDER).merge_and_unload()
        classifier = PairClassifier(checkpoint, joined=settings["architecture"] == "joined")
        load_model(classifier.head, folder / HEAD_FILE)
    return classifier.to(pretrained.best_device()).eval()
