import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncometric.learners import selection
from oncometric.learners.selection import select_genes
from oncometric.stats.arrays import class_means

seeds = st.integers(0, 999)
Y = np.arange(60) % 3


def draw(seed, genes):
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=(60, 2)) @ rng.normal(size=(2, genes))
    return shared + rng.normal(size=(60, genes)) + rng.normal(size=(3, genes))[Y]


@given(seeds)
def test_each_step_adds_the_gene_that_a_search_of_all_would(seed):
    X = draw(seed, 12)
    means = class_means(X, Y)
    covariance = (X - means[Y]).T @ (X - means[Y]) / 57
    variances = covariance.diagonal() + selection.VARIANCE_ADDED * covariance.diagonal().mean()
    covariance *= selection.CORRELATION_KEPT
    np.fill_diagonal(covariance, variances)

    def loss(genes):
        gaps = (means[[0, 0, 1]] - means[[1, 2, 2]])[:, genes]
        return sum(1 / (1 + gap @ np.linalg.solve(covariance[np.ix_(genes, genes)], gap)) for gap in gaps)

    chosen = []
    for _ in range(6):
        chosen.append(min(set(range(12)) - set(chosen), key=lambda gene: loss([*chosen, gene])))
    assert select_genes(X, Y, 6).tolist() == chosen


@given(seeds)
def test_the_choice_ignores_units_levels_and_the_order_of_genes(seed):
    X = draw(seed, 500)
    order = np.random.default_rng(seed).permutation(500)
    np.testing.assert_array_equal(order[select_genes(1e-3 * X[:, order] + order, Y, 10)], select_genes(X, Y, 10))


def test_a_smaller_panel_starts_a_larger_one():
    X = draw(0, 500)
    every = select_genes(X, Y, 600)
    assert sorted(every) == list(range(500))
    for count in (1, 20, 300):
        np.testing.assert_array_equal(select_genes(X, Y, count), every[:count])


def test_one_weak_marker_of_a_close_pair_beats_many_strong_ones_of_a_far_pair():
    X = np.random.default_rng(0).normal(size=(60, 1000))
    X[Y == 0, :600] += 10
    X[Y == 1, 999] += 3
    assert 999 in select_genes(X, Y, 2)


@pytest.mark.parametrize("X", [np.ones((3, 4)), np.eye(3, 4), np.repeat(np.eye(3, 2), 2, axis=1)])
def test_constant_genes_and_classes_of_one_still_give_a_panel(X):
    with np.errstate(all="raise"):
        assert len(set(select_genes(X, np.arange(3), 3))) == 3
