"""Array types, and the linear algebra that every learner shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

CACHED_VALUES = 2**18
SINGLE_FROM_VALUES = 10_000_000  # With a smaller matrix, nobody waits for a product in double precision.
NULL_EIGENVALUE = 1e-11  # Of the largest. Rounding in a Gram matrix comes near that.


def squared_norms(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)


def squared_distances(rows: Floats, others: Floats | None = None) -> Floats:
    """Squared Euclidean distances from each of `rows` to each of `others`, or to each other.

    They come from one matrix product, which is accurate for centred data, and many times as fast as SciPy's `cdist`.
    """
    others = rows if others is None else others
    distances = rows @ others.T
    distances *= -2
    distances += squared_norms(rows)[:, None]
    distances += squared_norms(others)
    return np.maximum(distances, 0, out=distances)


def for_products(matrix: Floats) -> Floats:
    """A stored matrix in the precision to multiply in: double, unless it is very large."""
    return matrix if matrix.size >= SINGLE_FROM_VALUES else matrix.astype(float, copy=False)


def row_blocks(n_rows: int, n_columns: int) -> list[slice]:
    """Rows a few at a time, so that what is computed from them stays in the processor's cache."""
    step = max(CACHED_VALUES // max(n_columns, 1), 1)
    return [slice(start, start + step) for start in range(0, n_rows, step)]


def class_weights(y: Ints) -> Floats:
    """The weights (classes, n) that average each class's rows."""
    members = y == np.arange(y.max() + 1)[:, None]
    return members / np.maximum(members.sum(axis=1, keepdims=True), 1)


def class_means(X: Floats, y: Ints) -> Floats:
    """The mean row (classes, columns) of each class, in double precision whatever X's."""
    weights = class_weights(y)
    if X.dtype == weights.dtype:
        return weights @ X
    means = np.zeros((len(weights), X.shape[1]))
    for rows in row_blocks(*X.shape):  # One product would hold all of X again, in double precision.
        means += weights[:, rows] @ X[rows]
    return means


def softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def eigenpairs(gram: Floats) -> tuple[Floats, Floats]:
    """A Gram matrix's eigenvalues (rank,), largest first, and eigenvectors (n, rank), without the null ones."""
    values, vectors = np.linalg.eigh(gram)
    kept = np.flatnonzero(values > max(values[-1], 0) * NULL_EIGENVALUE)[::-1]
    return values[kept], vectors.take(kept, axis=1)


def decompose(rows: Floats) -> tuple[Floats, Floats, Floats]:
    """Diagonalise rowsᵀ·rows through the smaller of the two Gram matrices, dropping null directions.

    Returns the rows' coordinates (n, rank), the eigenvalues (rank,), largest first, and the orthonormal
    axes (rank, columns).
    """
    if len(rows) >= rows.shape[1]:
        values, vectors = eigenpairs(rows.T @ rows)
        return rows @ vectors, values, np.ascontiguousarray(vectors.T)
    values, vectors = eigenpairs(rows @ rows.T)
    lengths = np.sqrt(values)
    return vectors * lengths, values, (vectors / lengths).T @ rows


def principal_axes(rows: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues and axes of `decompose`."""
    return decompose(rows)[1:]
