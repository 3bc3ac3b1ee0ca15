import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

from oncometric.learners.base import Learned
from oncometric.learners.metric import Metric
from oncometric.model.neighbours import Reference


def reference_of(points, y, patients=None):
    points, y = np.array(points, dtype=float), np.array(y)
    plain = Learned(Metric.diagonal(np.ones(points.shape[1])))
    return Reference.build(plain, points, y, np.arange(len(y)) if patients is None else np.array(patients))


def winners(reference, queries, rule, k):
    queries = np.array(queries, dtype=float)
    return reference.winners(reference.voting_distances(queries), rule, [k])[0].tolist()


@given(st.integers(0, 999), st.sampled_from([1, 3, 7]), st.sampled_from(["majority", "distance"]))
def test_votes_agree_with_scikit_learn(seed, k, rule):
    rng = np.random.default_rng(seed)
    points, y, queries = rng.normal(size=(20, 4)), np.arange(20) % 2, rng.normal(size=(10, 4))
    peer = KNeighborsClassifier(k, weights="distance" if rule == "distance" else "uniform").fit(points, y)
    assert winners(reference_of(points, y), queries, rule, k) == peer.predict(queries).tolist()


def test_a_tie_goes_to_the_nearest_voter():
    assert winners(reference_of([[0], [10]], [0, 1]), [[4], [6]], "majority", 2) == [0, 1]


def test_one_patient_cannot_fill_a_vote():
    points, y = [[1], [1.1], [1.2], [2], [3]], [0, 0, 0, 1, 1]
    assert winners(reference_of(points, y), [[0]], "majority", 3) == [0]
    assert winners(reference_of(points, y, patients=[0, 0, 0, 1, 2]), [[0]], "majority", 3) == [1]


def test_a_small_class_does_not_look_too_far():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1], [10, 3])
    reference = reference_of(rng.normal(size=(13, 20_000)), y)
    assert 0.1 < np.mean(winners(reference, rng.normal(size=(100, 20_000)), "local-mean", 10)) < 0.9
