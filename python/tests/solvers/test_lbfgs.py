import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der

from oncometric.solvers.lbfgs import minimise

START = np.array([-1.2, 1.0])


def test_reaches_the_least_of_rosenbrocks_function():
    point, converged = minimise(lambda x: (1 + rosen(x), rosen_der(x)), START, 2000, 1e-12)
    assert converged
    np.testing.assert_allclose(point, 1, atol=1e-4)


def test_running_out_of_steps_is_not_convergence():
    assert not minimise(lambda x: (rosen(x), rosen_der(x)), START, 3)[1]


@pytest.mark.parametrize(
    "objective",
    [
        lambda x: (np.nan, x),
        lambda x: (np.nan, 0 * x),
        lambda x: (np.inf, x),
        lambda x: (1.0, np.nan * x),
        lambda x: (1.0 if np.array_equal(x, START) else np.nan, x),
    ],
    ids=["value", "value on a flat", "infinite", "gradient", "all around the start"],
)
def test_nan_is_not_convergence(objective):
    point, converged = minimise(objective, START, 50)
    assert not converged
    np.testing.assert_array_equal(point, START)
