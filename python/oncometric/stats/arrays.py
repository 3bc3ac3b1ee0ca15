"""Array types, and the linear algebra that every learner shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def squared_norms(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)


def squared_distances(rows: Floats, others: Floats | None = None) -> Floats:
    """Squared Euclidean distances from each of `rows` to each of `others`, or to each other.

    They come from one matrix product, which is accurate for centred data.
    """
    others = rows if others is None else others
    distances = rows @ others.T
    distances *= -2
    distances += squared_norms(rows)[:, None]
    distances += squared_norms(others)
    return np.maximum(distances, 0, out=distances)


def class_means(X: Floats, y: Ints) -> Floats:
    """The mean row (classes, columns) of each class."""
    members = y == np.arange(y.max() + 1)[:, None]
    return members / np.maximum(members.sum(axis=1, keepdims=True), 1) @ X


def softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def decompose(rows: Floats) -> tuple[Floats, Floats, Floats]:
    """Diagonalise rowsᵀ·rows through the smaller of the two Gram matrices, dropping null directions.

    Returns the rows' coordinates (n, rank), the eigenvalues (rank,), largest first, and the orthonormal
    axes (rank, columns).
    """
    wide = len(rows) < rows.shape[1]
    values, vectors = np.linalg.eigh(rows @ rows.T if wide else rows.T @ rows)
    kept = np.flatnonzero(values > max(values[-1], 0) * 1e-11)[::-1]
    values, vectors = values[kept], vectors.T[kept]
    if wide:
        lengths = np.sqrt(values)
        return vectors.T * lengths, values, (vectors / lengths[:, None]) @ rows
    return rows @ vectors.T, values, vectors


def principal_axes(rows: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues and axes of `decompose`."""
    return decompose(rows)[1:]
