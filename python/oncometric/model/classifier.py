"""From unprocessed values to calls."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from oncometric.model import checks, support
from oncometric.model.calibration import Calibration
from oncometric.model.calls import Calls
from oncometric.model.class_profiles import describe_classes
from oncometric.model.held_out import MAPPED_NEIGHBOURS, HeldOut, fit_limits
from oncometric.model.hierarchy import Hierarchy
from oncometric.model.mixtures import Mixtures, Parts
from oncometric.model.replicates import Replicates
from oncometric.model.space import Scores, Space
from oncometric.model.training_set import TrainingSet
from oncometric.model.tuning import Fold, tune
from oncometric.model.typicality import Typicality, measure_signs
from oncometric.options import ClassifyOptions
from oncometric.schema import classifier as declared
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats, Mask, squared_distances
from oncometric.stats.rows import put_rows, take_rows


class _Reading(NamedTuple):
    """What is measured of profiles that are taken to be of one class. All but the residuals are (n,)."""

    atypicality: Floats
    likeness: Floats
    shift: Floats
    off_axis: Floats
    residuals: Floats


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
        units = training.units[held_out.rows]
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
            calibration=Calibration.fit(held_out.evidence, y, units, recipe.coverage),
            hierarchy=hierarchy,
            class_profiles=class_profiles,
            typicality=typicality,
            mixtures=Mixtures.fit(class_profiles, normal, usual.gain, usual.nearness, y[right]),
            replicates=Replicates.fit(space.reference.profiles, space.reference.y),
            limits=limits,
            guessing=support.guessing_p_value(held_out.evidence, y, units),
            confounded=support.confounded_classes(training.y, training.batches) & (not recipe.accept_confounding),
            held_out=evidence,
            held_out_neighbours=similar,
            confirmed=confirmed,
        )

    def thresholds(self, options: ClassifyOptions) -> dict[str, float]:
        """The checks, in the order in which they are made."""
        limits = self.limits
        return {
            "gene_coverage": options.min_gene_coverage,
            "detected": limits.detected,
            "scale": 0.0,
            "shift": limits.shift,
            "unknown": limits.unknown,
            "mixture_fit": limits.mixture_fit,
            "mixture": 1.0,
            "tumour_share": limits.tumour_share,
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
        profiles = scores.prepared.profiles
        to_training = squared_distances(self.replicates.points(profiles), self._replicate_points)
        reruns = self.replicates.among(to_training, self.space.reference.y)
        parts = self.mixtures.parts(self.class_profiles, profiles, scores.evidence.argmax(axis=1))
        mixed = parts.are_mixed
        purified = self._purified(scores, parts, mixed)
        reading = self._read(purified, options)
        in_normal = mixed & self.mixtures.normal[parts.other] & ~self.mixtures.normal[parts.main]
        tumour_shows = in_normal & self._tumour_shows(scores, purified)
        scores = put_rows(scores, tumour_shows, take_rows(purified, tumour_shows))

        best = scores.evidence.argmax(axis=1)
        # The metric names a tumour better than the search for mixtures does.
        parts = parts._replace(main=np.where(tumour_shows, best, parts.main))
        # A rerun takes its probabilities from the fit that left its original out.
        original = to_training.argmin(axis=1)
        is_rerun = reruns.any(axis=1)
        confirmed = is_rerun & self.confirmed[original] & (self.space.reference.y[original] == best)
        probabilities = self.calibration.probabilities(
            np.where(confirmed[:, None], self.held_out[original], scores.evidence)
        )
        clearness = checks.clearness(self.space, scores.points, best)
        values = X.take(self.space.preprocessing.kept, axis=1)
        measures = {
            **checks.quality(values, scores.prepared, self.space.reference, self.space.metric, best),
            "shift": reading.shift,
            "off_axis": reading.off_axis,
            "likeness": reading.likeness,
            "atypicality": reading.atypicality,
            "unknown": reading.atypicality,
            "mixture_fit": np.where(mixed, reading.atypicality, -np.inf),
            "mixture": np.where(in_normal, 0, parts.gain),
            "tumour_share": np.where(in_normal, parts.share, 1),
            "tumour_type": np.select([tumour_shows, in_normal], [clearness, 0], 1),
            "self_match": (is_rerun & ~confirmed) * 1.0,
            "same_patient": np.zeros(len(X)) + same_patient,
            "guessing": np.full(len(X), self.guessing),
            "confounding": self.confounded[best] * 1.0,
            "class_size": self.space.reference.voters_by_class[best] * 1.0,
            "typicality": np.where(mixed, -np.inf, reading.atypicality),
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
            parts=parts,
            originals=np.where(is_rerun, original, -1),
            residuals=reading.residuals,
            measures=measures,
            verdicts=verdicts,
        )

    @cached_property
    def _replicate_points(self) -> Floats:
        return self.replicates.points(self.space.reference.profiles)

    def _purified(self, scores: Scores, parts: Parts, mixed: Mask) -> Scores:
        """The scores, with those of each mixture's main part in its place."""
        if not mixed.any():
            return scores
        prepared = take_rows(scores.prepared, mixed)
        profiles = self.mixtures.purify(self.class_profiles, prepared.profiles, take_rows(parts, mixed))
        return put_rows(scores, mixed, self.space.score_prepared(prepared._replace(profiles=profiles)))

    def _read(self, scores: Scores, options: ClassifyOptions) -> _Reading:
        best = scores.evidence.argmax(axis=1)
        claims, _ = self.hierarchy.claims(
            self.calibration.probabilities(scores.evidence), best, options.min_probability
        )
        place = checks.place(self.space, scores)
        signs = measure_signs(self.space, self.class_profiles, self.hierarchy, scores, place.off_axis)
        likeness = signs.likeness[np.arange(len(best)), best]
        return _Reading(
            self.typicality.atypicality(signs, claims), likeness, place.shift, place.off_axis, place.residuals
        )

    def _tumour_shows(self, scores: Scores, purified: Scores) -> Mask:
        """Purifying makes anything look like a tumour, so the sample as it came must lean towards that one too."""
        normal = self.mixtures.normal
        best = scores.evidence.argmax(axis=1)
        tumour = purified.evidence.argmax(axis=1)
        leanings = self.mixtures.leanings(scores.nearness, best)[np.arange(len(best)), tumour]
        return ~normal[tumour] & (~normal[best] | (leanings > self.limits.tumour_present))
