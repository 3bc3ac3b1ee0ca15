"""Limited-memory BFGS for a set number of steps.

SciPy's L-BFGS-B is as quick on one thread. On two it wakes a second BLAS thread pool, which stalls NumPy's
between products: LMNN took three times the processor time with it, and MDM one and a half.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from oncometric.stats.arrays import Floats

MEMORY = 8
MAX_HALVINGS = 20
FIRST_STEP = 0.1  # Of the start's length, since nothing is known of the curvature yet.
SUFFICIENT_GAIN = 1e-4  # Armijo's share of the gain that a step's slope promises.
LEAST_COSINE = 1e-6  # A step and its change of gradient that agree less say nothing of the curvature.

Objective = Callable[[Floats], tuple[float, Floats]]


class _Secant(NamedTuple):
    step: Floats
    change: Floats  # of the gradient
    curvature: float  # their inner product


def minimise(objective: Objective, start: Floats, steps: int, tolerance: float = 0.0) -> tuple[Floats, bool]:
    """Descend on `objective`, which gives a value and a gradient shaped like `start`.

    Returns the point reached, and whether it converged: no step gains, or the last few together gained less than
    `tolerance` of the value. A descent that ends at a value or gradient that is not finite has not converged.
    """
    point = start
    value, gradient = objective(point)
    history: deque[_Secant] = deque(maxlen=MEMORY)
    values = deque([value], maxlen=MEMORY)
    for _ in range(steps):
        if not (np.isfinite(value) and np.isfinite(gradient).all()):
            return point, False
        has_stalled = len(values) == MEMORY and values[0] - value <= tolerance * abs(value)
        if has_stalled or not gradient.any():
            return point, True

        step = -_inverse_hessian_times(gradient, history) if history else _first_step(point, gradient)
        for _ in range(MAX_HALVINGS):
            new_value, new_gradient = objective(point + step)
            if new_value <= value + SUFFICIENT_GAIN * np.vdot(gradient, step):
                break
            step /= 2
        else:
            return point, bool(np.isfinite(new_value))

        change = new_gradient - gradient
        curvature = float(np.vdot(step, change))
        if curvature > LEAST_COSINE * np.linalg.norm(step) * np.linalg.norm(change) > 0:
            history.append(_Secant(step, change, curvature))
        point = point + step
        value = new_value
        gradient = new_gradient
        values.append(value)
    return point, False


def _first_step(point: Floats, gradient: Floats) -> Floats:
    direction = gradient / np.abs(gradient).max()  # Its squares could overflow single precision.
    return direction * (-FIRST_STEP * np.linalg.norm(point) / np.linalg.norm(direction))


def _inverse_hessian_times(gradient: Floats, history: deque[_Secant]) -> Floats:
    """Nocedal's two-loop recursion."""
    result = gradient.copy()
    shares = []
    for secant in reversed(history):
        shares.append(np.vdot(secant.step, result) / secant.curvature)
        result -= shares[-1] * secant.change
    latest = history[-1]
    result *= latest.curvature / np.vdot(latest.change, latest.change)
    for secant, share in zip(history, reversed(shares), strict=True):
        result += (share - np.vdot(secant.change, result) / secant.curvature) * secant.step
    return result
