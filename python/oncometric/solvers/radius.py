"""MDM's linear program, solved on a working set of genes and pairs that grows as the solver goes.

    minimise r  over w ≥ 0,  with  d² ≤ r for similar pairs  and  d² ≥ 1 for the others.

Only the working set's squared differences are ever stored. All other pairs are checked through one Gram
matrix and all other genes through one Laplacian product, which also bound the optimum from both sides.
"""

import numpy as np

from oncometric.learners.pairs import Pairs, weighted_gram
from oncometric.solvers.interior_point import InteriorPoint
from oncometric.solvers.soft_radius import count_holding, largest, soften
from oncometric.stats.arrays import Floats, Ints

GAP = 1e-7
MAX_STEPS = 300
GROWTH = 0.1  # The share by which the working set may grow in one step.
DIVERGED = 1e12


def minimise_radius(X: Floats, pairs: Pairs, similar: int) -> tuple[Floats, float]:
    """Find gene weights, up to a factor, and the relative gap between their radius and a proven least.

    X : (n, genes), standardised; every gene differs within some similar pair
    pairs : the first `similar` of them are of one class
    """
    program = _WorkingProgram(X, pairs, similar)
    best = program.weights()
    upper, lower = program.radius(best), 0.0
    for _ in range(MAX_STEPS):
        program.solver.step()
        if program.solver.x[0] > DIVERGED:
            break
        gap = program.solver.relative_gap
        reduced_costs, bound = program.price_genes()
        lower = max(lower, bound)
        if gap < 10 * GAP:
            weights = program.weights(sparse=True)
            if (radius := program.radius(weights)) < upper:
                best, upper = weights, radius
        if lower >= upper * (1 - GAP) or gap < 1e-14:
            break
        program.grow(reduced_costs)
    return best, max(float(1 - lower / upper), 0.0)


class _WorkingProgram:
    """The program on `genes` and on the pairs numbered in `rows`.

    The solver's first variable is r / unit, which stays near 1. Its first row says that the mean over all
    similar pairs is at most r: redundant in the full program, it bounds every weight in a partial one.
    """

    def __init__(self, X: Floats, pairs: Pairs, similar: int) -> None:
        self.X, self.pairs, self.similar = X, pairs, similar
        weights, shares = soften(X, pairs, similar)
        heavy = count_holding(weights, 0.99)
        self.genes = largest(weights, int(1.2 * heavy) + 20)
        tightest = largest(shares, int(1.5 * heavy) + 50)
        of_each_kind = np.append(largest(shares[:similar], 10), similar + largest(shares[similar:], 10))
        self.rows = np.union1d(tightest, of_each_kind)

        distances = self._distances(weights)
        widest = distances[:similar].max()
        least = max(distances[similar:].min(), 1e-12 * widest)
        self.unit = widest / least
        self.mean_row = pairs[:similar].gene_sums(np.full(similar, 1 / similar), X) / self.unit

        x = weights[self.genes] + 0.3 * weights[self.genes].mean()
        x = np.append(1.0, x * weights.sum() / x.sum() / least)
        matrix = np.column_stack([np.append(1.0, self.rows < similar), self._columns(self.genes)])
        x[0] = max(1.0, np.max(-matrix[:, 1:] @ x[1:]))  # Start with every similar pair within r.
        limits = np.append(0.0, self.rows >= similar)
        costs = np.append(1.0, np.zeros(len(self.genes)))
        slacks = np.maximum(matrix @ x - limits, 0) + 0.05 * x[0]
        self.solver = InteriorPoint(matrix, limits, costs, x, slacks, gap=0.2 * x[0])

    def weights(self, sparse: bool = False) -> Floats:
        """The current weight of every gene; if `sparse`, zero for those on their way there."""
        x = np.where(self.solver.vanishing, 0, self.solver.x) if sparse else self.solver.x
        weights = np.zeros(self.X.shape[1])
        weights[self.genes] = x[1:]
        return weights

    def radius(self, weights: Floats) -> float:
        distances = self._distances(weights)
        least = distances[self.similar :].min()
        return distances[: self.similar].max() / least if least > 0 else np.inf

    def price_genes(self) -> tuple[Floats, float]:
        """Every gene's reduced cost, in units of its entry in the mean row, and a lower bound on r."""
        of_mean, duals = self.solver.duals[0], self.solver.duals[1:]
        gains = self.pairs[self.rows].gene_sums(duals * self._signs(self.rows), self.X)
        reduced_costs = of_mean - gains / self.mean_row
        # The mean row's dual can be set so that no reduced cost is negative, which makes the duals feasible.
        is_similar = self.rows < self.similar
        on_similar = duals[is_similar].sum() + max(of_mean - reduced_costs.min(), 0)
        return reduced_costs, self.unit * duals[~is_similar].sum() / on_similar

    def grow(self, reduced_costs: Floats) -> None:
        """Add the genes that would help most and the pairs violated most, well inside their own limits."""
        solver, gap = self.solver, self.solver.relative_gap
        distances = self._distances(self.weights())
        slacks = np.append(solver.x[0] - distances[: self.similar] / self.unit, distances[self.similar :] - 1)
        most = int(GROWTH * len(self.rows)) + 10
        if len(genes := _most_negative(reduced_costs, self.genes, most)):
            margins = np.abs(reduced_costs[genes]) + 3 * gap
            solver.add_columns(self._columns(genes), margins * self.mean_row[genes])
            self.genes = np.append(self.genes, genes)
        if len(rows := _most_negative(slacks - 0.03 * min(gap, 0.1), self.rows, most)):
            block = np.column_stack([rows < self.similar, self._block(rows, self.genes)])
            solver.add_rows(block, 1.0 * (rows >= self.similar), np.abs(slacks[rows]) + 0.3 * gap)
            self.rows = np.append(self.rows, rows)

    def _signs(self, rows: Ints) -> Floats:
        return np.where(rows < self.similar, -1 / self.unit, 1.0)

    def _block(self, rows: Ints, genes: Ints) -> Floats:
        block = self.pairs[rows].differences(self.X.take(genes, axis=1))
        block *= block
        block *= self._signs(rows)[:, None]
        return block

    def _columns(self, genes: Ints) -> Floats:
        return np.vstack([-self.mean_row[genes], self._block(self.rows, genes)])

    def _distances(self, weights: Floats) -> Floats:
        return self.pairs.distances(weighted_gram(self.X, weights))


def _most_negative(values: Floats, skipped: Ints, most: int) -> Ints:
    negative = values < 0
    negative[skipped] = False
    found = np.flatnonzero(negative)
    return found[largest(-values[found], most)]
