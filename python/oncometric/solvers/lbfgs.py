"""Limited-memory BFGS for a set number of steps.

SciPy's works in float64 alone and wakes a second BLAS thread pool, which stalls NumPy's between products.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from oncometric.stats.arrays import Floats

MEMORY = 8
MAX_HALVINGS = 20

Objective = Callable[[Floats], tuple[float, Floats]]


def minimise(objective: Objective, start: Floats, steps: int, tolerance: float = 0.0) -> tuple[Floats, bool]:
    """Descend on `objective`, which gives a value and a gradient shaped like `start`.

    Returns the point reached, and whether progress ended before the steps did: that is, whether
    the last few steps together gained less than `tolerance` of the value.
    """
    point = start
    value, gradient = objective(point)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=MEMORY)
    values = deque([value], maxlen=MEMORY)
    for _ in range(steps):
        if not gradient.any():
            return point, True
        if history:
            step = -_inverse_hessian_times(gradient, history)
        else:
            step = gradient / np.abs(gradient).max()
            step *= -0.1 * np.linalg.norm(point) / np.linalg.norm(step)
        for _ in range(MAX_HALVINGS):
            new_value, new_gradient = objective(point + step)
            if new_value <= value + 1e-4 * np.vdot(gradient, step):
                break
            step /= 2
        else:
            return point, True
        change = new_gradient - gradient
        curvature = float(np.vdot(step, change))
        if curvature > 1e-6 * np.linalg.norm(step) * np.linalg.norm(change) > 0:
            history.append((step, change, curvature))
        point, value, gradient = point + step, new_value, new_gradient
        values.append(value)
        if len(values) == MEMORY and values[0] - value <= tolerance * abs(value):
            return point, True
    return point, False


def _inverse_hessian_times(gradient: Floats, history: deque[tuple[Floats, Floats, float]]) -> Floats:
    result = gradient.copy()
    shares = []
    for step, change, curvature in reversed(history):
        shares.append(np.vdot(step, result) / curvature)
        result -= shares[-1] * change
    _, change, curvature = history[-1]
    result *= curvature / np.vdot(change, change)
    for (step, change, curvature), share in zip(history, reversed(shares), strict=True):
        result += (share - np.vdot(change, result) / curvature) * step
    return result
