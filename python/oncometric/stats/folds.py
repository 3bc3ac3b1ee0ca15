"""Which samples belong together, and how they are held out."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from xxhash import xxh3_128_digest

from oncometric.stats.arrays import Floats, Ints, Mask

NEVER_HELD_OUT = -1


def codes(values: ArrayLike) -> Ints:
    """Number the distinct values in order of first appearance, so that their names never matter."""
    return pd.factorize(np.asarray(values))[0]


def copy_codes(X: Floats) -> Ints:
    """One code per row, equal for identical rows."""
    return codes(np.array([xxh3_128_digest(row.tobytes()) for row in X], dtype=object))


def patient_codes(X: Floats, patients: ArrayLike | None = None) -> Ints:
    """One code per sample, shared by the samples of a patient and by copies of any of them."""
    joined = copy_codes(X)
    if patients is None:
        return joined
    links = (codes(patients), joined)
    before = np.empty(0, dtype=int)
    while not np.array_equal(before, joined):
        before = joined
        for link in links:
            lowest = np.full(len(X), len(X))
            np.minimum.at(lowest, link, joined)
            joined = lowest[link]
    return codes(joined)


def canonical_order(X: Floats) -> Ints:
    """An order of the samples that follows from their values alone.

    Seeded choices made in this order come out the same however a file's rows and columns were arranged.
    """
    filled = np.nan_to_num(X) if np.isnan(X.sum()) else X
    return np.argsort(np.einsum("ij,ij->i", filled, filled) + filled @ filled.mean(axis=0), kind="stable")


def patients_per_class(y: Ints, patients: Ints) -> Ints:
    return _classes_held(y, patients).sum(axis=0)


def stratified_folds(y: Ints, patients: Ints, n_folds: int, seed: int | tuple[int, ...]) -> Ints:
    """The fold of each sample, with every patient in one fold and every class spread evenly.

    There are no more folds than the largest class has patients. A class with one patient cannot be both learned
    and tested, so that patient stays in training.
    """
    patients = codes(patients)
    holds = _classes_held(y, patients)
    class_sizes = holds.sum(axis=0)
    movable = np.random.default_rng(seed).permutation(np.flatnonzero(~holds[:, class_sizes == 1].any(axis=1)))
    # Patients of one make-up are dealt in a run, and those that hold the rarest class in the same run.
    rarest_last = np.argsort(-class_sizes, kind="stable")
    dealt = movable[np.lexsort(holds[movable][:, rarest_last].T)]
    fold_of_patient = np.full(len(holds), NEVER_HELD_OUT)
    fold_of_patient[dealt] = np.arange(len(dealt)) % min(n_folds, class_sizes.max())
    return fold_of_patient[patients]


def _classes_held(y: Ints, patients: Ints) -> Mask:
    """Whether (patients, classes) each patient has a sample of each class."""
    holds = np.zeros((patients.max() + 1, y.max() + 1), dtype=bool)
    holds[patients, y] = True
    return holds


def splits(folds: Ints, y: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Training and held-out indices for each fold that leaves two classes to learn from."""
    for fold in range(folds.max() + 1):
        training = np.flatnonzero(folds != fold)
        held_out = np.flatnonzero(folds == fold)
        if len(held_out) and len(np.unique(y[training])) > 1:
            yield training, held_out
