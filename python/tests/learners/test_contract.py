import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

from oncometric.errors import InputError
from oncometric.estimators.kitml import KITML
from oncometric.estimators.mdm import MDM
from oncometric.learners.base import learner_for

X, Y = np.random.default_rng(0).normal(size=(12, 20)), np.arange(12) % 3
AWKWARD = {
    "tiny": (X * 1e-6, Y),
    "huge": (X * 1e6, Y),
    "one gene": (X[:, :1], Y),
    "ties": (X[:, :2].round(), Y),
    "constant and duplicate genes": (np.c_[X, X, np.full(12, 0.1)], Y),
    "conflicting twins": (X[[0, 0, *range(2, 12)]], Y),
    "all identical": (np.full((12, 5), 0.1), Y),
    "classes of one": (X[:3], Y[:3]),
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("method", ["kitml", "mdm", "itml", "lmnn", "pca", "euclidean", "relief", "simba"])
def test_awkward_cohorts_give_a_usable_metric(method, case):
    samples, labels = AWKWARD[case]
    learner = learner_for(method, len(labels))
    for learned in learner.path(samples, labels, 0, learner.grid):
        assert np.isfinite(learned.metric.transform(samples)).all()
        assert learned.metric.diagonal_of_matrix().max() > 0


@parametrize_with_checks([KITML(), MDM()])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("estimator", "solver"), [(KITML(), "logdet"), (MDM(), "radius")])
def test_stopping_short_is_reported(monkeypatch, estimator, solver):
    monkeypatch.setattr(f"oncometric.solvers.{solver}.MAX_STEPS", 1)
    with pytest.warns(ConvergenceWarning):
        assert not estimator.fit(X, Y).converged_


@pytest.mark.parametrize("option", [{"gamma": 0}, {"pairs": [[0, 12]]}, {"pairs": [1, 2]}, {"bounds": (2, 1)}])
def test_bad_options_are_named(option):
    with pytest.raises(InputError, match=next(iter(option))):
        KITML(**option).fit(X, Y)
