"""The one form that every learned metric takes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from oncometric.schema import space as declared
from oncometric.stats.arrays import Floats, squared_norms


@dataclass(frozen=True)
class Metric(declared.Metric):
    """Gene weights with a low-rank part. No genes-by-genes array is ever built."""

    floor: float = 1.0
    spans_training: bool = False

    @classmethod
    def diagonal(cls, weights: Floats) -> Self:
        return cls(weights, np.empty((0, len(weights))), np.empty(0))

    def transform(self, X: Floats) -> Floats:
        """Map samples (n, genes) to points (n, genes) whose Euclidean distances are the learned ones."""
        gains = np.sqrt(np.maximum(self.floor + self.stretch, 0)) - self.floor
        return self._along_basis(X * np.sqrt(self.weights), gains)

    def embed(self, X: Floats) -> Floats:
        """Like `transform`, but right only for distances to training samples, and so often far narrower."""
        if not self.spans_training:
            return self.transform(X)
        scaled = X * np.sqrt(self.weights)
        inside = scaled @ self.basis.T
        outside = self.floor * np.maximum(squared_norms(scaled) - squared_norms(inside), 0)
        return self.place(inside, np.sqrt(outside))

    def place(self, inside: Floats, outside: Floats) -> Floats:
        """Points (n, rank + 1) from coordinates along the basis, and the length that lies outside it."""
        return np.column_stack([inside * np.sqrt(self.floor + self.stretch), outside])

    def apply(self, differences: Floats) -> Floats:
        """Multiply rows (n, genes) by the metric's matrix, which is never built."""
        root = np.sqrt(self.weights)
        return self._along_basis(differences * root, self.stretch) * root

    def diagonal_of_matrix(self) -> Floats:
        """The squared distance that one unit of each gene alone adds."""
        along_basis = np.einsum("k,kg,kg->g", self.stretch, self.basis, self.basis)
        return self.weights * np.maximum(self.floor + along_basis, 0)

    def _along_basis(self, scaled: Floats, gains: Floats) -> Floats:
        if not len(gains):
            return scaled if self.floor else np.zeros_like(scaled)
        result = (scaled @ self.basis.T * gains) @ self.basis
        if self.floor:
            result += scaled
        return result
