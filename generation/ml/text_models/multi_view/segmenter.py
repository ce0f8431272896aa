"""Divide a chat into both views. A model's folder holds all that this needs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModel

from generation.ml import pretrained
from generation.ml.text_models.multi_view import stages
from generation.ml.text_models.multi_view.topics import Floats, topics
from generation.ml.text_models.settings import SEGMENTER_FOLDER, Views

STAGES_FILE = "stages.npz"
TOKENS_PER_TURN = 128
# C99's time grows as the square of the turns, and BART cannot read more than these anyway.
MAX_TURNS = 500


class Segmenter:
    def __init__(self, sentence_encoder: str) -> None:
        self.tokenizer, self.network = pretrained.load(
            AutoModel, "sentence encoder", sentence_encoder, unused=("pooler",)
        )
        self.stages: Any = None
        self._fitted_to: dict[str, Floats] = {}  # so that training embeds each chat once

    @classmethod
    def load(cls, model: str) -> "Segmenter":
        segmenter = cls(str(folder := Path(model, SEGMENTER_FOLDER)))
        with pretrained.loading("model", model):
            segmenter.stages = stages.load(folder / STAGES_FILE)
        return segmenter

    def save(self, model: Path) -> None:
        self.network.save_pretrained(folder := model / SEGMENTER_FOLDER)
        self.tokenizer.save_pretrained(folder)
        stages.save(self.stages, folder / STAGES_FILE)

    def fit(self, chats: Sequence[str]) -> None:
        self._fitted_to = {chat: self._embed(chat) for chat in chats}
        self.stages = stages.fit(list(self._fitted_to.values()))

    def views(self, chat: str) -> Views:
        """Each line of the chat is a turn."""
        count = chat.count("\n") + 1
        if count == 1:
            return {"topic": [0], "stage": [0]}
        turns = self._fitted_to[chat] if chat in self._fitted_to else self._embed(chat)
        found = {"topic": topics(turns), "stage": self.stages.predict(turns).tolist()}
        return {name: own + own[-1:] * (count - len(own)) for name, own in found.items()}

    @torch.inference_mode()
    def _embed(self, chat: str) -> Floats:
        """Each turn's mean token state. A chat is embedded alone, so no other affects it."""
        turns = chat.split("\n")[:MAX_TURNS]
        embeddings = np.empty((len(turns), self.network.config.hidden_size), np.float32)
        batcher = pretrained.Batcher(self.tokenizer, TOKENS_PER_TURN, detokenise=False)
        for places, inputs in batcher.batches(turns):
            is_real = inputs["attention_mask"][..., None]
            states = self.network(**inputs).last_hidden_state * is_real
            embeddings[places] = (states.sum(1) / is_real.sum(1)).cpu().numpy()
        return embeddings
