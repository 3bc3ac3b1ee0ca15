import numpy as np
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA

from oncometric.learners.lmnn import learn_lmnn, margin_loss, target_pairs
from oncometric.learners.pca import learn_pca
from oncometric.learners.relief import learn_relief
from oncometric.learners.simba import simba_weights

X, Y = np.random.default_rng(0).normal(2, size=(15, 4)), np.arange(15) % 3
RECTANGLE, SIDES = np.array([[0.0, 0], [0, 3], [2, 0], [2, 3]]), np.array([0, 0, 1, 1])


def test_pca_agrees_with_scikit_learn():
    np.testing.assert_allclose(pdist(learn_pca(X, Y).metric.transform(X)), pdist(PCA(0.9).fit_transform(X)))


def test_relief_keeps_the_gene_that_parts_the_classes():
    assert learn_relief(RECTANGLE, SIDES).metric.weights.tolist() == [1, 0]


def test_simba_agrees_with_the_plain_recipe():
    v = np.ones(4)
    for i, x in enumerate(X):
        order = np.argsort(np.linalg.norm(v * (X - x), axis=1))[1:]
        hit, miss = x - X[order[Y[order] == Y[i]][0]], x - X[order[Y[order] != Y[i]][0]]
        v = v + v * (miss**2 / np.linalg.norm(v * miss) - hit**2 / np.linalg.norm(v * hit)) / 2
    np.testing.assert_allclose(simba_weights(X, Y, np.arange(15)), v**2 / max(v**2))


def test_lmnn_loss_and_gradient_agree_with_a_sum_over_triplets():
    targets = target_pairs(cdist(X, X), Y)

    def plain(flat):
        mapped = X @ flat.reshape(4, 4)
        d = cdist(mapped, mapped, "sqeuclidean")
        pairs = zip(targets.first, targets.second, strict=True)
        return 1 + np.mean([d[i, j] + np.maximum(1 + d[i, j] - d[i, Y[i] != Y], 0).sum() for i, j in pairs])

    value, gradient = margin_loss(X, Y, targets, np.eye(4))
    np.testing.assert_allclose(value, plain(np.eye(4).ravel()))
    np.testing.assert_allclose(gradient.ravel(), approx_fprime(np.eye(4).ravel(), plain), atol=1e-4)


def test_lmnn_collapses_classes_and_keeps_the_margin():
    within, between = pdist(learn_lmnn(RECTANGLE, SIDES).metric.transform(RECTANGLE), "sqeuclidean")[:2]
    assert within < 0.1
    assert between > 8.9  # The margin is the targets' first squared distance, 9.
