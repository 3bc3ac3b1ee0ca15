import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from oncometric.stats.folds import (
    NEVER_HELD_OUT,
    canonical_order,
    codes,
    patient_codes,
    patients_per_class,
    stratified_folds,
)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 15)), min_size=2), st.integers(2, 10), st.integers(0, 99))
def test_a_patient_stays_in_one_fold(rows, n_folds, seed):
    y, patients = (codes(column) for column in np.array(rows).T)
    folds = stratified_folds(y, patients, n_folds, seed)
    assert all(len(set(folds[patients == patient])) == 1 for patient in patients)
    assert folds.max() < n_folds
    assert (folds[patients_per_class(y, patients)[y] == 1] == NEVER_HELD_OUT).all()


@given(st.lists(st.integers(2, 30), min_size=2, max_size=5), st.integers(2, 10), st.integers(0, 99))
def test_every_class_is_spread_evenly(sizes, n_folds, seed):
    y = np.repeat(np.arange(len(sizes)), sizes)
    folds = stratified_folds(y, np.arange(len(y)), n_folds, seed)
    assert folds.max() + 1 == min(n_folds, max(sizes))
    for label in range(len(sizes)):
        assert np.ptp(np.bincount(folds[y == label], minlength=folds.max() + 1)) <= 1


def test_a_copy_joins_two_patients():
    X = np.array([[1.0], [2.0], [2.0], [3.0], [4.0]])
    assert patient_codes(X, list("ppqqr")).tolist() == [0, 0, 0, 0, 1]


@given(st.integers(0, 999))
def test_the_canonical_order_ignores_how_rows_and_columns_are_arranged(seed):
    rng = np.random.default_rng(seed)
    X, rows = rng.normal(size=(15, 8)), rng.permutation(15)
    assert rows[canonical_order(X[rows][:, rng.permutation(8)])].tolist() == canonical_order(X).tolist()
