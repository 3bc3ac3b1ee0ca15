"""Panels, from the command line and from Python."""

import numpy as np
import pandas as pd
import pytest

from oncometric import InputError, MetricClassifier, evaluate
from synthetic import cohort, noise, run, samples, table, write

LABELS = list("ABC" * 12)
NEW_LABELS = list("ABC" * 3)


def measured(labels, scale, seed=0):
    logs = samples(labels, seed, prefix=f"S{seed}-")
    if scale == "counts":
        return (2**logs).mul(np.random.default_rng(seed).uniform(2, 20, len(logs)), axis=0).round()
    return 2**logs if scale == "linear" else logs


@pytest.mark.parametrize("normalize", ["none", "zscore", "rank"])
@pytest.mark.parametrize("scale", ["log", "linear", "counts"])
def test_the_panels_genes_alone_give_the_same_calls(scale, normalize):
    classifier = MetricClassifier(panel=12, normalize=normalize).fit(measured(LABELS, scale), LABELS)
    genes = classifier.model_.kept_genes
    assert len(genes) == 12
    query = measured(NEW_LABELS, scale, seed=1)
    whole = classifier.classify(query).obs
    assert list(whole["predicted"]) == NEW_LABELS
    assert (whole["status"] == "called").any()
    pd.testing.assert_frame_equal(classifier.classify(query[genes]).obs, whole)


def test_a_panel_of_counts_ignores_the_depth_of_sequencing():
    classifier = MetricClassifier(panel=10).fit(measured(LABELS, "counts"), LABELS)
    query = measured(NEW_LABELS, "counts", seed=1)[classifier.model_.kept_genes]
    np.testing.assert_allclose(classifier.predict_proba(query * 30), classifier.predict_proba(query))


def test_a_small_panel_of_many_genes_classifies_a_file_of_its_own(tmp_path):
    values = measured(LABELS, "log")
    wide = values.join(8 + noise(len(values), 1500).set_axis(values.index) / 2)
    model = tmp_path / "model.h5ad"
    run("train", *write(tmp_path, wide, LABELS), "--panel", 6, "--output", model)
    genes = MetricClassifier.load(model).model_.kept_genes
    query = write(tmp_path, measured(NEW_LABELS, "log", seed=1)[genes], name="query")
    printed = run("classify", model, *query, "--outdir", tmp_path)
    assert list(table(tmp_path / "predictions.tsv")["predicted"]) == NEW_LABELS
    assert "Warning" not in printed


def test_on_shuffled_labels_the_curve_stays_at_chance():
    """Twenty of 2,000 noise genes, chosen on all these samples, would call nearly all of them right."""
    labels = list("AB" * 30)
    panels = evaluate(cohort(noise(60, 2000), labels), panel=[5, 20], baselines="none", folds=5, repeats=2)["panels"]
    assert {5, 20} <= set(panels["genes"])
    assert panels["accuracy"].max() < 0.68
    assert panels["called"].max() < 0.1


@pytest.mark.parametrize("size", [1, 50])
def test_the_smallest_and_largest_panels(size):
    labels = list("AB" * 8)
    classifier = MetricClassifier(panel=size).fit(samples(labels), labels)
    assert len(classifier.model_.kept_genes) == size
    assert list(classifier.predict(samples(list("AB"), seed=1))) == list("AB")


def test_a_panel_larger_than_the_cohort_is_refused():
    labels = list("AB" * 8)
    with pytest.raises(InputError, match="500 genes, and the cohort has 50"):
        MetricClassifier(panel=500).fit(samples(labels), labels)


def test_a_panel_of_counts_needs_room_for_its_reference_genes():
    with pytest.raises(InputError, match="--panel must be above 2"):
        MetricClassifier(panel=2).fit(measured(LABELS, "counts"), LABELS)


def test_a_sample_without_the_reference_genes_is_told_so():
    classifier = MetricClassifier(panel=20).fit(measured(LABELS, "counts"), LABELS)
    model = classifier.model_
    markers = model.kept_genes.difference(model.input_genes[model.preprocessing.scale.library_genes])
    query = measured(NEW_LABELS, "counts", seed=1)[markers]
    for each in (classifier, classifier.export()):
        calls = each.classify(query).obs
        assert set(zip(calls["status"], calls["check"], strict=True)) == {("failed_qc", "depth")}
