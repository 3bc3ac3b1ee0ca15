"""Multinomial logistic regression with a ridge, solved in the span of the samples by Newton's method.

    minimise  ‖W‖² / 2 + Σᵢ costᵢ · (−log softmax(W xᵢ + b)[yᵢ])

The optimum has W = A X for coefficients A (classes, n), so the genes enter only through the Gram matrix.
Classes run down the rows of every array, since NumPy is slow to sum along a short last axis.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from oncometric.stats.arrays import Floats, Ints

MAX_STEPS = 100
MAX_HALVINGS = 30
MAX_GRADIENT_STEPS = 100
TOLERANCE = 1e-2  # The last step promises this share of the loss, and leaves a small part of that.
ROUGHNESS = 0.03  # A Newton step is solved until its squared residual has fallen to this share.
SUFFICIENT_GAIN = 1e-4  # Armijo's share of the gain that a step's slope promises.


def logistic_path(
    gram: Floats, y: Ints, strengths: Sequence[float], tolerance: float = TOLERANCE
) -> Iterator[tuple[Floats, Floats]]:
    """Fit once for each of scikit-learn's values of C, with classes weighted equally.

    Yields coefficients (n, classes) and intercepts (classes,). A sample's scores are its inner products with the
    training samples, times the first, plus the second. `strengths` should rise by a constant factor.
    """
    sizes = np.bincount(y)
    truth = (y == np.arange(len(sizes))[:, None]).astype(float)
    costs = len(y) / (len(sizes) * sizes[y])
    if len(sizes) == 2:
        costs /= 2  # Two classes have one vector of weights, which the softmax splits in halves.

    solution: Floats = np.zeros((len(sizes), len(y) + 1))
    change = np.zeros_like(solution)
    for strength in strengths:
        problem = _Problem(gram, truth, strength * costs)
        # The solution grows about linearly with log C, so the last change predicts the next.
        found = problem.solve(solution + change, tolerance)
        change = found - solution
        solution = found
        yield solution[:, :-1].T, solution[:, -1]


@dataclass(frozen=True)
class _Problem:
    """A point is (classes, n + 1): the coefficients, then the intercept.

    Its image is the same with the coefficients multiplied by the Gram matrix. The inner product of one point with
    another's image is then that of their weights.
    """

    gram: Floats
    truth: Floats
    costs: Floats

    def solve(self, point: Floats, tolerance: float) -> Floats:
        image = self._image(point)
        loss, probabilities = self._loss(point, image)
        for _ in range(MAX_STEPS):
            downhill = -self._pull_back(point, self.costs * (probabilities - self.truth))
            step, step_image = self._newton_step(downhill, probabilities)
            promised = np.vdot(downhill, step_image)
            for length in 0.5 ** np.arange(MAX_HALVINGS):
                new_loss, probabilities = self._loss(point + length * step, image + length * step_image)
                if new_loss <= loss - SUFFICIENT_GAIN * length * promised:
                    break
            point = point + length * step
            image = image + length * step_image
            loss = new_loss
            if promised <= tolerance * loss:
                break
        return point

    def _newton_step(self, residual: Floats, probabilities: Floats) -> tuple[Floats, Floats]:
        """Conjugate gradients, with one product by the Gram matrix for each direction."""
        step = np.zeros_like(residual)
        step_image = np.zeros_like(residual)
        direction = residual
        direction_image = self._image(residual)
        size = np.vdot(direction, direction_image)
        enough = ROUGHNESS * size
        weighted = self.costs * probabilities
        for _ in range(MAX_GRADIENT_STEPS):
            if size <= max(enough, 1e-20):
                break
            scores = _scores(direction_image)
            scores -= np.einsum("cn,cn->n", probabilities, scores)
            curved = self._pull_back(direction, weighted * scores)
            length = size / np.vdot(curved, direction_image)
            step += length * direction
            step_image += length * direction_image
            residual = residual - length * curved
            residual_image = self._image(residual)
            previous = size
            size = np.vdot(residual, residual_image)
            direction = residual + size / previous * direction
            direction_image = residual_image + size / previous * direction_image
        return step, step_image

    def _loss(self, point: Floats, image: Floats) -> tuple[float, Floats]:
        """The objective, and each class's probability (classes, n)."""
        scores = _scores(image)
        scores -= scores.max(axis=0)
        odds = np.exp(scores)
        totals = odds.sum(axis=0)
        surprise = np.log(totals) - np.einsum("cn,cn->n", self.truth, scores)
        return float(np.vdot(point[:, :-1], image[:, :-1]) / 2 + self.costs @ surprise), odds / totals

    def _image(self, point: Floats) -> Floats:
        image = point.copy()
        np.matmul(point[:, :-1], self.gram, out=image[:, :-1])
        return image

    def _pull_back(self, point: Floats, score_slopes: Floats) -> Floats:
        """The gradient of the ridge at `point`, plus that of a function with these slopes in the scores."""
        gradient = point.copy()
        gradient[:, :-1] += score_slopes
        gradient[:, -1] = score_slopes.sum(axis=1)
        return gradient


def _scores(image: Floats) -> Floats:
    return image[:, :-1] + image[:, -1:]
