"""Tables that are mostly empty, such as people by items, whose cost grows with what is in them."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from annotation.stats.ballots import Codes, Floats

Matrix = Any  # SciPy's csr_array

MAX_TERMS = 1_000_000  # of a product that are held at once


def matrix(rows: Codes, columns: Codes, values: ArrayLike, shape: tuple[int, int]) -> Matrix:
    """Values in one cell are added up, and zeros are not stored."""
    from scipy.sparse import csr_array  # here, since it would slow every start

    numbers = np.broadcast_to(np.asarray(values, dtype=float), rows.shape)
    kept = numbers != 0
    return csr_array((numbers[kept], (rows[kept], columns[kept])), shape=shape)


def side_by_side(tables: Iterable[Matrix]) -> Matrix:
    from scipy.sparse import hstack

    return hstack(list(tables), format="csr")


def blocks(left: Matrix, right: Matrix) -> Iterator[slice]:
    """Runs of the rows of `left`, each with a product with `right` that is small enough to hold."""
    terms = np.minimum((left != 0) @ np.diff(right.indptr).astype(float), right.shape[1])
    starts = np.flatnonzero(np.diff(terms.cumsum() // MAX_TERMS, prepend=-1))
    return (slice(*ends) for ends in pairwise([*starts.tolist(), len(terms)]))


def entries(table: Matrix, rows: Codes, columns: Codes) -> Floats:
    if not len(rows):
        return np.zeros(0)
    table.sum_duplicates()  # which sorts each row, so that a cell is found by bisection
    return np.asarray(table[rows, columns])


def narrowed(table: Matrix) -> Floats:
    """At most as many columns as rows, with every weighted sum of the rows as long as before."""
    if table.shape[1] <= table.shape[0]:
        return np.asarray(table.toarray())
    squares, directions = np.linalg.eigh((table @ table.T).toarray())
    return np.asarray(directions * np.sqrt(np.maximum(squares, 0)))
