"""The one form that every learned metric takes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from oncometric.schema import space as declared
from oncometric.stats.arrays import Floats, for_products, squared_norms

BAND = 512  # Rows of a basis that are multiplied at once.


@dataclass(frozen=True)
class Metric(declared.Metric):
    """Gene weights, and a basis along which distances are stretched."""

    _samples: ClassVar[Floats]  # Not a field: a space stores its profiles once, and lends them through `over`.

    @classmethod
    def diagonal(cls, weights: Floats) -> Self:
        return cls.low_rank(weights, np.empty((0, len(weights))), np.empty(0))

    @classmethod
    def low_rank(cls, weights: Floats, basis: Floats, stretch: Floats) -> Self:
        """Weighted Euclidean distance, stretched along some orthonormal axes."""
        return cls(weights, basis, stretch, floor=1.0, spans_training=False)

    @classmethod
    def projection(cls, weights: Floats, basis: Floats) -> Self:
        """Euclidean distance between the weighted samples' inner products with some rows."""
        return cls(weights, basis, np.ones(len(basis)), floor=0.0, spans_training=False)

    def over(self, samples: Floats) -> Self:
        """This metric with the training samples (n, genes), which it needs if it `spans_training`."""
        bound = replace(self)
        vars(bound)["_samples"] = samples
        return bound

    def transform(self, X: Floats) -> Floats:
        """Map samples (n, genes) to points whose Euclidean distances are the learned ones.

        They have a column for each gene, or with no floor one for each row of the basis.
        """
        scaled = X * self._roots
        if not self.floor:
            return self._coordinates(scaled) * np.sqrt(self.stretch)
        return self._stretched(scaled, np.sqrt(np.maximum(self.floor + self.stretch, 0)) - self.floor)

    def embed(self, X: Floats) -> Floats:
        """Like `transform`, but right only for distances to training samples, and so often far narrower."""
        if not self.spans_training:
            return self.transform(X)
        scaled = X * self._roots
        inside = self._coordinates(scaled)
        outside = self.floor * np.maximum(squared_norms(scaled) - squared_norms(inside), 0)
        return self.place(inside, np.sqrt(outside))

    def place(self, inside: Floats, outside: Floats) -> Floats:
        """Points (n, rank + 1) from coordinates along the basis, and the length that lies outside it."""
        return np.column_stack([inside * np.sqrt(self.floor + self.stretch), outside])

    def apply(self, differences: Floats) -> Floats:
        """Multiply rows (n, genes) by the metric's matrix, which is never built."""
        return self._stretched(differences * self._roots, self.stretch) * self._roots

    def apply_embedded(self, differences: Floats, embedded: Floats) -> Floats:
        """`apply` to differences between training samples, at half the cost given those between their points."""
        if self.floor and not self.spans_training:
            return self.apply(differences)
        coordinates = embedded[:, : len(self.stretch)] / np.sqrt(self.floor + self.stretch)
        return (self._combination(coordinates * self.stretch) + self.floor * self._roots * differences) * self._roots

    def diagonal_of_matrix(self) -> Floats:
        """The squared distance that one unit of each gene alone adds."""
        basis = self._combination(np.eye(len(self.basis))) if self.spans_training else self.basis
        along_basis = np.einsum("k,kg,kg->g", self.stretch, basis, basis)
        return self.weights * np.maximum(self.floor + along_basis, 0)

    @cached_property
    def _roots(self) -> Floats:
        return np.sqrt(self.weights)

    @cached_property
    def _double_samples(self) -> Floats:
        return self._samples.astype(float, copy=False)

    @cached_property
    def _bands(self) -> list[tuple[slice, Floats]]:
        """Rows of the basis, without the columns of zeros that end them. A triangular basis then costs half."""
        basis = for_products(self.basis)
        bands = []
        for start in range(0, len(basis), BAND):
            rows = slice(start, start + BAND)
            width = np.flatnonzero(basis[rows].any(axis=0)).max(initial=0) + 1
            bands.append((rows, basis[rows, :width]))
        return bands

    def _coordinates(self, scaled: Floats) -> Floats:
        """The inner products (n, rank) of weighted rows with the basis."""
        if self.spans_training:
            scaled = (scaled * self._roots) @ self._double_samples.T
        coordinates = np.empty((len(scaled), len(self.basis)))
        for rows, band in self._bands:
            scaled = scaled.astype(band.dtype, copy=False)
            coordinates[:, rows] = scaled[:, : band.shape[1]] @ band.T
        return coordinates

    def _combination(self, coordinates: Floats) -> Floats:
        """The weighted rows (n, genes) that have these coordinates along the basis."""
        sums = np.zeros((len(coordinates), self.basis.shape[1]))
        for rows, band in self._bands:
            sums[:, : band.shape[1]] += coordinates[:, rows].astype(band.dtype, copy=False) @ band
        return sums @ self._double_samples * self._roots if self.spans_training else sums

    def _stretched(self, scaled: Floats, gains: Floats) -> Floats:
        if not len(gains):
            return scaled if self.floor else np.zeros_like(scaled)
        result = self._combination(self._coordinates(scaled) * gains)
        if self.floor:
            result += scaled
        return result
