"""Scores, intervals and tests against scikit-learn and SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from oncometric.model.calibration import Calibration
from oncometric.stats import scores
from oncometric.stats.arrays import softmax
from oncometric.stats.group_means import GroupMean, difference, holm

seeds = st.integers(0, 9999)


@given(seeds)
def test_f_measures_and_auc(seed):
    rng = np.random.default_rng(seed)
    y = np.repeat([0, 1, 2], [3, 8, 20])
    probabilities = softmax(rng.integers(0, 3, (len(y), 3)) + np.eye(3)[y])
    predicted = probabilities.argmax(axis=1)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(y, predicted, average="macro", zero_division=0)
    assert scores.macro_f1(y, predicted, 3) == pytest.approx(f1)
    assert scores.resampled_macro_f1(y, predicted, np.arange(len(y)), 3, draws=2)[0] == pytest.approx(f1)
    assert scores.macro_f(y, predicted, 3) == pytest.approx(2 * precision * recall / (precision + recall))
    auc = metrics.roc_auc_score(y, probabilities, multi_class="ovo")
    assert scores.hand_till_auc(y, probabilities) == pytest.approx(auc)


@given(st.integers(0, 20))
def test_wilson_interval(hits):
    expected = stats.binomtest(hits, 20).proportion_ci(method="wilson")
    assert scores.wilson_interval(np.array(hits / 20), np.array(20)) == pytest.approx(tuple(expected), abs=1e-6)


def test_calibration_error_weighs_each_bin_by_its_samples():
    probability, right = np.array([0.95, 0.95, 0.55, 0.55]), np.array([1, 0, 1, 0])
    assert scores.calibration_error(probability, right) == pytest.approx((0.45 + 0.05) / 2)


def test_association_runs_from_unrelated_to_identical():
    labels = np.repeat(["a", "b"], 20)
    assert scores.association(labels, labels) == pytest.approx(1)
    assert scores.association(np.tile([1, 2, 3, 4], 10), labels) == 0
    assert scores.association(np.arange(40), labels) == 0


@given(seeds)
def test_differences_are_welch_between_patients_and_paired_within(seed):
    rng = np.random.default_rng(seed)
    first, second, patients = rng.normal(size=9), rng.normal(1, 3, size=9), np.arange(9)
    welch = stats.ttest_ind(first, second, equal_var=False).pvalue
    assert difference((first, patients), (second, patients + 9))[1] == pytest.approx(welch)
    assert difference((first, patients), (second, patients))[1] == pytest.approx(stats.ttest_rel(first, second).pvalue)


def test_repeating_a_patient_does_not_narrow_the_interval():
    values, patients = np.random.default_rng(0).normal(size=6), np.arange(6)
    repeated = GroupMean.of(np.repeat(values, 5), np.repeat(patients, 5))
    assert repeated.reach == pytest.approx(stats.t.ppf(0.975, 5) * stats.sem(values))


def test_holm():
    np.testing.assert_allclose(holm(np.array([0.04, np.nan, 0.01, 0.03])), [0.06, np.nan, 0.03, 0.06])


def test_calibration_recovers_true_probabilities_and_covers():
    rng = np.random.default_rng(0)
    evidence = rng.normal(size=(6000, 4))
    y = (3 * evidence + rng.gumbel(size=evidence.shape)).argmax(axis=1)
    calibration = Calibration.fit(evidence[:2000], y[:2000], np.arange(2000), 0.95)
    assert 1 / calibration.temperature == pytest.approx(3, rel=0.12)
    candidates = calibration.candidates(calibration.probabilities(evidence[2000:]))
    assert candidates[np.arange(4000), y[2000:]].mean() == pytest.approx(0.95, abs=0.015)


def test_few_samples_give_no_certainty():
    y = np.array([0, 0, 0, 1, 1, 1])
    calibration = Calibration.fit(np.eye(2)[y], y, np.arange(6), 0.95)
    assert calibration.probabilities(np.array([[50.0, 0]])).max() < 0.95
    assert calibration.coverage == pytest.approx(6 / 7)
