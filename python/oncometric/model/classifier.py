"""From unprocessed values to calls."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from oncometric.model import checks
from oncometric.model.calibration import Calibration
from oncometric.model.explanation import similar_patients
from oncometric.model.space import Scores, Space
from oncometric.model.training_set import TrainingSet
from oncometric.model.tuning import Fold, tune
from oncometric.options import ClassifyOptions
from oncometric.schema import classifier as declared
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats, Mask

MAPPED_NEIGHBOURS = 10  # The report lays its map out by this many.


class Calls(NamedTuple):
    """What a classifier makes of a block of samples. Classes are in its own order."""

    scores: Scores
    probabilities: Floats  # (n, classes)
    candidates: Mask  # (n, classes)
    residuals: Floats  # (n, kept genes)
    measures: dict[str, Floats]
    verdicts: dict[str, np.ndarray]


@dataclass(frozen=True)
class Classifier(declared.Classifier):
    """A space, with the calibration and the limits that its held-out samples set."""

    space: Space
    calibration: Calibration

    @classmethod
    def fit(cls, training: TrainingSet, recipe: Recipe) -> Self:
        tuned = tune(training, recipe)
        space = Space.fit(training, recipe, tuned.setting, tuned.vote)
        return cls.calibrated(space, tuned.folds, training, recipe)

    @classmethod
    def calibrated(cls, space: Space, folds: list[Fold], training: TrainingSet, recipe: Recipe) -> Self:
        """Fit the checks of a space, from inner fits of the same training set."""
        held_out = np.full((len(training), len(training.classes)), np.nan)
        neighbours = np.full((len(training), MAPPED_NEIGHBOURS), -1)
        measured = []
        for fold in folds:
            scores = fold.space.score(training.X[fold.held_out])
            held_out[fold.held_out] = scores.evidence
            similar, _ = similar_patients(fold.space, scores, MAPPED_NEIGHBOURS)
            neighbours[fold.held_out, : similar.shape[1]] = fold.fitted[similar]
            measured.append(_measure(fold.space, scores)[0])
        tested = np.concatenate([fold.held_out for fold in folds] or [np.empty(0, dtype=int)])
        measures = {name: np.concatenate([part[name] for part in measured]) for name in next(iter(measured), {})}
        evidence = held_out[tested]
        truth = training.y[tested]
        calibration = Calibration.fit(evidence, truth, training.units[tested], recipe.coverage)
        detected = checks.detected_limit(training.X.take(space.preprocessing.kept, axis=1))
        limits = checks.fit_limits(measures, evidence.argmax(axis=1) == truth, detected)
        return cls(space, calibration, limits, held_out, neighbours)

    def thresholds(self, options: ClassifyOptions) -> dict[str, float]:
        """The checks, in the order in which they are made."""
        return {
            "gene_coverage": options.min_gene_coverage,
            "detected": self.limits.detected,
            "scale": 0.0,
            "shift": self.limits.shift,
            "off_axis": self.limits.off_axis,
            "off_centre": self.limits.off_centre,
            "probability": options.min_probability,
            "runner_up": self.calibration.candidate_probability,
            "likeness": self.limits.likeness,
            "class_size": self.limits.class_size,
        }

    def call(self, X: Floats, options: ClassifyOptions) -> Calls:
        """Call each unprocessed sample of X (n, input genes) on its own."""
        return self.judge(X, self.space.score(X, options.query_scale), options)

    def judge(self, X: Floats, scores: Scores, options: ClassifyOptions) -> Calls:
        space = self.space
        measures, residuals = _measure(space, scores)
        probabilities = self.calibration.probabilities(scores.evidence)
        measures["runner_up"], measures["probability"] = np.sort(probabilities, axis=1)[:, -2:].T
        values = X.take(space.preprocessing.kept, axis=1)
        best = scores.evidence.argmax(axis=1)
        measures |= checks.quality(values, scores.prepared, space.reference, space.metric, best)
        verdicts = checks.judge(measures, self.thresholds(options), passed="probability")
        return Calls(scores, probabilities, self.calibration.candidates(probabilities), residuals, measures, verdicts)


def _measure(space: Space, scores: Scores) -> tuple[dict[str, Floats], Floats]:
    measures, residuals = checks.measure(space.reference, scores.prepared.profiles, scores.points, scores.nearness)
    measures["neighbour"] = np.sqrt(scores.distances.min(axis=1) / space.reference.scatter)
    return measures, residuals
