import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from oncometric.estimators.kitml import KITML
from oncometric.learners.itml import itml_path
from oncometric.learners.kitml import draw_pairs, learn_kitml


def project(X, y, pairs, near, far, gamma):
    """The paper's Bregman projections, on the full genes-by-genes matrix."""
    A = np.eye(X.shape[1])
    signs = np.where(pairs.share_class(y), 1, -1)
    bounds, duals = np.where(signs > 0, near, far), np.zeros(len(pairs))
    for _ in range(200):
        for p, difference in enumerate(pairs.differences(X)):
            mapped = A @ difference
            distance = mapped @ difference
            step = min(duals[p], signs[p] * gamma / (gamma + 1) * (1 / distance - 1 / bounds[p]))
            duals[p] -= step
            bounds[p] = 1 / (1 / bounds[p] + signs[p] * step / gamma)
            A += signs[p] * step / (1 - signs[p] * step * distance) * np.outer(mapped, mapped)
    return A


@pytest.mark.parametrize(("n", "classes", "gamma"), [(14, 2, 0.1), (14, 2, 10), (28, 4, 1)])
def test_agrees_with_the_projections(n, classes, gamma):
    X, y = np.random.default_rng(0).normal(5, size=(n, 40)), np.arange(n) % classes
    pairs = draw_pairs(y, 0)
    (learned,) = learn_kitml(X, y, pairs, [gamma], (50.0, 110.0), tolerance=1e-8)
    assert learned.converged
    expected = project(X, y, pairs, 50.0, 110.0, gamma)
    np.testing.assert_allclose(learned.metric.apply(np.eye(40)), expected, atol=1e-5)


def test_matches_the_reference_distances(reference_data):
    known = json.loads((reference_data / "expected" / "kitml.json").read_text())
    pairs = known["similar_pairs"] + known["dissimilar_pairs"]
    bounds = known["similar_at_most"], known["dissimilar_at_least"]
    for gamma, expected in known["squared_distances_query_by_train"].items():
        model = KITML(float(gamma), pairs=pairs, bounds=bounds).fit(known["train"], known["labels"])
        distances = cdist(model.transform(known["query"]), model.transform(known["train"]), "sqeuclidean")
        np.testing.assert_allclose(distances, expected, rtol=1e-5)


def test_draws_twenty_distinct_pairs_per_squared_class():
    pairs = draw_pairs(np.arange(25) % 3, 1)
    assert len(set(zip(pairs.first, pairs.second, strict=True))) == 180
    assert np.all((pairs.first >= 0) & (pairs.first < pairs.second) & (pairs.second < 25))


def test_itml_uses_the_hundred_most_variable_genes():
    X = np.random.default_rng(0).normal(size=(20, 150)) * np.repeat([0.01, 1], [50, 100])
    (learned,) = itml_path(X, np.arange(20) % 2, 0, [1.0])
    assert np.flatnonzero(learned.metric.diagonal_of_matrix()).tolist() == list(range(50, 150))
