"""The confidence-driven generator: sentences in, one summary of each exact length out."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch

from generation.ml import pretrained
from generation.ml.generator import checkpoints, int8, wording
from generation.ml.generator.beam import Search
from generation.ml.generator.choices import POSITIONS_PER_PROJECTION, Rules
from generation.ml.generator.forward import Network
from generation.ml.generator.guards import Guards
from generation.ml.options import DEFAULT_BEAMS, FAST, GUARDED, INT8, PAPER, ModelError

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

    def precision_for(self, *, fast: bool) -> str:
        """Int8 goes with the shortlist, so a model from before both decodes as it always did."""
        may = fast and self.checkpoint.shortlist and self.on_cpu and self.dtype == torch.float32
        return INT8 if may and int8.is_quicker() else self.precision

    def batch_size(self, lengths: Sequence[int], beam: int, *, fast: bool = False) -> int:
        """How many sources to pass to `summarize` at a time."""
        # The fast mode computes about a third of the tokens, though it needs room for all.
        tokens = self.tokens_per_batch * (3 if fast and self.on_cpu else 1)
        return max(1, min(tokens // _tokens(lengths, beam), MAX_SOURCES_PER_BATCH))

    def summarize(
        self,
        sources: Sequence[str],
        lengths: Sequence[int],
        beam: int,
        *,
        fast: bool = False,
        search: str = PAPER,
        precision: str = "",
    ) -> list[list[Summary] | Failure]:
        """One result a source, in order. A source that fails does not fail the others.

        A run passes the `precision` that it began with, which settles whether int8 is used.
        """
        in_int8 = self.on_cpu and (precision or self.precision_for(fast=fast)) == INT8
        rules = Rules(
            self.checkpoint.penalties,
            self.guards if search == GUARDED else None,
            self.checkpoint.shortlist if fast else None,
        )
        network = self.int8_network if in_int8 else self.network
        decoder = Search(network, beam, rules, FAST if fast else None)
        room = self.checkpoint.max_tokens - max(lengths) - 1
        if search == GUARDED:
            sources = [source.translate(wording.STRAIGHT_QUOTES) for source in sources]
        encoded = [self.checkpoint.vocabulary.source_ids(source) for source in sources]
        fitting, decoded = [ids for ids in encoded if len(ids) <= room], []
        while fitting:
            size = self.batch_size(lengths, beam, fast=fast)
            decoded += self._isolate_failures(decoder, fitting[:size], lengths)
            del fitting[:size]
        results = iter(decoded)
        return [
            next(results)
            if len(ids) <= room
            else Failure(f"too long: {len(ids)} tokens, and the model has room for {room}")
            for ids in encoded
        ]

    def summarize_all(
        self, sources: Sequence[str], lengths: Sequence[int], beam: int, *, search: str, fast: bool
    ) -> list[list[Summary]]:
        """As `summarize`, for a check or a benchmark, which is void if any source fails."""
        sets = []
        for found in self.summarize(sources, lengths, beam, search=search, fast=fast):
            if isinstance(found, Failure):
                raise ModelError(f"a source cannot be decoded on {self.device}: {found.cause}")
            sets.append(found)
        return sets

    @cached_property
    def guards(self) -> Guards:
        return Guards(self.checkpoint.vocabulary)

    @cached_property
    def int8_network(self) -> Network:
        return int8.quantised(self.network)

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
    weights = "float32" if precision == INT8 else precision  # int8 is derived from those
    return _load(model, weights or usual_precision(pretrained.best_device()))


@pretrained.cached
def _load(model: str, precision: str) -> Generator:
    log.info("Loading the model %r. The first time, this may download it.", model)
    return Generator(model, precision=precision)


def usual_precision(device: torch.device) -> str:
    return "float32" if device.type == "cpu" else "float16"


def _tokens(lengths: Sequence[int], beam: int) -> int:
    """One source's summary tokens in a step."""
    return beam * sum(length + 1 for length in lengths)
