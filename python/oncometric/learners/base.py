"""What a learner takes and gives.

A learner takes finite float64 samples X (n, genes) and class codes y (n,) that run from 0 without a gap,
for two classes or more. A class may have one member, genes may be constant, and samples may be identical.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Self

from oncometric.errors import InputError
from oncometric.learners.metric import Metric
from oncometric.methods import DEFAULT_METHOD, METRIC_METHODS
from oncometric.stats.arrays import Floats, Ints


@dataclass(frozen=True)
class Learned:
    """A metric, with what its solver has to report.

    facts : numbers for the model's provenance, such as a tuned setting or MDM's radius
    centre_noise : (classes,), how much too far each class's centre looks for being estimated from few samples
    points : `metric.embed` of the training samples, where the solver has it for free
    """

    metric: Metric
    converged: bool = True
    facts: Mapping[str, float] = field(default_factory=dict)
    centre_noise: Floats | None = None
    points: Floats | None = None


@dataclass(frozen=True)
class Learner:
    """`path(X, y, seed, settings)` learns a metric for each setting in turn, sharing what work it can.

    Cross-validation chooses among `grid`, and of settings that tie takes the one nearest its middle.
    """

    path: Callable[[Floats, Ints, int, Sequence[float]], Iterable[Learned]]
    grid: tuple[float, ...]

    @classmethod
    def untuned(cls, learn: Callable[[Floats, Ints], Learned]) -> Self:
        """A learner that has no setting and makes no random choice."""
        return cls(lambda X, y, _seed, _settings: [learn(X, y)], grid=(0.0,))


def learner_for(name: str, n_samples: int) -> Learner:
    method = METRIC_METHODS[name]
    if method.max_samples and n_samples > method.max_samples:
        raise InputError(
            f"{name} takes at most {method.max_samples:,} samples, and there are {n_samples:,}. "
            f"Use {DEFAULT_METHOD}, which has no such limit."
        )
    learner: Learner = import_module(f"oncometric.learners.{method.module}").LEARNER
    return learner
