import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from oncometric.learners import pooled
from oncometric.stats.arrays import class_means, decompose, squared_distances

problems = st.tuples(st.lists(st.integers(2, 6), min_size=2, max_size=4), st.integers(2, 40), st.integers(0, 999))


def draw(sizes, genes, seed):
    y = np.repeat(np.arange(len(sizes)), sizes)
    rng = np.random.default_rng(seed)
    return rng.normal(size=(len(y), genes)) + rng.normal(size=(len(sizes), genes))[y], y


def closed_form(X, y, ridge):
    residuals = X - class_means(X, y)[y]
    return np.linalg.inv(np.eye(X.shape[1]) + residuals.T @ residuals / ridge)


@given(problems)
def test_the_metric_is_the_closed_form(problem):
    X, y = draw(*problem)
    learned = pooled.learn(X, y)
    scaled = X * np.sqrt(learned.metric.weights)
    differences = scaled[:, None] - scaled
    matrix = closed_form(scaled, y, learned.facts["ridge"])
    expected = np.einsum("ijg,gh,ijh->ij", differences, matrix, differences)
    np.testing.assert_allclose(squared_distances(learned.metric.transform(X)), expected, atol=1e-8)


@given(problems, st.sampled_from([0.01, 0.5, 20]))
def test_held_out_distances_equal_refitting_without_each_sample(problem, ridge):
    X, y = draw(*problem)
    centres, sizes = class_means(X, y), np.bincount(y)
    coordinates, variances, axes = decompose(X - centres[y])
    scatter = pooled.Scatter(y, coordinates, variances, centres @ axes.T, centres @ centres.T)
    distances, noise = scatter.held_out(np.array([1, ridge]))[1], scatter.centre_noise(ridge)

    brute = np.empty_like(distances)
    for row in range(len(X)):
        rest, labels = np.delete(X, row, axis=0), np.delete(y, row)
        offsets = X[row] - class_means(rest, labels)
        brute[row] = np.einsum("cg,gh,ch->c", offsets, closed_form(rest, labels, ridge), offsets)
    own = y[:, None] == np.arange(len(sizes))
    spread = np.bincount(y, brute[own]) / sizes * (sizes - 1) / sizes
    np.testing.assert_allclose(noise, spread / sizes, rtol=1e-6)
    np.testing.assert_allclose(distances, brute - spread / (sizes - own), rtol=1e-6, atol=1e-6)


@given(problems, st.sampled_from([1e-6, 1e6]))
def test_distances_do_not_depend_on_the_unit(problem, factor):
    X, y = draw(*problem)
    plain, scaled = (squared_distances(pooled.learn(Z, y).metric.transform(Z)) for Z in (X, X * factor))
    np.testing.assert_allclose(scaled, plain, atol=1e-6 * plain.max())


@given(problems)
def test_the_narrow_embedding_keeps_distances_to_training_samples(problem):
    X, y = draw(*problem)
    queries = np.random.default_rng(0).normal(size=(5, X.shape[1]))
    learned = pooled.learn(X, y)
    wide = squared_distances(learned.metric.transform(queries), learned.metric.transform(X))
    np.testing.assert_allclose(squared_distances(learned.metric.embed(queries), learned.points), wide, atol=1e-7)


def test_classes_of_one_and_constant_data_stay_finite():
    for X, y in [(np.eye(3), np.arange(3)), (np.ones((4, 5)), np.array([0, 0, 1, 1]))]:
        learned = pooled.learn(X, y)
        assert np.isfinite(learned.metric.transform(X)).all()
        assert np.isfinite(learned.centre_noise).all()
