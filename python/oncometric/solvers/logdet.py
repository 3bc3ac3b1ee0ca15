"""The LogDet problem of information-theoretic metric learning, solved by Newton's method on its dual.

With d a pair's squared distance under the matrix A, and Δ its difference, the problem is

    minimise  tr A − log det A + γ Σ φ(d / bound)      φ(t) = t − log t − 1 on violated pairs, else 0.

Its dual has one variable for each pair, its pull, which is ≥ 0 on similar pairs and ≤ 0 on the others:

    maximise  log det A⁻¹ + γ Σ log(1 − pull · bound / γ)      A⁻¹ = I + Σ pull ΔΔᵀ.

The dual's gradient is d − target, where 1 / target = 1 / bound − pull / γ is the bound after slack. Pairs
of high-dimensional samples are nearly orthogonal, which keeps the dual well conditioned.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from oncometric.stats.arrays import Floats, Mask, squared_norms
from oncometric.stats.pairs import Pairs

MAX_STEPS = 200
MAX_HALVINGS = 40
MAX_GRADIENT_STEPS = 200
ROUGHNESS = 0.1  # A Newton step needs no smaller a share of its residual left.
SUFFICIENT_GAIN = 0.1  # Armijo's share of the gain that a step's slope promises.
ROUNDING = 1e-13  # Of the dual's value. A step that loses no more is taken.
SMALLEST_HALVED = 32  # Rows. Below this, halving a matrix costs more in calls than it saves.
MOST_PAIRS_FACTORED = 200  # With more, conjugate gradients beat factoring the Hessian.


@dataclass(frozen=True)
class DualPoint:
    """pulls (pairs,), the matrix A⁻¹ that they give, and its Cholesky factor."""

    pulls: Floats
    inverse_metric: Floats
    factor: Floats


@dataclass(frozen=True)
class LogDetProblem:
    """points (samples, rank); for each pair its squared bound, and a sign: +1 if similar, −1 if not."""

    points: Floats
    pairs: Pairs
    signs: Floats
    bounds: Floats

    def solve(self, gamma: float, tolerance: float, start: DualPoint | None = None) -> tuple[DualPoint, bool]:
        """Climb until no distance misses its target by more than the relative tolerance; say if that held.

        `start` may be the solution for a smaller γ.
        """
        if start is None or self._value(start, gamma) < 0:
            identity = np.eye(self.points.shape[1])
            start = DualPoint(np.zeros(len(self.pairs)), identity, identity)
        point = start
        for _ in range(MAX_STEPS):
            mapped = self.points @ _invert_lower(point.factor).T
            distances = squared_norms(self.pairs.differences(mapped))
            targets = 1 / (1 / self.bounds - point.pulls / gamma)
            misses = distances / targets - 1
            free = (point.pulls != 0) | (self.signs * misses > 0)
            error = np.abs(misses[free]).max(initial=0)
            if error <= tolerance:
                return point, True
            step = self._newton_step(point.pulls, mapped, distances, targets, free, gamma)
            better = self._search(point, step, distances - targets, gamma)
            if better is None:
                break
            point = better
        return point, False

    def _newton_step(
        self, pulls: Floats, mapped: Floats, distances: Floats, targets: Floats, free: Mask, gamma: float
    ) -> Floats:
        gradient = distances - targets
        ridge = targets**2 / gamma
        diagonal = distances**2 + ridge
        # A pull that its own gradient would take past zero is released, and kept out of the Newton system.
        free = free & (self.signs * (pulls + gradient / diagonal) > 0)
        step = -pulls
        pairs = self.pairs[free]
        if len(pairs) <= MOST_PAIRS_FACTORED:
            differences = pairs.differences(mapped)
            hessian = (differences @ differences.T) ** 2 + np.diag(ridge[free])
            step[free] = np.linalg.solve(hessian, gradient[free])
        else:
            coupling = _coupling(pairs, mapped)
            ridge = ridge[free]
            step[free] = _solve_roughly(lambda v: coupling(v) + ridge * v, gradient[free], diagonal[free])
        return step

    def _search(self, point: DualPoint, step: Floats, gradient: Floats, gamma: float) -> DualPoint | None:
        """Halve the step, clipped to the pulls' signs, until it gains enough."""
        value = self._value(point, gamma)
        rounding = ROUNDING * (abs(value) + len(point.factor))
        for halvings in range(MAX_HALVINGS):
            pulls = self.signs * np.maximum(self.signs * (point.pulls + step / 2**halvings), 0)
            trial = self._point_at(pulls)
            promised = max(gradient @ (pulls - point.pulls), 0)
            if trial and self._value(trial, gamma) >= value + SUFFICIENT_GAIN * promised - rounding:
                return trial
        return None

    def _point_at(self, pulls: Floats) -> DualPoint | None:
        matrix = self.points.T @ (self.pairs.laplacian(pulls) @ self.points)
        matrix.flat[:: len(matrix) + 1] += 1
        try:
            return DualPoint(pulls, matrix, np.linalg.cholesky(matrix))
        except np.linalg.LinAlgError:
            return None

    def _value(self, point: DualPoint, gamma: float) -> float:
        used = point.pulls * self.bounds / gamma
        if used.max() >= 1:
            return -np.inf
        return float(2 * np.log(point.factor.diagonal()).sum() + gamma * np.log1p(-used).sum())


def _coupling(pairs: Pairs, mapped: Floats) -> Callable[[Floats], Floats]:
    """How fast a change of pulls shrinks each distance: a product with (ΔₚᵀAΔq)², which is never built."""
    mapped = mapped.astype(np.float32)  # Only the step's direction rests on this, not the optimum.
    gram = mapped @ mapped.T

    def multiply(change: Floats) -> Floats:
        laplacian = pairs.laplacian(change.astype(np.float32))
        if 2 * mapped.shape[1] < len(mapped):
            return pairs.distances(mapped @ (mapped.T @ laplacian @ mapped) @ mapped.T)
        return pairs.distances(gram @ laplacian @ gram)

    return multiply


def _solve_roughly(multiply: Callable[[Floats], Floats], right: Floats, diagonal: Floats) -> Floats:
    """Conjugate gradients on a positive definite system, scaled to a unit diagonal."""
    scale = diagonal**-0.5
    system = LinearOperator((len(right), len(right)), lambda v: scale * multiply(scale * v), dtype=float)
    return scale * cg(system, scale * right, rtol=ROUGHNESS, maxiter=MAX_GRADIENT_STEPS)[0]


def _invert_lower(factor: Floats) -> Floats:
    """Invert a lower triangular matrix by halves.

    SciPy's routine wakes a second BLAS thread pool. On two threads, KITML took ten times as long with it.
    """
    if len(factor) <= SMALLEST_HALVED:
        return np.linalg.inv(factor)
    half = len(factor) // 2
    inverse = np.zeros_like(factor)
    top = inverse[:half, :half] = _invert_lower(factor[:half, :half])
    bottom = inverse[half:, half:] = _invert_lower(factor[half:, half:])
    inverse[half:, :half] = -bottom @ factor[half:, :half] @ top
    return inverse
