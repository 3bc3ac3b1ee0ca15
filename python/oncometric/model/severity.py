"""Where samples lie between a negative and a positive control group."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from oncometric.errors import InputError
from oncometric.learners.base import learner_for
from oncometric.learners.metric import Metric
from oncometric.model import checks
from oncometric.model.neighbours import Reference
from oncometric.model.preprocessing import Preprocessing
from oncometric.model.tuning import tune
from oncometric.options import ClassifyOptions, NeighbourOptions, PreprocessOptions, SeverityOptions
from oncometric.stats.arrays import Floats, Ints, squared_distances, squared_norms
from oncometric.stats.folds import splits, stratified_folds, units_per_class
from oncometric.stats.group_means import GroupMean, difference

NEGATIVE, POSITIVE, OTHER = 0, 1, -1
# Held-out controls also train the metrics that score each other, which doubles the variance of their gap.
CONTROL_GAP_INFLATION = 2.0


@dataclass(frozen=True)
class Axis:
    """One metric, learned on some of the controls. In `reference`, class 0 is the negative one."""

    preprocessing: Preprocessing
    metric: Metric
    reference: Reference

    def measure(self, X: Floats, group_distance: str) -> pd.DataFrame:
        """Eq. 17's `score`, the `position` from one centre to the other, and what the checks need."""
        prepared = self.preprocessing.prepare(X)
        points, reference = self.metric.embed(prepared.profiles), self.reference
        if group_distance == "mean":
            squared = squared_distances(points, reference.centres).T
        else:
            pick = np.min if group_distance == "nearest" else np.max
            to_members = squared_distances(points, reference.points)
            squared = np.array([pick(to_members[:, reference.y == side], axis=1) for side in (0, 1)])
        to_negative, to_positive = np.sqrt(squared) + 1e-300
        direction = reference.centres[POSITIVE] - reference.centres[NEGATIVE]
        offsets = points - reference.centres[NEGATIVE]
        position = offsets @ direction / reference.separation
        nearer = np.where(position > 0.5, POSITIVE, NEGATIVE)
        return pd.DataFrame(
            {
                "score": to_negative / (to_negative + to_positive),
                "position": position,
                "off_axis": np.sqrt(squared_norms(offsets - np.outer(position, direction)) / reference.scatter),
                **checks.quality(X.take(self.preprocessing.kept, axis=1), prepared, reference, self.metric, nearer),
            }
        )


@dataclass(frozen=True)
class SeverityModel:
    """One axis for each fold of the controls, and what the held-out controls showed.

    separation_p : two-sided, for the gap between the held-out controls' positions
    """

    axes: list[Axis]
    group_distance: str
    converged: bool
    negative: GroupMean
    positive: GroupMean
    separation_p: float
    limits: dict[str, float]

    @classmethod
    def fit(
        cls, X: Floats, sides: Ints, units: Ints, method: str, preprocess: PreprocessOptions, options: SeverityOptions
    ) -> tuple[Self, pd.DataFrame]:
        """Learn from the controls among X, and measure each sample only on axes that never saw its patient.

        `sides` (n,) holds NEGATIVE, POSITIVE or OTHER.
        """
        controls = np.flatnonzero(sides != OTHER)
        y, control_units = sides[controls], units[controls]
        if (fewest := units_per_class(y, control_units).min()) < 2:
            raise InputError(f"Controls are held out in turn, so each group needs 2 patients, and one has {fewest}.")
        learner = learner_for(method, len(controls))
        axes, measured, converged = [], [], True
        for training, _ in splits(stratified_folds(y, control_units, options.control_folds, options.seed), y):
            rows = controls[training]
            setting, tuning = learner.grid[0], NeighbourOptions(vote="majority", seed=options.seed)
            if len(learner.grid) > 1:
                setting = tune(X[rows], sides[rows], units[rows], learner, preprocess, tuning).setting
            preprocessing, profiles = Preprocessing.fit(X[rows], preprocess)
            (learned,) = learner.path(profiles, sides[rows], options.seed, [setting])
            reference = Reference.build(learned, profiles, sides[rows], units[rows])
            axis = Axis(preprocessing, learned.metric, reference)
            unseen = np.flatnonzero(~np.isin(units, units[rows]))
            measured.append(axis.measure(X[unseen], options.group_distance).set_axis(unseen))
            axes.append(axis)
            converged &= learned.converged
        measures = _averaged(measured, len(X))

        limits = {
            "gene_coverage": ClassifyOptions.min_gene_coverage,
            "detected": checks.detected_limit(X[controls].take(axes[0].preprocessing.kept, axis=1)),
            "scale": 0.0,
        }
        usable = checks.judge(dict(measures), limits, passed="detected")["status"] != "failed_qc"
        limits["off_axis"] = checks.usual_bound(measures["off_axis"].to_numpy()[usable & (sides != OTHER)])
        position = measures["position"].to_numpy()
        negative, positive = ((position[of], units[of]) for of in (usable & (sides == side) for side in (0, 1)))
        _, p = difference(negative, positive, CONTROL_GAP_INFLATION)
        anchors = GroupMean.of(*negative), GroupMean.of(*positive)
        return cls(axes, options.group_distance, converged, *anchors, p, limits), measures

    @property
    def separates(self) -> bool:
        return self.positive.mean > self.negative.mean and self.separation_p < 0.05

    def measure(self, X: Floats) -> pd.DataFrame:
        """Measure later samples, as the average over the axes."""
        return _averaged([axis.measure(X, self.group_distance) for axis in self.axes], len(X))

    def anchor(self, position: Floats) -> Floats:
        """Rescale so that held-out negative controls average 0, and positive ones 1."""
        gap = self.positive.mean - self.negative.mean if self.separates else np.nan
        return (position - self.negative.mean) / gap

    def interval(self, group: GroupMean, *, is_control: bool) -> Floats:
        """A group's anchored score with its 95% bounds, which count the anchors' own uncertainty."""
        score = float(self.anchor(np.array(group.mean)))
        anchors = [] if is_control else [(1 - score, self.negative), (score, self.positive)]
        reach = GroupMean.combined([(1.0, group), *anchors]).reach
        return self.anchor(group.mean + np.array([0, -reach, reach]))


def _averaged(measured: list[pd.DataFrame], n: int) -> pd.DataFrame:
    return pd.concat(measured).groupby(level=0).mean().reindex(range(n))
