"""One test of whether a sample is typical of the class or group that it would be called.

No single sign tells an unknown disease from an unusual case, so several are added up. Their weights were chosen
once, by leaving each class out of 16 public cohorts. What is usual for each is learned from the held-out samples.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from oncometric.model.hierarchy import NO_CLAIM, Hierarchy
from oncometric.model.space import Scores, Space
from oncometric.schema import classifier as declared
from oncometric.schema.classifier import ClassProfiles
from oncometric.stats.arrays import Floats, Ints, squared_norms
from oncometric.stats.robust import robust_deviation


class Signs(NamedTuple):
    """What is measured of each sample. All but the last two are (n,), and against its best class.

    deviation : the log of its distance from the class, in the class's own standard deviations
    above_class : the log of how far its genes rise above the highest values in the class
    above_cohort : how far they rise above the highest in any class, as the markers of a new disease do
    noise : the log of its learned distance from the class. The metric shrinks the ways in which patients differ
        together, so what is left is mostly noise, which excuses some of the other signs
    likeness, alignment : (n, claims), its cosine with each class or group in the learned space, as seen from the
        mean of the samples and from the mean of the classes
    """

    deviation: Floats
    above_class: Floats
    above_cohort: Floats
    noise: Floats
    likeness: Floats
    alignment: Floats


_WEIGHTS = Signs(deviation=0.65, above_class=1.0, above_cohort=7.0, noise=-0.85, likeness=-2.2, alignment=-5.5)  # type: ignore[arg-type]
_ALIGNMENT_PRIOR = 30  # A class's own median counts as much as that of all classes at this many samples.
# In standard deviations. Much noise must not excuse everything, and little noise is no fault in itself.
_LEAST_NOISE = -1.5
_MOST_NOISE = 3
_LEAST_SPREAD = 0.03  # Of a log distance. A difference of a few percent never matters, however even the cohort.
_NEVER_ZERO = 1e-4  # Of a gene's variance, so that the log of no excess at all is finite.


def measure_signs(
    space: Space, classes: ClassProfiles, hierarchy: Hierarchy, scores: Scores, off_axis: Floats
) -> Signs:
    best = scores.evidence.argmax(axis=1)
    values = scores.prepared.profiles * classes.log_units
    deviations = values - classes.means[best]
    deviations -= deviations.mean(axis=1, keepdims=True)
    deviations *= deviations
    deviations /= classes.variances[best]

    def excess(highest: Floats) -> Floats:
        above = values - highest
        return squared_norms(np.maximum(above, 0, out=above)) / classes.pooled_variances.sum()

    centres = space.reference.centres
    claimed = hierarchy.members / hierarchy.members.sum(axis=1, keepdims=True)
    # A group counts as one class.
    middles = claimed + ~hierarchy.members
    middles /= middles.sum(axis=1, keepdims=True)
    return Signs(
        deviation=np.log(deviations.mean(axis=1) + _NEVER_ZERO) / 2,
        above_class=np.log(excess(classes.highest[best]) + _NEVER_ZERO) / 2,
        above_cohort=np.sqrt(excess(classes.highest.max(axis=0))),
        noise=np.log(off_axis + _NEVER_ZERO),
        likeness=_cosines(scores.points, claimed @ centres, np.zeros_like(middles) @ centres),
        alignment=_cosines(scores.points, claimed @ centres, middles @ centres),
    )


@dataclass(frozen=True)
class Typicality(declared.Typicality):
    """Turns signs into one figure, which is higher for a less typical sample."""

    @classmethod
    def fit(cls, held_out: Signs, y: Ints, hierarchy: Hierarchy) -> Self:
        """Learn what is usual from held-out samples that were predicted rightly. With none, nothing is untypical."""
        n_claims, n_classes = hierarchy.members.shape
        unbounded = np.full(len(_WEIGHTS), np.inf)
        if not len(y):
            return cls(np.zeros(len(_WEIGHTS)), np.zeros(len(_WEIGHTS)), -unbounded, unbounded, np.zeros(n_claims))
        usual_alignment = np.full(n_claims, np.median(held_out.alignment[np.arange(len(y)), y]))
        for claim in np.flatnonzero(hierarchy.members[:, y].any(axis=1)):
            own = held_out.alignment[hierarchy.members[claim, y], claim]
            # A group is seen from another place than a class, so the classes' median says nothing of it.
            prior = _ALIGNMENT_PRIOR if claim < n_classes else 0
            usual_alignment[claim] += (np.median(own) - usual_alignment[claim]) * len(own) / (len(own) + prior)

        deviation_spread = np.maximum(robust_deviation(held_out.deviation), _LEAST_SPREAD)
        noise_spread = np.maximum(robust_deviation(held_out.noise), _LEAST_SPREAD)
        weights = _WEIGHTS._replace(
            deviation=_WEIGHTS.deviation / deviation_spread, noise=_WEIGHTS.noise / noise_spread
        )
        # Likeness counts as it is: where classes are sharply apart, a sample has more room in the other signs.
        usual = np.append(np.median(held_out[:4], axis=1), [0, 0])
        reach = np.where(np.array(Signs._fields) == "noise", noise_spread, np.inf)
        return cls(np.array(weights), usual, _LEAST_NOISE * reach, _MOST_NOISE * reach, usual_alignment)

    def atypicality(self, signs: Signs, claims: Ints) -> Floats:
        """A sample with no claim lies between classes. It is like none of them, and that is not held against it."""
        rows = np.arange(len(claims))
        claimed = claims != NO_CLAIM
        likeness = np.where(claimed, signs.likeness[rows, claims], 1)
        alignment = np.where(claimed, signs.alignment[rows, claims] - self.usual_alignment[claims], 0)
        values = np.column_stack(signs._replace(likeness=likeness, alignment=alignment))
        return np.clip(values - self.usual, self.lowest, self.highest) @ self.weights


def _cosines(points: Floats, targets: Floats, origins: Floats) -> Floats:
    """The cosine (n, targets) between each point and each target, as seen from that target's origin."""
    directions = targets - origins
    products = points @ directions.T - np.einsum("ij,ij->i", origins, directions)
    squared_lengths = squared_norms(points)[:, None] - 2 * points @ origins.T + squared_norms(origins)
    return products / np.sqrt(np.maximum(squared_lengths * squared_norms(directions), 1e-300))
