import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax

from oncometric.solvers.logistic import logistic_path
from oncometric.stats.arrays import softmax

STRENGTHS = [1, 10, 100]


def plain_fit(X, y, strength):
    """scikit-learn's objective with balanced classes, gene by gene. Two classes have one vector of weights."""
    sizes = np.bincount(y)
    vectors = 1 if len(sizes) == 2 else len(sizes)
    costs = strength * len(y) / (len(sizes) * sizes[y])

    def loss(flat):
        weights = flat.reshape(-1, vectors)
        scores = X @ weights[1:] + weights[0]
        logs = log_softmax(np.c_[0 * scores, scores] if vectors == 1 else scores, axis=1)
        slopes = (costs[:, None] * (np.exp(logs) - np.eye(len(sizes))[y]))[:, -vectors:]
        value = np.sum(weights[1:] ** 2) / 2 - costs @ logs[np.arange(len(y)), y]
        return value, np.vstack([slopes.sum(axis=0), weights[1:] + X.T @ slopes]).ravel(), np.exp(logs)

    found = minimize(lambda flat: loss(flat)[:2], np.zeros((X.shape[1] + 1) * vectors), jac=True, tol=1e-9)
    return loss(found.x)[2]


@given(st.lists(st.integers(1, 8), min_size=2, max_size=3), st.sampled_from([1, 3, 12]), st.integers(0, 999))
def test_the_path_reaches_the_optimum_for_each_strength(sizes, genes, seed):
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = (rng.normal(size=(len(y), genes)) + rng.normal(size=(len(sizes), genes))[y]) / np.sqrt(2 * genes)
    gram = X @ X.T
    for tolerance, error in [(1e-9, 1e-4), (1e-2, 0.05)]:
        coefficients, intercepts = list(logistic_path(gram, y, STRENGTHS, tolerance))[seed % 3]
        expected = plain_fit(X, y, STRENGTHS[seed % 3])
        np.testing.assert_allclose(softmax(gram @ coefficients + intercepts), expected, atol=error)


def test_identical_samples_get_even_odds():
    for coefficients, intercepts in logistic_path(np.zeros((4, 4)), np.array([0, 0, 0, 1]), STRENGTHS):
        assert np.isfinite(coefficients).all()
        np.testing.assert_allclose(softmax(intercepts), 0.5)
