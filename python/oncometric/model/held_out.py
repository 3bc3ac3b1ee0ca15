"""What the inner folds show of samples that their fit never saw, and the plain limits that follow."""

from typing import NamedTuple, Self

import numpy as np

from oncometric.model import checks, support
from oncometric.model.class_profiles import describe_classes
from oncometric.model.explanation import similar_patients
from oncometric.model.hierarchy import Hierarchy
from oncometric.model.mixtures import choose_markers, fit_pairs
from oncometric.model.training_set import TrainingSet
from oncometric.model.tuning import Fold
from oncometric.model.typicality import Signs, measure_signs
from oncometric.schema.classifier import Limits
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.rows import join_rows
from oncometric.stats.threads import side_by_side

MAPPED_NEIGHBOURS = 10  # The report lays its map out by this many.
SHIFT_ROOM = 1.25  # Milder shifts are left to the test of typicality.
LEAST_CONTRAST = 1 / 3  # Under this share of its class's spread over the genes, a sample is flat.
FEWEST_PATIENTS = 2  # A class of one cannot be both learned and tested.
# Under 15% could be contamination, and is never a diagnosis of cancer. The rest allows for the estimate's error.
LEAST_TUMOUR_SHARE = 0.18
# In standard deviations, for the tumour that it leans to most. About a tenth of normal samples lean farther.
TUMOUR_SIGNS = 2.0
# Limits on atypicality. Of ordinary samples, about 1 in 9 is beyond the first, and 1 in 100 beyond the second.
UNTYPICAL = 0.68
UNKNOWN = 4.0
# The same for the main part of a mixture, with its penalties.
UNTYPICAL_PART = 12.4
UNKNOWN_PART = 20.0


class HeldOut(NamedTuple):
    """A row for each held-out sample.

    rows : their places in the training set
    gain : of the best mixture over the best class
    similar, neighbour : the rows of its most similar patients, or −1, and the distance to the nearest
    """

    rows: Ints
    evidence: Floats
    nearness: Floats
    signs: Signs
    gain: Floats
    shift: Floats
    similar: Ints
    neighbour: Floats

    @classmethod
    def measure(cls, folds: list[Fold], training: TrainingSet, hierarchy: Hierarchy) -> Self:
        measured = side_by_side(lambda fold: cls._of(fold, training, hierarchy), folds, training.X.nbytes)
        return join_rows([cls._none(hierarchy), *measured])

    @classmethod
    def _of(cls, fold: Fold, training: TrainingSet, hierarchy: Hierarchy) -> Self:
        space = fold.space
        scores = space.score(training.X[fold.held_out])
        classes = describe_classes(space)
        place = checks.place(space, scores)
        similar = np.full((len(fold.held_out), MAPPED_NEIGHBOURS), -1)
        found, distances = similar_patients(space, scores, MAPPED_NEIGHBOURS)
        similar[:, : found.shape[1]] = fold.fitted[found]
        return cls(
            rows=fold.held_out,
            evidence=scores.evidence,
            nearness=scores.nearness,
            signs=measure_signs(space, classes, hierarchy, scores, place.off_axis),
            gain=fit_pairs(choose_markers(space.reference, classes), classes, scores.prepared.profiles).gain,
            shift=place.shift,
            similar=similar,
            neighbour=distances[:, 0] / np.sqrt(space.reference.scatter),
        )

    @classmethod
    def _none(cls, hierarchy: Hierarchy) -> Self:
        """A cohort can be too small for any fold."""
        n_claims, n_classes = hierarchy.members.shape
        none = np.empty(0)
        by_class = np.empty((0, n_classes))
        by_claim = np.empty((0, n_claims))
        similar = np.empty((0, MAPPED_NEIGHBOURS), dtype=int)
        signs = Signs(none, none, none, none, by_claim, by_claim)
        return cls(np.empty(0, dtype=int), by_class, by_class, signs, none, none, similar, none)


def fit_limits(held_out: HeldOut, values: Floats) -> Limits:
    """`values` (n, kept genes) are the training samples', unprocessed."""
    tested = len(held_out.rows) > 0
    return Limits(
        detected=checks.detected_limit(values),
        shift=SHIFT_ROOM * checks.usual_bound(held_out.shift),
        contrast=LEAST_CONTRAST,
        unknown=UNKNOWN,
        mixture_fit=UNKNOWN_PART,
        tumour_share=LEAST_TUMOUR_SHARE,
        tumour_type=UNTYPICAL_PART,
        guessing=support.GUESSING_LEVEL,
        class_size=float(FEWEST_PATIENTS),
        typicality=UNTYPICAL,
        tumour_signs=TUMOUR_SIGNS,
        neighbour=checks.usual_bound(held_out.neighbour) if tested else 0.0,
        usual_shift=float(np.median(held_out.shift)) if tested else np.inf,
    )
