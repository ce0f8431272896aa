"""The stage view: a hidden Markov model of how a chat moves from its opening to its close."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from hmmlearn.hmm import GaussianHMM

from generation.ml.text_models.multi_view.topics import Floats

STAGES, ROUNDS = 4, 50
LONGEST_JUMP = 2


def fit(chats: Sequence[Floats]) -> GaussianHMM:
    """Each chat has a row for each turn. Nothing is random, so the same chats give one model."""
    turns = np.concatenate(chats).astype(float)
    mean, variance = turns.mean(0), turns.var(0) + 1e-6
    # The priors count as one more turn in each stage and one more of each move. Without them, a
    # stage that few chats reach would get no variance, or no way out.
    priors = {"means_prior": mean, "means_weight": 1, "covars_prior": variance, "transmat_prior": 2}
    model = GaussianHMM(STAGES, "diag", n_iter=ROUNDS, init_params="", params="tmc", **priors)
    # Each stage begins as one quarter of every chat.
    quarter = np.concatenate([np.arange(len(chat)) * STAGES // len(chat) for chat in chats])
    means = [np.vstack([turns[quarter == stage], mean]).mean(0) for stage in range(STAGES)]
    moves = np.triu(np.tril(np.ones((STAGES, STAGES)), LONGEST_JUMP))
    _set(
        model, moves / moves.sum(1, keepdims=True), np.array(means), np.tile(variance, (STAGES, 1))
    )
    return model.fit(turns, [len(chat) for chat in chats])


def save(model: GaussianHMM, file: Path) -> None:
    variances = model.covars_.diagonal(axis1=1, axis2=2)
    np.savez(file, moves=model.transmat_, means=model.means_, variances=variances)


def load(file: Path) -> GaussianHMM:
    with np.load(file) as saved:
        _set(model := GaussianHMM(STAGES, "diag"), **saved)
    return model


def _set(model: GaussianHMM, moves: Floats, means: Floats, variances: Floats) -> None:
    model.startprob_ = np.eye(STAGES)[0]
    model.transmat_, model.means_, model.covars_ = moves, means, variances
