"""Learns feature weights on top of state scores that stay fixed, by minibatch AdaGrad on the CRF's likelihood."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ecrf.crf import Chain, Sequences

C2 = 1.0  # the L2 penalty
RATE, EPOCHS = 0.2, 5
MIN_COUNT = 10  # Features seen less often get no weights.


@dataclass(frozen=True)
class Batch:
    """The N elements of some sequences."""

    starts: NDArray[np.int64]  # [sequences + 1]
    keys: NDArray[np.uint64]  # [N, windows]: 0 where a window is off
    offsets: NDArray[np.float32]  # [N, states]: the fixed scores
    states: NDArray[np.int64]  # [N]: the true ones


def fit_over_offsets(chain: Chain, batches: Sequence[Batch], groups: Sequence[str]) -> Chain:
    """Return the feature weights that best correct the offsets, given the transitions of `chain`.

    `groups` gives each state's group of labels. A weight is the sum of one for the group and one for the group with the
    state's place in a field, so a rare state learns from its fellows, and no feature can tell a group's labels apart.
    """
    keys, counts = np.unique(np.concatenate([batch.keys.ravel() for batch in batches]), return_counts=True)
    keys, counts = keys[kept := (keys != 0) & (counts >= MIN_COUNT)], counts[kept]
    parameters = [(group, f"{state[0]}-{group}") for state, group in zip(chain.labels, groups, strict=True)]
    names = sorted({name for pair in parameters for name in pair})
    sharing = np.array([[name in pair for pair in parameters] for name in names], np.float32)  # [P, states]
    weights = np.zeros((len(keys), len(names)), np.float32)
    squares = np.ones_like(weights)  # the sums of squared gradients
    designs, random = [_make_design(batch, keys) for batch in batches], np.random.default_rng(0)
    for _ in range(EPOCHS):
        for number in random.permutation(len(batches)):
            batch, (used, design) = batches[number], designs[number]
            residuals = chain.marginals(batch.offsets + design @ (weights[used] @ sharing), batch.starts)
            residuals[np.arange(len(residuals)), batch.states] -= 1
            # Each batch bears a key's penalty in proportion to its share of the key's uses.
            shares = (design.sum(axis=0) / counts[used]).astype(np.float32)[:, None]
            gradient = (design.T @ residuals) @ sharing.T + 2 * C2 * shares * weights[used]
            squares[used] += gradient**2
            weights[used] -= RATE * gradient / np.sqrt(squares[used])
    state_ids = np.tile(np.arange(len(groups)), len(keys))
    flat = (weights @ sharing).ravel()
    return Chain.from_weights(chain.labels, keys.repeat(len(groups)), state_ids, flat, np.zeros_like(chain.transitions))


def add_to_offsets(chain: Chain, batch: Batch) -> None:
    """Add the chain's scores to the batch's offsets, so that further weights are fitted on top of both."""
    indptr = np.arange(len(batch.keys) + 1) * batch.keys.shape[1]
    batch.offsets[:] += chain.scores(Sequences(batch.starts, indptr, batch.keys))


def _make_design(batch: Batch, keys: NDArray[np.uint64]) -> tuple[NDArray[np.int64], sparse.csr_array]:
    """Return the indices of the U `keys` that a batch uses, and the matrix [N, U] of which element has which."""
    found = np.searchsorted(keys, batch.keys).clip(max=len(keys) - 1)
    rows, windows = np.nonzero(keys[found] == batch.keys)
    used, columns = np.unique(found[rows, windows], return_inverse=True)
    return used, sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (len(found), len(used)))
