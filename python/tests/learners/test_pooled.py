import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from oncometric.learners import metric, pooled, scatter
from oncometric.learners.scatter import scatter_of
from oncometric.stats.arrays import class_means, squared_distances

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
    Z, y = draw(*problem)
    X = Z * np.sqrt(pooled.learn(Z, y).metric.weights)
    centres, sizes = class_means(X, y), np.bincount(y)
    ridges = np.array([1, ridge])
    distances = pooled.held_out_distances(scatter_of(X - centres[y], centres, y).products(ridges), ridges, sizes)[1]
    learned = pooled.learn(Z, y, ridge)

    brute = np.empty_like(distances)
    for row in range(len(X)):
        rest, labels = np.delete(X, row, axis=0), np.delete(y, row)
        offsets = X[row] - class_means(rest, labels)
        brute[row] = np.einsum("cg,gh,ch->c", offsets, closed_form(rest, labels, ridge), offsets)
    own = y[:, None] == np.arange(len(sizes))
    spread = np.bincount(y, brute[own]) / sizes * (sizes - 1) / sizes
    np.testing.assert_allclose(learned.centre_noise, spread / sizes, rtol=1e-6)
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


@given(problems)
def test_the_matrix_is_the_same_by_every_route(problem):
    X, y = draw(*problem)
    learned = pooled.learn(X, y)
    images = learned.metric.transform(np.eye(X.shape[1]))
    matrix = images @ images.T
    near = {"atol": 1e-7 * matrix.max()}
    np.testing.assert_allclose(learned.metric.apply(np.eye(X.shape[1])), matrix, **near)
    np.testing.assert_allclose(learned.metric.diagonal_of_matrix(), matrix.diagonal(), **near)
    applied = learned.metric.apply_embedded(X - X[0], learned.points - learned.points[0])
    np.testing.assert_allclose(applied, (X - X[0]) @ matrix, **near)


def test_the_shortcuts_for_large_cohorts_give_the_same_metric(monkeypatch):
    X, y = draw([200, 150, 5], 60, 0)
    plain = pooled.learn(X, y)
    expected = squared_distances(plain.metric.embed(X[:20]), plain.points)
    monkeypatch.setattr(scatter, "SINGLE_FROM_GENES", 1)
    monkeypatch.setattr(scatter, "ENOUGH_TESTED", 100)
    monkeypatch.setattr(metric, "BAND", 16)
    monkeypatch.setattr("oncometric.stats.arrays.SINGLE_FROM_VALUES", 1)
    assert 0.5 < pooled.learn(X, y).facts["ridge"] / plain.facts["ridge"] < 2
    quick = pooled.learn(X, y, plain.facts["ridge"])
    assert quick.points.dtype == np.float32
    found = squared_distances(quick.metric.embed(X[:20]), quick.points)
    np.testing.assert_allclose(found, expected, atol=1e-5 * expected.max())
    np.testing.assert_allclose(quick.centre_noise, plain.centre_noise, rtol=1e-4)


def test_classes_of_one_and_constant_data_stay_finite():
    for X, y in [(np.eye(3), np.arange(3)), (np.ones((4, 5)), np.array([0, 0, 1, 1]))]:
        learned = pooled.learn(X, y)
        assert np.isfinite(learned.metric.transform(X)).all()
        assert np.isfinite(learned.centre_noise).all()
