"""Choosing few genes that tell every class from every other: forward selection for the closest pairs of classes.

Each step adds the gene that most lowers Σ 1 / (1 + d²) over pairs of classes, where d is the Mahalanobis distance
between two class means on the genes so far. Pairs that are still close therefore decide, and a gene gains little
by repeating another. The within-class covariance behind d is heavily shrunk, since among thousands of genes some
look quiet, or usefully correlated, by chance.
"""

import numpy as np

from oncometric.stats.arrays import Floats, Ints, class_means, squared_norms

CANDIDATES = 400  # A longer shortlist chose no better.
MOST_STEPS = 200  # Later genes join in the shortlist's order.
CORRELATION_KEPT = 0.3  # The share of the covariance between two genes that is believed.
VARIANCE_ADDED = 0.5  # Times the mean variance, to every gene's. This favours large fold changes.
BEST_MARKERS = 20  # A gene is shortlisted by how it compares with this many of a pair's best.


def select_genes(X: Floats, y: Ints, count: int) -> Ints:
    """The columns of the best `count` genes of the log profiles X (n, genes), first choice first.

    A smaller panel is the start of a larger one, so one call serves several sizes.
    """
    means = class_means(X, y)
    residuals = X - means[y]
    residuals /= np.sqrt(max(len(y) - len(means), 1))
    variances = squared_norms(residuals.T)
    variances += VARIANCE_ADDED * variances.mean() + 1e-9 * means.var(axis=0).mean() or 1

    ranked = np.argsort(-_merits(means, variances), kind="stable")
    shortlist = ranked[:CANDIDATES]
    first, second = np.triu_indices(len(means), 1)
    gaps = means[:, shortlist][first] - means[:, shortlist][second]
    scatter = np.sqrt(CORRELATION_KEPT) * residuals[:, shortlist]
    chosen = shortlist[_forward(gaps, scatter, variances[shortlist], min(count, MOST_STEPS, len(shortlist)))]
    return np.concatenate([chosen, ranked[~np.isin(ranked, chosen)]])[:count]


def _merits(means: Floats, variances: Floats) -> Floats:
    """How well each gene alone parts the pair of classes that it suits best. Every pair has the same say."""
    merits = np.zeros(len(variances))
    best = min(BEST_MARKERS, len(variances))
    for label in range(len(means) - 1):
        separations = (means[label + 1 :] - means[label]) ** 2 / variances
        usual_best = np.partition(separations, -best, axis=1)[:, -best:].mean(axis=1, keepdims=True)
        merits = np.maximum(merits, (separations / np.maximum(usual_best, 1e-300)).max(axis=0))
    return merits


def _forward(gaps: Floats, scatter: Floats, variances: Floats, steps: int) -> Ints:
    """Choose columns by a Cholesky factorisation that pivots on the best gene.

    gaps : (pairs, genes), between class means; like `variances`, left with what the chosen genes do not explain
    scatter : (n, genes), whose columns' inner products are the covariances between genes
    """
    factor = np.zeros((steps, len(variances)))
    distances = np.zeros((len(gaps), 1))
    chosen = np.empty(steps, dtype=int)
    for step in range(steps):
        with_each = distances + gaps**2 / variances
        losses = np.sum(1 / (1 + with_each), axis=0)
        losses[chosen[:step]] = np.inf
        gene = chosen[step] = losses.argmin()
        distances = with_each[:, [gene]]

        deviation = np.sqrt(variances[gene])
        factor[step] = (scatter[:, gene] @ scatter - factor[:step, gene] @ factor[:step]) / deviation
        factor[step, chosen[: step + 1]] = 0
        gaps = gaps - np.outer(gaps[:, gene] / deviation, factor[step])
        variances = variances - factor[step] ** 2
    return chosen
