"""The confidence-driven generator: sentences in, one summary of each exact length out."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from generation.ml import pretrained
from generation.ml.generator import checkpoints
from generation.ml.generator.beam import POSITIONS_PER_PROJECTION, Search
from generation.ml.generator.forward import Network
from generation.ml.options import DEFAULT_BEAMS, FAST

log = logging.getLogger(__name__)

# Summary tokens in one step of a batch. More would be no faster, and would be saved less often.
TOKENS_PER_BATCH_ON_CPU = 1_600
MAX_SOURCES_PER_BATCH = 32
# The most numbers that one token holds at once, in hidden sizes: the feed-forward layer's two
# times four, three for attention, and its states and their copies.
STATES_PER_TOKEN = 20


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
    def __init__(self, model: str, device: torch.device | None = None, precision: str = "") -> None:
        """`precision` is the name of a torch dtype. By default it suits the device."""
        self.checkpoint = checkpoints.load(model)
        self.device = device or pretrained.best_device()
        self.on_cpu = self.device.type == "cpu"
        self.precision = precision or usual_precision(self.device)
        self.dtype: torch.dtype = getattr(torch, self.precision)
        self.checkpoint.network.to(self.device, self.dtype)
        self.network = Network(self.checkpoint)
        self.default_beam = DEFAULT_BEAMS["cpu" if self.on_cpu else "cuda"]
        self.tokens_per_batch = TOKENS_PER_BATCH_ON_CPU if self.on_cpu else self._fitting_tokens()

    def batch_size(self, lengths: Sequence[int], beam: int, *, fast: bool = False) -> int:
        """How many sources to pass to `summarize` at a time."""
        # The fast mode computes about a third of the tokens, though it needs room for all.
        tokens = self.tokens_per_batch * (3 if fast and self.on_cpu else 1)
        return max(1, min(tokens // _tokens(lengths, beam), MAX_SOURCES_PER_BATCH))

    def summarize(
        self, sources: Sequence[str], lengths: Sequence[int], beam: int, *, fast: bool = False
    ) -> list[list[Summary] | Failure]:
        """One result a source, in order. A source that fails does not fail the others."""
        search = Search(self.network, beam, self.checkpoint.penalties, FAST if fast else None)
        room = self.checkpoint.max_tokens - max(lengths) - 1
        encoded = [self.checkpoint.vocabulary.source_ids(source) for source in sources]
        fitting, decoded = [ids for ids in encoded if len(ids) <= room], []
        while fitting:
            size = self.batch_size(lengths, beam, fast=fast)
            decoded += self._isolate_failures(search, fitting[:size], lengths)
            del fitting[:size]
        results = iter(decoded)
        return [
            next(results)
            if len(ids) <= room
            else Failure(f"too long: {len(ids)} tokens, and the model has room for {room}")
            for ids in encoded
        ]

    def _fitting_tokens(self) -> int:
        """Half of the free memory, after the logits, since sources and masks take some too."""
        free, _ = torch.accelerator.get_memory_info(self.device)
        config, width = self.checkpoint.network.config, self.dtype.itemsize
        logits = POSITIONS_PER_PROJECTION * config.vocab_size * (width + 4)
        return max(1, int(free - logits) // 2 // int(STATES_PER_TOKEN * config.hidden_size * width))

    def _isolate_failures(
        self, search: Search, sources: list[list[int]], lengths: Sequence[int]
    ) -> list[list[Summary] | Failure]:
        """Halve a batch that fails. If memory was the cause, later batches stay that small."""
        middle = len(sources) // 2
        try:
            return [*self._decode(search, sources, lengths)]
        except (RuntimeError, IndexError, MemoryError) as error:
            if not middle:
                return [Failure(f"the model failed: {error}")]
            if isinstance(error, torch.OutOfMemoryError | MemoryError):
                half = middle * _tokens(lengths, search.size)
                self.tokens_per_batch = min(self.tokens_per_batch, half)
        # Outside the handler, whose traceback would keep the failed batch's tensors alive.
        halves = (sources[:middle], sources[middle:])
        return [found for half in halves for found in self._isolate_failures(search, half, lengths)]

    def _decode(
        self, search: Search, sources: list[list[int]], lengths: Sequence[int]
    ) -> list[list[Summary]]:
        summaries: list[list[Summary]] = [[] for _ in sources]
        for done in search(sources, lengths):
            if not done.scores[:, 0].isfinite().all():
                raise RuntimeError("its scores are not finite")
            best = (part[:, 0].tolist() for part in (done.tokens, done.order, done.scores))
            for found, ids, order, score in zip(summaries, *best, strict=True):
                pieces = self.checkpoint.vocabulary.pieces(ids)
                text = " ".join("".join(pieces).split())
                found.append(Summary(text, done.length, score, order, pieces))
        return summaries


def loaded(model: str, precision: str = "") -> Generator:
    """The generator that this process keeps in memory."""
    return _load(model, precision or usual_precision(pretrained.best_device()))


@pretrained.cached
def _load(model: str, precision: str) -> Generator:
    log.info("Loading the model %r. The first time, this may download it.", model)
    return Generator(model, precision=precision)


def usual_precision(device: torch.device) -> str:
    return "float32" if device.type == "cpu" else "float16"


def _tokens(lengths: Sequence[int], beam: int) -> int:
    """One source's summary tokens in a step."""
    return beam * sum(length + 1 for length in lengths)
