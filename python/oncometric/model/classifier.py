"""A trained model, from unprocessed values to calls."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from oncometric.errors import InputError
from oncometric.learners.base import Learned, learner_for
from oncometric.methods import METRIC_METHODS
from oncometric.model import checks
from oncometric.model.calibration import CALL_PROBABILITY, Calibration
from oncometric.model.neighbours import Reference, Vote, defer_to
from oncometric.model.preprocessing import Prepared, Preprocessing
from oncometric.model.tuning import tune
from oncometric.options import ClassifyOptions, NeighbourOptions, PreprocessOptions
from oncometric.stats.arrays import Floats, Ints, Mask
from oncometric.stats.folds import canonical_order, codes, independent_units

BLOCK = 1024


class Calls(NamedTuple):
    """What a model makes of a block of samples. Classes are in the model's own order."""

    points: Floats  # (n, dimensions)
    distances: Floats  # (n, training samples), squared
    evidence: Floats  # (n, classes)
    probabilities: Floats  # (n, classes)
    candidates: Mask  # (n, classes)
    residuals: Floats  # (n, kept genes)
    measures: dict[str, Floats]
    verdicts: dict[str, np.ndarray]


@dataclass(frozen=True)
class Model:
    """Everything that training fixes.

    order : (n,), the input row of each training sample
    importance : (kept genes,), each gene's share of the distance between classes
    held_out : (n, classes), the evidence for each training sample from a fit that left it out; else NaN
    limits : the thresholds of the checks; `neighbour`, within which a patient is close; and `usual_shift`
    """

    preprocessing: Preprocessing
    learned: Learned
    reference: Reference
    vote: Vote
    calibration: Calibration
    order: Ints
    importance: Floats
    held_out: Floats
    limits: dict[str, float]

    @classmethod
    def fit(
        cls,
        X: Floats,
        labels: ArrayLike,
        patients: ArrayLike | None,
        method: str,
        preprocess: PreprocessOptions,
        options: NeighbourOptions,
    ) -> Self:
        """Train on unprocessed samples X (n, genes), where NaN is a missing value."""
        learner = learner_for(method, len(X))
        order = canonical_order(X)
        X, y = X[order], codes(np.asarray(labels)[order])
        if y.max() == 0:
            raise InputError("Training needs two classes or more, and these samples hold 1 class.")
        units = independent_units(X, None if patients is None else np.asarray(patients)[order])
        rule = METRIC_METHODS[method].vote if options.vote == "auto" else options.vote
        options = replace(options, vote=rule)

        tuned = tune(X, y, units, learner, preprocess, options)
        preprocessing, profiles = Preprocessing.fit(X, preprocess)
        (learned,) = learner.path(profiles, y, options.seed, [tuned.setting])
        reference = Reference.build(learned, profiles, y, units)

        tested = y[tuned.samples]
        calibration = Calibration.fit(tuned.evidence, tested, units[tuned.samples], options.coverage)
        limits = checks.fit_limits(tuned.measures, tuned.evidence.argmax(axis=1) == tested)
        limits["detected"] = checks.detected_limit(X.take(preprocessing.kept, axis=1))
        held_out = np.full((len(y), y.max() + 1), np.nan)
        held_out[tuned.samples] = tuned.evidence
        importance = checks.gene_importance(reference, learned.metric)
        learned = replace(learned, points=None)  # The reference holds them.
        return cls(preprocessing, learned, reference, tuned.vote, calibration, order, importance, held_out, limits)

    @property
    def class_examples(self) -> Ints:
        """For each of the model's classes, the input row of one of its samples."""
        return self.order[np.unique(self.reference.y, return_index=True)[1]]

    def thresholds(self, options: ClassifyOptions) -> dict[str, float]:
        return self.limits | {
            "gene_coverage": options.min_gene_coverage,
            "scale": 0.0,
            "probability": CALL_PROBABILITY,
            "runner_up": self.calibration.candidate_probability,
            "class_size": 2.0,
        }

    def call(self, X: Floats, prepared: Prepared, options: ClassifyOptions) -> Calls:
        """Call unprocessed samples X (n, genes), given what preprocessing made of them."""
        reference, vote = self.reference, self.vote
        points = self.learned.metric.embed(prepared.profiles)
        distances = reference.voting_distances(points)
        evidence = reference.evidence(points, distances, vote.mean_size)
        measures, residuals = checks.measure(reference, prepared.profiles, points, evidence)
        if vote.rule != "local-mean":
            evidence = defer_to(reference.winners(points, distances, vote.rule, [vote.k])[0], evidence)
        probabilities = self.calibration.probabilities(evidence)
        measures["runner_up"], measures["probability"] = np.sort(probabilities, axis=1)[:, -2:].T
        values = X.take(self.preprocessing.kept, axis=1)
        measures |= checks.quality(values, prepared, reference, self.learned.metric, evidence.argmax(axis=1))
        verdicts = checks.judge(measures, self.thresholds(options), passed="probability")
        candidates = self.calibration.candidates(probabilities)
        return Calls(points, distances, evidence, probabilities, candidates, residuals, measures, verdicts)


def blocks(n: int) -> list[slice]:
    """Queries go a block at a time, so that memory does not grow with their number."""
    return [slice(start, start + BLOCK) for start in range(0, n, BLOCK)]
