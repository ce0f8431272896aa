"""Which tokens a batch's summaries may hold, what each costs, and the best at each position.

Shapes: S sources, R rows, L summary tokens, V vocabulary, and C columns, which are the
whole vocabulary or the tokens that any source of the batch has on its shortlist.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import linear

from generation.ml.generator.forward import Network
from generation.ml.generator.guards import Clashes, Guards
from generation.ml.options import Penalties

# Bounds the logits held at once: with RoBERTa's vocabulary, 200 kB a position. On a CPU they stay
# under 32 MB, past which the C library asks the kernel for fresh pages each time.
POSITIONS_PER_PROJECTION, POSITIONS_PER_PROJECTION_ON_CPU = 4096, 150


@dataclass(frozen=True)
class Rules:
    penalties: Penalties
    guards: Guards | None = None
    shortlist: Sequence[int] | None = None


class Choices:
    def __init__(self, network: Network, sources: Sequence[Sequence[int]], rules: Rules) -> None:
        self.network, self.penalties = network, rules.penalties
        vocabulary, device = network.vocabulary, network.device
        is_own = torch.zeros(len(sources), vocabulary.size, dtype=torch.bool)
        costs = torch.zeros(len(sources), vocabulary.size)
        for row, source in enumerate(sources):
            is_own[row, list(source)] = True
            if rules.guards:
                is_own[row], costs[row] = rules.guards.of(source)
        costs += rules.penalties.new_token * ~is_own
        costs.masked_fill_(vocabulary.unplaceable, torch.inf)

        self.weight, self.bias = network.to_vocabulary.weight, network.to_vocabulary.bias
        self.tokens = self.columns = torch.arange(vocabulary.size, device=device)
        self.unlisted = None
        if rules.shortlist:
            is_listed = is_own.index_fill(1, torch.tensor(rules.shortlist), True)
            # What stands in a summary needs a column, and that includes masks and padding.
            is_column = is_listed.any(0).index_fill_(0, torch.tensor([0, vocabulary.mask]), True)
            self.tokens = is_column.nonzero()[:, 0].to(device)  # [C]
            self.columns = (is_column.cumsum(0) - 1).to(device)  # [V]
            self.weight, self.bias = self.weight[self.tokens], self.bias[self.tokens]
            # A source does not see the others' tokens, so its batch changes nothing.
            self.unlisted = torch.where(is_listed[:, is_column], 0.0, -torch.inf).to(device)
            costs = costs[:, is_column]
        self.costs = costs.to(device)  # [S, C]
        self.clashes = Clashes(rules.guards, sources, device) if rules.guards else None
        on_cpu = device.type == "cpu"
        self.rows_at_once = POSITIONS_PER_PROJECTION_ON_CPU if on_cpu else POSITIONS_PER_PROJECTION

    def best(self, states: Tensor, owners: Tensor, own: Tensor, size: int) -> tuple[Tensor, Tensor]:
        """Each row's `size` best gains and tokens, given its source [R] and its summary [R, L]."""
        scores = linear(self.network.before_vocabulary(states), self.weight, self.bias).float()
        if self.unlisted is not None:
            scores += self.unlisted[owners]
        torch.log_softmax(scores, -1, out=scores)
        scores -= self.costs.index_select(0, owners)
        held = self.columns[own]
        scores.scatter_(1, held, scores.gather(1, held) - self.cost_of_repeating(own))
        best = scores.topk(size)
        return best.values, self.tokens[best.indices]

    def cost_of_repeating(self, tokens: Tensor) -> Tensor:
        return self.penalties.repeated_word * self.network.is_word[tokens]
