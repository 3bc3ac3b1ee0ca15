"""Mehrotra's interior point method for a dense linear program that may grow while it is solved."""

import numpy as np
from scipy.linalg.blas import dtrsv

from oncometric.stats.arrays import Floats

TO_BOUNDARY = 0.995  # The share of the way to zero that a step may take a value.
MOST_CENTRING = 0.5  # A step aims at no more than this share of the gap. One that would need more is blocked.
FIRST_LIFT = 1e-14  # Added to a singular matrix's diagonal, as a share of it, and raised until it factors.
ROUGH_ROWS = 300  # With fewer, the normal matrix is too small for single precision to pay.
ROUGH_GAP = 1e-4  # Above this relative gap, single precision finds as good a direction in half the time.


class InteriorPoint:
    """Minimise costs · x subject to matrix · x − slacks = limits, with x ≥ 0 and slacks ≥ 0.

    The dual has `duals` ≥ 0 for the rows and `reduced_costs` ≥ 0 for the columns. All four vectors
    stay positive; the equations that link them need not hold at the start, and come true on the way.
    """

    def __init__(self, matrix: Floats, limits: Floats, costs: Floats, x: Floats, slacks: Floats, gap: float):
        self.matrix = matrix
        self.limits = limits
        self.costs = costs
        self.x = x
        self.slacks = slacks
        self.vanishing = np.zeros(len(x), bool)  # Which x fell faster than its reduced cost in the last step.
        mu = gap / sum(matrix.shape)
        self.reduced_costs = mu / x
        self.duals = mu / slacks

    @property
    def gap(self) -> float:
        """The duality gap, once the equations hold."""
        return float(self.x @ self.reduced_costs + self.slacks @ self.duals)

    @property
    def relative_gap(self) -> float:
        return self.gap / float(self.costs @ self.x)

    @property
    def mu(self) -> float:
        return self.gap / sum(self.matrix.shape)

    def add_rows(self, rows: Floats, limits: Floats, slacks: Floats) -> None:
        self.duals = np.append(self.duals, self.mu / slacks)
        self.slacks = np.append(self.slacks, slacks)
        self.limits = np.append(self.limits, limits)
        self.matrix = np.vstack([self.matrix, rows])

    def add_columns(self, columns: Floats, reduced_costs: Floats) -> None:
        """Add variables that cost nothing."""
        self.x = np.append(self.x, self.mu / reduced_costs)
        self.reduced_costs = np.append(self.reduced_costs, reduced_costs)
        self.costs = np.append(self.costs, np.zeros(len(reduced_costs)))
        self.matrix = np.hstack([self.matrix, columns])

    def step(self) -> None:
        """Predict how far the gap can fall, then take one corrected step towards that."""
        matrix = self.matrix
        count = len(self.x)
        primal = np.append(self.x, self.slacks)
        dual = np.append(self.reduced_costs, self.duals)
        ratios = dual / primal
        row_error = self.limits + self.slacks - matrix @ self.x
        column_error = self.costs - self.reduced_costs - self.duals @ matrix
        # With fewer rows than columns, the normal matrix is too near singular for single precision.
        rough = self.relative_gap > ROUGH_GAP and len(matrix) > max(count, ROUGH_ROWS)
        upper = _factor_normal_matrix(matrix, ratios[count:], ratios[:count], rough)

        def direction(products: Floats | float) -> tuple[Floats, Floats]:
            """The Newton step that mends both errors and brings primal ∘ dual to `products`."""
            wanted = products / primal - dual
            right = (wanted[count:] + ratios[count:] * row_error) @ matrix + wanted[:count] - column_error
            change = dtrsv(upper, dtrsv(upper, right, trans=1))
            primal_change = np.append(change, matrix @ change - row_error)
            return primal_change, wanted - ratios * primal_change

        primal_change, dual_change = direction(0.0)
        near_primal = _advance(primal, primal_change)
        near_dual = _advance(dual, dual_change)
        centring = min(float(near_primal @ near_dual) / self.gap, 1.0) ** 3
        # The second-order term of a step that is mostly blocked would send the iterates astray.
        blocked = centring > MOST_CENTRING
        curvature = (near_primal - primal) * (near_dual - dual) if blocked else primal_change * dual_change
        primal_change, dual_change = direction(min(centring, MOST_CENTRING) * self.mu - curvature)
        self.vanishing = (primal_change / primal < dual_change / dual)[:count]
        self.x, self.slacks = np.split(_advance(primal, primal_change), [count])
        self.reduced_costs, self.duals = np.split(_advance(dual, dual_change), [count])


def _advance(values: Floats, change: Floats) -> Floats:
    """Take as much of the change as keeps every value positive."""
    return values + change / max(1, np.max(-change / values) / TO_BOUNDARY)


def _factor_normal_matrix(matrix: Floats, row_weights: Floats, diagonal: Floats, rough: bool) -> Floats:
    """The upper Cholesky factor of matrixᵀ diag(row_weights) matrix + diag(diagonal)."""
    scaled = np.multiply(matrix, np.sqrt(row_weights)[:, None], dtype=np.float32 if rough else np.float64)
    normal = (scaled.T @ scaled).astype(np.float64, copy=False)
    del scaled
    diagonal = diagonal + normal.diagonal()
    lift = 0.0
    while True:
        np.fill_diagonal(normal, diagonal * (1 + lift))
        try:
            return np.linalg.cholesky(normal.T).T
        except np.linalg.LinAlgError:
            # Duplicate genes leave the matrix singular but for rounding.
            if lift > 1:
                raise
            lift = max(100 * lift, FIRST_LIFT)
