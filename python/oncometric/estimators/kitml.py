"""KITML as a scikit-learn transformer."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from oncometric.errors import InputError
from oncometric.estimators.base import MetricTransformer
from oncometric.learners.base import Learned, learner_for
from oncometric.learners.kitml import draw_pairs, learn_kitml
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.pairs import Pairs


class KITML(MetricTransformer):
    """Kernelized information-theoretic metric learning.

    Finds the metric nearest to the Euclidean one, by LogDet divergence, that draws chosen pairs of one class
    together and pushes chosen pairs of different classes apart.

    Parameters
    ----------
    gamma : float, default=1.0
        The price of missing a bound. Small values stay near Euclidean distance.
    pairs : array-like of shape (n_pairs, 2), default=None
        Row numbers of X, from 0; the labels say which pairs are similar.
        By default 20C² pairs are drawn for C classes.
    bounds : (float, float), default=None
        The squared distance that similar pairs should stay within, and the one that the others should exceed.
        By default the 5th and 95th percentiles of the squared distances between samples.
    tol : float, default=1e-6
        The solver stops when no pair's squared distance misses its optimality condition by this share.
    random_state : int, RandomState or None, default=0
        Seeds the draw of pairs.
    """

    def __init__(
        self,
        gamma: float = 1.0,
        *,
        pairs: ArrayLike | None = None,
        bounds: tuple[float, float] | None = None,
        tol: float = 1e-6,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.gamma = gamma
        self.pairs = pairs
        self.bounds = bounds
        self.tol = tol
        self.random_state = random_state

    def _learn(self, X: Floats, y: Ints) -> Learned:
        learner_for("kitml", len(X))  # Refuses a cohort that is too large.
        for name, value in (("gamma", self.gamma), ("tol", self.tol)):
            if not (isinstance(value, Real) and 0 < value < np.inf):
                raise InputError(f"{name} must be a positive number, not {value!r}.")
        pairs = draw_pairs(y, self._seed()) if self.pairs is None else self._given_pairs(len(X))
        (learned,) = learn_kitml(X, y, pairs, [self.gamma], self._given_bounds(), self.tol)
        return learned

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _given_pairs(self, n_samples: int) -> Pairs:
        rows = np.asarray(self.pairs)
        if rows.ndim != 2 or rows.shape[1] != 2 or not rows.size or rows.dtype.kind not in "iu":
            raise InputError(f"pairs must be integers of shape (n_pairs, 2), not {rows.dtype} of {rows.shape}.")
        if rows.min() < 0 or rows.max() >= n_samples:
            raise InputError(
                f"pairs must name rows from 0 to {n_samples - 1}, but run from {rows.min()} to {rows.max()}."
            )
        first, second = rows.T.astype(np.intp)
        return Pairs(first, second, n_samples)

    def _given_bounds(self) -> tuple[float, float] | None:
        if self.bounds is None:
            return None
        bounds = np.asarray(self.bounds, dtype=float)
        if bounds.shape != (2,) or not 0 < bounds[0] <= bounds[1] < np.inf:
            raise InputError(f"bounds must be two positive numbers, the smaller first, not {self.bounds!r}.")
        return bounds[0], bounds[1]
