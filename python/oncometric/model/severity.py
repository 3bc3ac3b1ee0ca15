"""Where samples lie between a negative and a positive control group."""

from dataclasses import astuple, dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from oncometric.errors import InputError
from oncometric.learners.base import learner_for
from oncometric.model import checks
from oncometric.model.neighbours import vote_of
from oncometric.model.space import Space
from oncometric.model.training_set import TrainingSet
from oncometric.model.tuning import tune
from oncometric.options import ClassifyOptions, SeverityOptions
from oncometric.schema import severity as declared
from oncometric.schema.recipe import Recipe
from oncometric.schema.severity import Anchor, SeverityLimits
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Floats, squared_distances, squared_norms
from oncometric.stats.folds import patients_per_class, splits, stratified_folds
from oncometric.stats.group_means import GroupMean, difference

NEGATIVE, POSITIVE, OTHER = 0, 1, -1
SEPARATION_P = 0.05
# Held-out controls also train the metrics that score each other, which doubles the variance of their gap.
CONTROL_GAP_INFLATION = 2.0


@dataclass(frozen=True)
class SeverityScale(declared.SeverityScale):
    """Spaces learned on the controls, and where the held-out controls lay in them."""

    spaces: list[Space]  # type: ignore[assignment]

    @classmethod
    def fit(cls, samples: TrainingSet, recipe: Recipe, options: SeverityOptions) -> tuple[Self, pd.DataFrame]:
        """Learn from the controls, and measure each sample only in spaces that never saw its patient.

        `samples.y` holds NEGATIVE, POSITIVE or OTHER.
        """
        is_control = samples.y != OTHER
        controls = samples.take(np.flatnonzero(is_control))
        spaces = []
        measured = []
        for training in _control_folds(controls, recipe, options):
            space = _fit_space(training, recipe)
            unseen = np.flatnonzero(~np.isin(samples.patients, training.patients))
            measured.append(_measure(space, samples.X[unseen], options.group_distance).set_axis(unseen))
            spaces.append(space)
        measures = _averaged(measured, len(samples))

        detected = checks.detected_limit(controls.X.take(spaces[0].preprocessing.kept, axis=1))
        limits = SeverityLimits(ClassifyOptions.min_gene_coverage, detected, np.inf, SEPARATION_P)
        usable = judge(measures, limits)["status"].to_numpy() != Status.FAILED_QC
        limits = replace(limits, off_axis=checks.usual_bound(measures["off_axis"].to_numpy()[usable & is_control]))

        position = measures["position"].to_numpy()
        sides = (usable & (samples.y == side) for side in (NEGATIVE, POSITIVE))
        negative, positive = ((position[side], samples.patients[side]) for side in sides)
        _, p = difference(negative, positive, CONTROL_GAP_INFLATION)
        anchors = (Anchor(*astuple(GroupMean.of(*side))) for side in (negative, positive))
        return cls(spaces, options.group_distance, next(anchors), next(anchors), p, limits), measures

    @property
    def separates(self) -> bool:
        return self.positive.mean > self.negative.mean and self.separation_p < self.limits.separation_p

    def measure(self, X: Floats) -> pd.DataFrame:
        """Measure later samples, as the average over the spaces."""
        return _averaged([_measure(space, X, self.group_distance) for space in self.spaces], len(X))

    def anchor(self, position: Floats) -> Floats:
        """Rescale so that held-out negative controls average 0, and positive ones 1."""
        gap = self.positive.mean - self.negative.mean if self.separates else np.nan
        return (position - self.negative.mean) / gap

    def interval(self, group: GroupMean, *, is_control: bool) -> Floats:
        """A group's anchored score with its 95% bounds, which count the anchors' own uncertainty."""
        score = float(self.anchor(np.array(group.mean)))
        terms = [(1.0, group)]
        if not is_control:
            terms.append((1 - score, GroupMean(*astuple(self.negative))))
            terms.append((score, GroupMean(*astuple(self.positive))))
        reach = GroupMean.combined(terms).reach
        return self.anchor(group.mean + np.array([0, -reach, reach]))


@dataclass(frozen=True, eq=False)
class SeverityModel(declared.SeverityModel):
    """What `severity` learns, and scores later samples by."""

    scale: SeverityScale


def judge(measures: pd.DataFrame, limits: SeverityLimits) -> pd.DataFrame:
    """The status, check, value, threshold and reason of each sample."""
    thresholds = {
        "gene_coverage": limits.gene_coverage,
        "detected": limits.detected,
        "scale": 0.0,
        "off_axis": limits.off_axis,
    }
    return pd.DataFrame(checks.judge(dict(measures), thresholds, passed="off_axis"), index=measures.index)


def _control_folds(controls: TrainingSet, recipe: Recipe, options: SeverityOptions) -> list[TrainingSet]:
    if (fewest := patients_per_class(controls.y, controls.patients).min()) < 2:
        raise InputError(f"Controls are held out in turn, so each group needs 2 patients, and one has {fewest}.")
    folds = stratified_folds(controls.y, controls.patients, options.control_folds, recipe.seed)
    return [controls.take(fitted) for fitted, _ in splits(folds, controls.y)]


def _fit_space(training: TrainingSet, recipe: Recipe) -> Space:
    """A score takes no vote. One is held only to choose among a learner's settings."""
    settings = learner_for(recipe.method, len(training)).grid
    setting = tune(training, replace(recipe, vote="majority")).setting if len(settings) > 1 else settings[0]
    return Space.fit(training, recipe, setting, vote_of("majority", 1))


def _measure(space: Space, X: Floats, group_distance: str) -> pd.DataFrame:
    """Eq. 17's `score`, the `position` from one centre to the other, and what the checks need."""
    scores = space.score(X)
    reference = space.reference
    if group_distance == "mean":
        squared = squared_distances(scores.points, reference.centres).T
    else:
        pick = np.min if group_distance == "nearest" else np.max
        to_members = squared_distances(scores.points, reference.points)
        squared = np.array([pick(to_members[:, reference.y == side], axis=1) for side in (NEGATIVE, POSITIVE)])
    to_negative, to_positive = np.sqrt(squared) + 1e-300
    direction = reference.centres[POSITIVE] - reference.centres[NEGATIVE]
    offsets = scores.points - reference.centres[NEGATIVE]
    position = offsets @ direction / reference.separation
    nearer = np.where(position > 0.5, POSITIVE, NEGATIVE)
    values = X.take(space.preprocessing.kept, axis=1)
    return pd.DataFrame(
        {
            "score": to_negative / (to_negative + to_positive),
            "position": position,
            "off_axis": np.sqrt(squared_norms(offsets - np.outer(position, direction)) / reference.scatter),
            **checks.quality(values, scores.prepared, reference, space.metric, nearer),
        }
    )


def _averaged(measured: list[pd.DataFrame], n: int) -> pd.DataFrame:
    return pd.concat(measured).groupby(level=0).mean().reindex(range(n))
