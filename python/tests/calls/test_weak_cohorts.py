"""Cohorts that cannot support a call, and calls that would rest on a sample's own label."""

import numpy as np
import pandas as pd
import pytest

from oncometric import MetricClassifier
from oncometric.model.support import confounded_classes
from oncometric.schema.notices.training import GroupedReplicates, NoBetterThanGuessing, SuspectLabels
from synthetic import BASE, BASE_LABELS, QUERY, cohort, noise, run, samples, table, write

LABELS = list("AB" * 15)
TRAINING = samples(LABELS)


def notices(fitted, kind):
    return [notice for notice in fitted.model_.notices if isinstance(notice, kind)]


def rerun(values, seed=9, size=0.1):
    return (values + np.random.default_rng(seed).normal(0, size, values.shape)).rename(index="{}-again".format)


def test_a_class_that_is_its_own_batch_is_called_only_if_that_is_accepted():
    training = cohort(BASE, BASE_LABELS, batch=BASE_LABELS)
    calls = MetricClassifier().fit(training).classify(QUERY).obs
    assert set(calls["check"]) == {"confounding"}
    assert set(calls["call"]) == {""}
    assert set(MetricClassifier(accept_confounding=True).fit(training).classify(QUERY).obs["status"]) == {"called"}


@pytest.mark.parametrize(
    ("batches", "expected"),
    [
        ([0, 0, 0, 1, 1, 1, 1, 1, 1], [True, False, False]),
        ([0, 0, -1, 1, 1, 1, 1, 1, 1], [True, False, False]),
        ([0, 0, 1, 1, 1, 1, 1, 1, 1], [False, False, False]),
        ([0, 1, 2, 3, 4, 5, 6, 7, 8], [False, False, False]),
        ([0] * 9, [False, False, False]),
        ([-1] * 9, [False, False, False]),
    ],
)
def test_which_classes_are_confounded(batches, expected):
    assert confounded_classes(np.repeat([0, 1, 2], 3), np.array(batches)).tolist() == expected


def test_a_saved_severity_model_keeps_its_warnings(tmp_path):
    training = write(tmp_path, BASE, BASE_LABELS, batch=BASE_LABELS)
    run("severity", *training, "--negative", "A", "--positive", "B", "--outdir", tmp_path / "first")
    model = tmp_path / "first/severity_model.h5ad"
    assert "confounded" in run(
        "severity", *write(tmp_path, QUERY, name="later"), "--model", model, "--outdir", tmp_path
    )


@pytest.mark.parametrize("copies", [2, 3])
def test_unmarked_replicates_are_grouped_and_make_noise_no_surer(copies):
    values = noise(130, 300)
    training = pd.concat([rerun(values[:30], seed, size=0.2) for seed in range(copies)], ignore_index=True)
    fitted = MetricClassifier().fit(training, np.arange(len(training)) % 2)
    (grouped,) = notices(fitted, GroupedReplicates)
    assert grouped.sizes == (copies,) * 30
    assert set(fitted.classify(values[30:]).obs["call"]) == {""}


@pytest.mark.parametrize("genes", [2, 5, 20, 300])
def test_unrelated_samples_are_not_replicates(genes):
    values = noise(400, genes)
    fitted = MetricClassifier().fit(values[:200], np.arange(200) % 2)
    assert sum(len(notice.samples) for notice in notices(fitted, GroupedReplicates)) <= 2
    assert (fitted.classify(values[200:]).obs["self_match"] != "").mean() <= 0.01


def test_a_rerun_does_not_confirm_its_own_wrong_label():
    labels = ["B", *LABELS[1:]]
    calls = MetricClassifier().fit(TRAINING, labels).classify(rerun(TRAINING[:10])).obs
    assert calls["self_match"].tolist() == TRAINING.index[:10].tolist()
    assert calls["call"].iloc[0] == ""
    assert np.isnan(calls["probability"].iloc[0])
    assert (calls["call"] == LABELS[:10]).sum() >= 7


def test_a_relapse_is_not_called_by_its_patients_earlier_label(tmp_path):
    training = write(tmp_path, TRAINING, LABELS, patient=[f"P{n}" for n in range(30)])
    run("train", *training, "--keep", "patient", "--output", tmp_path / "model.h5ad")
    query = write(tmp_path, QUERY[:2], ["", ""], name="query", patient=["P0", "new"])
    run("classify", tmp_path / "model.h5ad", *query, "--outdir", tmp_path)
    calls = table(tmp_path / "predictions.tsv")
    assert calls["call"].tolist() == ["", "B"]
    assert calls["check"].iloc[0] == "same_patient"


@pytest.mark.parametrize("n", [6, 8, 12, 20])
def test_small_cohorts_of_noise_call_nothing(n):
    for seed in range(8):
        values = noise(n + 20, 100, seed)
        fitted = MetricClassifier().fit(values[:n], np.arange(n) % 2)
        assert notices(fitted, NoBetterThanGuessing)
        assert set(fitted.classify(values[n:]).obs["call"]) == {""}


def test_three_clear_patients_to_a_class_beat_guessing(tmp_path):
    said = run("train", *write(tmp_path, samples("AAABBB"), list("AAABBB")), "--output", tmp_path / "model.h5ad")
    assert "Held-out accuracy: 100% (6 of 6" in said
    assert "guessing" not in said


def test_wrong_labels_are_named_and_cost_few_calls():
    truth = np.array(list("ABC" * 33))
    values = samples(truth, effect=2)
    labels = truth.copy()
    labels[:3] = ["B", "C", "A"]
    clean, noisy = (MetricClassifier().fit(values, each) for each in (truth, labels))
    assert not notices(clean, SuspectLabels)
    (suspects,) = notices(noisy, SuspectLabels)
    assert sorted(suspects.samples) == ["S1", "S2", "S3"]
    query = samples(truth, seed=1, effect=2)
    before, after = ((fitted.classify(query).obs["call"] == truth).sum() for fitted in (clean, noisy))
    assert after >= 0.9 * before
