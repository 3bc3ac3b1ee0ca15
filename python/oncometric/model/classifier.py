"""From unprocessed values to calls."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from oncometric.model import checks, support
from oncometric.model.calibration import Calibration
from oncometric.model.calls import Calls
from oncometric.model.class_profiles import describe_classes
from oncometric.model.held_out import MAPPED_NEIGHBOURS, HeldOut, fit_limits
from oncometric.model.hierarchy import Hierarchy
from oncometric.model.mixtures import Mixtures
from oncometric.model.replicates import Replicates
from oncometric.model.space import Scores, Space
from oncometric.model.training_set import TrainingSet
from oncometric.model.tuning import Fold, tune
from oncometric.model.typicality import Typicality, measure_signs
from oncometric.model.unmixing import unmix
from oncometric.options import ClassifyOptions
from oncometric.schema import classifier as declared
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats, Mask
from oncometric.stats.rows import take_rows


@dataclass(frozen=True)
class Classifier(declared.Classifier):
    """A space, with the calibration and the limits that its held-out samples set."""

    space: Space
    calibration: Calibration
    hierarchy: Hierarchy
    typicality: Typicality
    mixtures: Mixtures
    replicates: Replicates

    @classmethod
    def fit(cls, training: TrainingSet, recipe: Recipe) -> Self:
        tuned = tune(training, recipe)
        space = Space.fit(training, recipe, tuned.setting, tuned.vote)
        return cls.calibrated(space, tuned.folds, training, recipe)

    @classmethod
    def calibrated(cls, space: Space, folds: list[Fold], training: TrainingSet, recipe: Recipe) -> Self:
        """Fit the checks of a space, from inner fits of the same training set."""
        hierarchy = Hierarchy.of(recipe.hierarchy, training.classes, recipe.normal)
        class_profiles = describe_classes(space)
        held_out = HeldOut.measure(folds, training, hierarchy)
        y = training.y[held_out.rows]
        patients = training.patients[held_out.rows]
        # Only samples that were predicted rightly say what is usual, so a wrong label moves no limit.
        right = held_out.evidence.argmax(axis=1) == y
        usual = take_rows(held_out, right)
        normal = training.classes.isin(recipe.normal)
        evidence = np.full((len(training), len(training.classes)), np.nan)
        evidence[held_out.rows] = held_out.evidence
        similar = np.full((len(training), MAPPED_NEIGHBOURS), -1)
        similar[held_out.rows] = held_out.similar
        typicality = Typicality.fit(usual.signs, y[right], hierarchy)
        limits = fit_limits(held_out, training.X.take(space.preprocessing.kept, axis=1))
        confirmed = np.zeros(len(training), dtype=bool)
        confirmed[usual.rows] = typicality.atypicality(usual.signs, y[right]) <= limits.typicality
        return cls(
            space=space,
            calibration=Calibration.fit(held_out.evidence, y, patients, recipe.coverage),
            hierarchy=hierarchy,
            class_profiles=class_profiles,
            typicality=typicality,
            mixtures=Mixtures.fit(space.reference, class_profiles, normal, usual.gain, usual.nearness, y[right]),
            replicates=Replicates.fit(space.reference.profiles, space.reference.y),
            limits=limits,
            guessing=support.guessing_p_value(held_out.evidence, y, patients),
            confounded=support.confounded_classes(training.y, training.batches) & (not recipe.accept_confounding),
            held_out=evidence,
            held_out_neighbours=similar,
            confirmed=confirmed,
        )

    def no_surer_than(self, original: "Classifier") -> Self:
        """A refit beats guessing only if its original did. On genes that were chosen by the labels, noise would too."""
        return replace(self, guessing=max(self.guessing, original.guessing))

    def thresholds(self, options: ClassifyOptions) -> dict[str, float]:
        """The checks, in the order in which they are made."""
        limits = self.limits
        return {
            "gene_coverage": options.min_gene_coverage,
            "detected": limits.detected,
            "depth": 0.0,
            "scale": 0.0,
            "shift": limits.shift,
            "contrast": limits.contrast,
            "unknown": limits.unknown,
            "mixture_fit": limits.mixture_fit,
            "mixture": 1.0,
            "tumour_share": limits.tumour_share,
            "tumour_unclear": 0.0,
            "tumour_type": limits.tumour_type,
            "self_match": 0.0,
            "same_patient": 0.0,
            "guessing": limits.guessing,
            "confounding": 0.0,
            "class_size": limits.class_size,
            "typicality": limits.typicality,
            "tumour_signs": limits.tumour_signs,
            "probability": options.min_probability,
        }

    def call(self, X: Floats, options: ClassifyOptions, same_patient: Mask | bool = False) -> Calls:
        """Call each unprocessed sample of X (n, input genes) on its own.

        `same_patient` marks those whose patient is known to be in the training cohort.
        """
        return self.judge(X, self.space.score(X, options.query_scale), options, same_patient)

    def judge(self, X: Floats, scores: Scores, options: ClassifyOptions, same_patient: Mask | bool = False) -> Calls:
        """Like `call`, for samples that are already scored."""
        reference = self.space.reference
        unmixed = unmix(self.space, self.class_profiles, self.mixtures, scores)
        place = checks.place(self.space, unmixed.as_pure)
        originals = self.replicates.originals(scores.prepared.profiles, self._replicate_points, reference.y)
        scores = unmixed.scores
        best = scores.evidence.argmax(axis=1)

        # A rerun takes its probabilities from the fit that left its original out.
        is_rerun = originals >= 0
        confirmed = is_rerun & self.confirmed[originals] & (reference.y[originals] == best)
        evidence = np.where(confirmed[:, None], self.held_out[originals], scores.evidence)
        probabilities = self.calibration.probabilities(evidence)

        likeness, atypicality = self._typicality(unmixed.as_pure, place, options.min_probability)
        preprocessing = self.space.preprocessing
        values = X.take(preprocessing.kept, axis=1)
        logs = preprocessing.as_measured(preprocessing.log_values(scores.prepared.profiles))
        means = preprocessing.as_measured(preprocessing.log_values(reference.mean_profiles))
        measures = {
            **checks.quality(values, scores.prepared, reference, self.space.metric, best),
            **unmixed.measures(atypicality),
            "depth": preprocessing.scale.lacks_depth(X) * 1.0,
            "shift": place.shift,
            "contrast": checks.contrast(logs, np.isnan(values), means, best),
            "off_axis": place.off_axis,
            "likeness": likeness,
            "self_match": (is_rerun & ~confirmed) * 1.0,
            "same_patient": np.zeros(len(X)) + same_patient,
            "guessing": np.full(len(X), self.guessing),
            "confounding": self.confounded[best] * 1.0,
            "class_size": reference.voters_by_class[best] * 1.0,
            "tumour_signs": self.mixtures.leanings(scores.nearness, best).max(axis=1),
            "probability": probabilities.max(axis=1),
        }
        limits = self.thresholds(options)
        verdicts = checks.judge(measures, limits, passed="probability")
        verdicts, claims = self.hierarchy.settle(verdicts, probabilities, best, options.min_probability)
        return Calls(
            scores=scores,
            probabilities=probabilities,
            candidates=self.calibration.candidates(probabilities),
            trusted=checks.trusted(measures, limits),
            claims=claims,
            parts=unmixed.parts,
            originals=originals,
            residuals=place.residuals,
            measures=measures,
            verdicts=verdicts,
        )

    @cached_property
    def _replicate_points(self) -> Floats:
        return self.replicates.points(self.space.reference.profiles)

    def _typicality(self, scores: Scores, place: checks.Place, least: float) -> tuple[Floats, Floats]:
        """Each sample's likeness to its best class, and how untypical it is of what it would be called."""
        best = scores.evidence.argmax(axis=1)
        claims, _ = self.hierarchy.claims(self.calibration.probabilities(scores.evidence), best, least)
        signs = measure_signs(self.space, self.class_profiles, self.hierarchy, scores, place.off_axis)
        return signs.likeness[np.arange(len(best)), best], self.typicality.atypicality(signs, claims)
