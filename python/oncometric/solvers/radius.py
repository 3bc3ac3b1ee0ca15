"""MDM's linear program, solved on a working set of genes and pairs that grows as the solver goes.

    minimise r  over w ≥ 0,  with  d² ≤ r for similar pairs  and  d² ≥ 1 for the others.

Only the working set's squared differences are ever stored. All other pairs are checked through one Gram
matrix and all other genes through one Laplacian product, which also bound the optimum from both sides.
"""

import numpy as np

from oncometric.solvers.interior_point import InteriorPoint
from oncometric.solvers.soft_radius import count_heavy, largest, soften
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.pairs import Pairs, weighted_gram

GAP = 1e-7  # The radius counts as optimal within this share of its proven least.
SMALLEST_GAP = 1e-14  # Rounding stops the solver here.
MAX_STEPS = 300
GROWTH = 0.1  # The share by which the working set may grow in one step.
DIVERGED = 1e12  # Times the first radius: the working set cannot part the classes.

# The first working set: so many for each gene that holds the smooth solution's weight, and so many more.
GENES_PER_HEAVY = 1.2
SPARE_GENES = 20
PAIRS_PER_HEAVY = 1.5
SPARE_PAIRS = 50
FEWEST_ADDED = 10  # Of each kind of pair at the start, and of genes or pairs that a step may add.

# An interior point method stalls near a limit, so every value starts this far inside its own.
WEIGHT_MARGIN = 0.3  # Of the mean weight.
SLACK_MARGIN = 0.05  # Of the radius.
FIRST_GAP = 0.2  # Of the radius.
NEW_GENE_MARGIN = 3  # Times the relative gap.
NEW_PAIR_MARGIN = 0.3  # Times the relative gap.
NEARLY_VIOLATED = 0.03  # Times the relative gap, or times WIDE_GAP if that is less. Such a pair is added early.
WIDE_GAP = 0.1


def minimise_radius(X: Floats, pairs: Pairs, similar: int) -> tuple[Floats, float]:
    """Find gene weights, up to a factor, and the relative gap between their radius and a proven least.

    X : (n, genes), standardised; every gene differs within some similar pair
    pairs : the first `similar` of them are of one class
    """
    program = _WorkingProgram(X, pairs, similar)
    best = program.weights()
    upper = program.radius(best)
    lower = 0.0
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
                best = weights
                upper = radius
        if lower >= upper * (1 - GAP) or gap < SMALLEST_GAP:
            break
        program.grow(reduced_costs)
    return best, max(float(1 - lower / upper), 0.0)


class _WorkingProgram:
    """The program on `genes` and on the pairs numbered in `rows`.

    The solver's first variable is r / unit, which stays near 1. Its first row says that the mean over all
    similar pairs is at most r: redundant in the full program, it bounds every weight in a partial one.
    """

    def __init__(self, X: Floats, pairs: Pairs, similar: int) -> None:
        self.X = X
        self.pairs = pairs
        self.similar = similar
        weights, shares = soften(X, pairs, similar)
        heavy = count_heavy(weights)
        self.genes = largest(weights, int(GENES_PER_HEAVY * heavy) + SPARE_GENES)
        tightest = largest(shares, int(PAIRS_PER_HEAVY * heavy) + SPARE_PAIRS)
        widest_similar = largest(shares[:similar], FEWEST_ADDED)
        closest_others = similar + largest(shares[similar:], FEWEST_ADDED)
        self.rows = np.unique(np.concatenate([tightest, widest_similar, closest_others]))

        distances = self._distances(weights)
        widest = distances[:similar].max()
        least = max(distances[similar:].min(), 1e-12 * widest)
        self.unit = widest / least
        self.mean_row = pairs[:similar].gene_sums(np.full(similar, 1 / similar), X) / self.unit

        x = weights[self.genes] + WEIGHT_MARGIN * weights[self.genes].mean()
        x = np.append(1.0, x * weights.sum() / x.sum() / least)
        matrix = np.column_stack([np.append(1.0, self.rows < similar), self._columns(self.genes)])
        x[0] = max(1.0, np.max(-matrix[:, 1:] @ x[1:]))  # Start with every similar pair within r.
        limits = np.append(0.0, self.rows >= similar)
        costs = np.append(1.0, np.zeros(len(self.genes)))
        slacks = np.maximum(matrix @ x - limits, 0) + SLACK_MARGIN * x[0]
        self.solver = InteriorPoint(matrix, limits, costs, x, slacks, gap=FIRST_GAP * x[0])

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
        of_mean = self.solver.duals[0]
        duals = self.solver.duals[1:]
        gains = self.pairs[self.rows].gene_sums(duals * self._signs(self.rows), self.X)
        reduced_costs = of_mean - gains / self.mean_row
        # The mean row's dual can be set so that no reduced cost is negative, which makes the duals feasible.
        is_similar = self.rows < self.similar
        on_similar = duals[is_similar].sum() + max(of_mean - reduced_costs.min(), 0)
        return reduced_costs, self.unit * duals[~is_similar].sum() / on_similar

    def grow(self, reduced_costs: Floats) -> None:
        """Add the genes that would help most and the pairs violated most, well inside their own limits."""
        solver = self.solver
        gap = solver.relative_gap
        distances = self._distances(self.weights())
        slacks = np.append(solver.x[0] - distances[: self.similar] / self.unit, distances[self.similar :] - 1)
        most = int(GROWTH * len(self.rows)) + FEWEST_ADDED
        if len(genes := _most_negative(reduced_costs, self.genes, most)):
            margins = np.abs(reduced_costs[genes]) + NEW_GENE_MARGIN * gap
            solver.add_columns(self._columns(genes), margins * self.mean_row[genes])
            self.genes = np.append(self.genes, genes)
        if len(rows := _most_negative(slacks - NEARLY_VIOLATED * min(gap, WIDE_GAP), self.rows, most)):
            block = np.column_stack([rows < self.similar, self._block(rows, self.genes)])
            solver.add_rows(block, 1.0 * (rows >= self.similar), np.abs(slacks[rows]) + NEW_PAIR_MARGIN * gap)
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
