"""The learned space: a metric, and the training samples in it."""

from dataclasses import dataclass

from oncometric.schema.preprocessing import Preprocessing
from oncometric.stats.arrays import Floats, Ints


@dataclass(frozen=True)
class Metric:
    """With Δ = √weights ∘ (x − x′):  d² = floor · ‖Δ‖² + Σₖ stretchₖ (basisₖ · Δ)².

    weights : (genes,), not negative
    basis : (rank, genes), whose rows are orthonormal unless the floor is 0
    stretch : (rank,), at least −floor
    floor : 1, or 0 where only the basis counts
    spans_training : whether the basis spans the training samples. It is then stored as (rank, n): each row as a
        weighted sum of those samples' √weights ∘ x.
    """

    weights: Floats
    basis: Floats
    stretch: Floats
    floor: float
    spans_training: bool


@dataclass(frozen=True)
class Reference:
    """Training samples to compare with.

    profiles : (n, genes), preprocessed
    points : (n, dimensions), from `Metric.embed`
    y, patients : (n,), each sample's class and patient
    centre_noise : (classes,), by how much each class's centre looks too far
    """

    profiles: Floats
    points: Floats
    y: Ints
    patients: Ints
    centre_noise: Floats


@dataclass(frozen=True)
class Vote:
    """How neighbours decide.

    rule : 'majority', 'distance' (inverse-distance votes) or 'local-mean'
    k : how many neighbours vote
    mean_size : how many neighbours of each class give the evidence behind a probability
    """

    rule: str
    k: int
    mean_size: int


@dataclass(frozen=True)
class Space:
    """Everything between a sample's values and the evidence for each class.

    setting : the learner's own, such as KITML's slack
    facts : what its solver has to report, such as MDM's radius
    """

    preprocessing: Preprocessing
    metric: Metric
    reference: Reference
    vote: Vote
    setting: float
    converged: bool
    facts: dict[str, float]
