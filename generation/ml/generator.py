"""The confidence-driven generator: sentences in, one summary of each exact length out."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from generation.ml import checkpoints
from generation.ml.beam import search
from generation.ml.options import DEFAULT_BEAMS

# Summary tokens in one step of a batch. On a CPU, about half a minute of work.
TOKENS_PER_BATCH = {"cpu": 1_500, "cuda": 60_000}
MAX_SOURCES_PER_BATCH = 32


@dataclass(frozen=True)
class Summary:
    text: str
    length: int
    score: float
    order: list[int]
    tokens: list[str]


@dataclass(frozen=True)
class Failure:
    cause: str


class Generator:
    def __init__(self, model: str, device: torch.device | None = None) -> None:
        self.checkpoint = checkpoints.load(model)
        self.device = device or checkpoints.best_device()
        self.dtype = torch.float16 if self.device.type == "cuda" else torch.float32
        self.checkpoint.network.to(self.device, self.dtype)
        self.default_beam = DEFAULT_BEAMS[self.device.type]

    def batch_size(self, lengths: Sequence[int], beam: int) -> int:
        """How many sources to pass to `summarize` at a time."""
        tokens_per_source = beam * sum(length + 1 for length in lengths)
        fitting = TOKENS_PER_BATCH[self.device.type] // tokens_per_source
        return max(1, min(fitting, MAX_SOURCES_PER_BATCH))

    def summarize(
        self, sources: Sequence[str], lengths: Sequence[int], beam: int
    ) -> list[list[Summary] | Failure]:
        """One result a source, in order. A source that fails does not fail the others."""
        room = self.checkpoint.max_tokens - max(lengths) - 1
        encoded = [self.checkpoint.vocabulary.source_ids(source) for source in sources]
        results = iter(
            self._isolate_failures([s for s in encoded if len(s) <= room], lengths, beam)
        )
        return [
            next(results)
            if len(ids) <= room
            else Failure(f"too long: {len(ids)} tokens, and the model has room for {room}")
            for ids in encoded
        ]

    def _isolate_failures(
        self, sources: list[list[int]], lengths: Sequence[int], beam: int
    ) -> list[list[Summary] | Failure]:
        """Halve a batch that fails, which also gets past a lack of memory."""
        if not sources:
            return []
        try:
            return [*self._decode(sources, lengths, beam)]
        except (RuntimeError, IndexError) as error:
            if len(sources) == 1:
                return [Failure(f"the model failed: {error}")]
        # Outside the handler, whose traceback would keep the failed batch's tensors alive.
        middle = len(sources) // 2
        halves = (sources[:middle], sources[middle:])
        return [result for half in halves for result in self._isolate_failures(half, lengths, beam)]

    def _decode(
        self, sources: list[list[int]], lengths: Sequence[int], beam: int
    ) -> list[list[Summary]]:
        summaries: list[list[Summary]] = [[] for _ in sources]
        for done in search(self.checkpoint, sources, lengths, beam):
            if not done.scores[:, 0].isfinite().all():
                raise RuntimeError("its scores are not finite")
            best = (part[:, 0].tolist() for part in (done.tokens, done.order, done.scores))
            for found, ids, order, score in zip(summaries, *best, strict=True):
                pieces = self.checkpoint.vocabulary.pieces(ids)
                text = " ".join("".join(pieces).split())
                found.append(Summary(text, done.length, score, order, pieces))
        return summaries
