"""Several studies as one cohort. Each is mapped gene by gene on the classes that it shares with the others."""

from dataclasses import replace

import numpy as np

from oncometric.errors import InputError
from oncometric.model.scales import LAST_CYCLE, MILLION, Scale
from oncometric.model.sites.local import filled, measured, own_scale
from oncometric.model.sites.marker_metric import TINY
from oncometric.model.sites.site_map import fit_map, mapped
from oncometric.model.sites.summary import ClassSummary
from oncometric.model.training_set import TrainingSet
from oncometric.stats.arrays import Floats, Ints, Mask

# Samples of classes that the other studies have too. A fold of a cross-validation may be left with fewer.
FEWEST_IN_COMMON = 6
FEWEST_IN_A_FOLD = 2
# Of the variance between genes, over that within them. Log ratios and values cut off at a floor have less.
CLEAR_BASELINE = 2.0


def anchor_study(training: TrainingSet, units: str) -> int:
    """The largest study that clearly shows which genes are high and low. The others are brought to it."""

    def merit(study: int) -> tuple[float, int]:
        X = training.X[training.studies == study]
        values = filled(own_scale(X, units).to_log(X)[:, measured(X)])
        baseline = values.mean(axis=0).var() / (values.var(axis=0).mean() + TINY)
        return min(float(baseline), CLEAR_BASELINE), len(X)

    return max(np.unique(training.studies), key=merit)


def as_one_study(training: TrainingSet, names: np.ndarray, anchor: int, units: str, fitted: Ints | None) -> TrainingSet:
    """All samples in the anchor study's units, by maps that saw the `fitted` rows alone.

    `names` (n,) has each sample's study, for messages.
    """
    fewest = FEWEST_IN_COMMON if fitted is None else FEWEST_IN_A_FOLD
    is_fitted = np.isin(np.arange(len(training)), np.arange(len(training)) if fitted is None else fitted)
    joined = is_fitted & (training.studies == anchor)
    scale = own_scale(training.X[joined], units)
    genes = measured(training.X[joined])
    X = training.X.copy()
    logs = np.full(X.shape, np.nan)
    logs[joined] = scale.to_log(X[joined])
    anchor_values = X[joined]

    while (is_fitted & ~joined).any():
        comparable = is_fitted & ~joined & np.isin(training.y, training.y[joined])
        counts = np.bincount(training.studies[comparable], minlength=1)
        if counts.max() < fewest:
            raise InputError(
                f"Study '{names[is_fitted & ~joined][0]}' has fewer than {fewest} samples of the classes that "
                "the other studies have, so its site cannot be told from its classes. Leave it out, or check --study: "
                "it names labs or platforms, and a plate is not a study."
            )
        rows = training.studies == counts.argmax()
        own = own_scale(X[rows & is_fitted], units).to_log(X[rows])
        shared = genes & measured(X[rows & is_fitted])
        if not shared.any():
            raise InputError(f"Study '{names[rows][0]}' shares no gene with the others. Check its kind of gene id.")
        logs[np.ix_(rows, shared)] = _brought_over(training, logs[:, shared], joined, own[:, shared], rows, comparable)
        X[rows] = _in_units(logs[rows], scale, anchor_values)
        joined |= rows & is_fitted
    return replace(training, X=np.where(_in_every_class(X[is_fitted], training.y[is_fitted]), X, np.nan))


def _in_every_class(X: Floats, y: Ints) -> Mask:
    """The genes to keep. Filled in, a gene that a class's studies lack would make that class look like the average."""
    genes = np.all([measured(X[y == label]) for label in np.unique(y)], axis=0)
    if not genes.any():
        raise InputError("No gene was measured in every class. Leave out the study with the fewest genes.")
    return genes


def _brought_over(
    training: TrainingSet, logs: Floats, joined: Mask, own: Floats, rows: Mask, comparable: Mask
) -> Floats:
    """A study's `own` log values, mapped so that its `comparable` samples match the `joined` ones of their classes."""
    classes, y = np.unique(training.y[joined], return_inverse=True)
    summary = ClassSummary.of(filled(logs[joined]), y, training.patients[joined])
    memberships = training.y[rows & comparable, None] == classes
    return mapped(fit_map(summary, filled(own[comparable[rows]]), memberships * 1.0, replicated=1), own)


def _in_units(logs: Floats, scale: Scale, anchor: Floats) -> Floats:
    """Undo the anchor study's log, so that the joined cohort is preprocessed as that study would be."""
    if not scale.takes_log:
        return LAST_CYCLE - logs if scale.kind == "ct" else logs
    values = np.maximum(np.exp2(logs) - scale.offset, max(float(np.nanmin(anchor)), 0))
    return np.rint(values * np.median(np.nansum(anchor, axis=1)) / MILLION) if scale.kind == "counts" else values
