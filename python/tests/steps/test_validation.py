"""A frozen model against known labels, and against its next version."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from oncometric import MetricClassifier, read_cohort
from oncometric.steps.compare_calls import compare_calls
from oncometric.steps.validate import validate
from synthetic import BASE, BASE_LABELS, GENES, QUERY, run, samples, table, write

CLASSES = pd.Index(["A", "B", "C"])
# Each sample's label, prediction and status. Every class has a sample.
OUTCOMES = st.lists(
    st.tuples(st.sampled_from("ABC"), st.sampled_from(["A", "B", "C", ""]), st.sampled_from(["called", "ambiguous"]))
).map(lambda rows: [*rows, *((label, label, "called") for label in "ABC")])


def as_calls(outcomes):
    calls = pd.DataFrame(outcomes, columns=["label", "predicted", "status"]).rename(index=str)
    calls.loc[calls["predicted"] == "", "status"] = "failed_qc"
    call = calls["predicted"].where(calls["status"] == "called", "")
    return calls.assign(probability=np.linspace(0.5, 1, len(calls)), call=call, model="m", check="", self_match="")


def assert_as_scikit_learn(summary, classes, confusion, calls):
    truth, predicted, labels = calls["label"], calls["predicted"], list(classes["label"])
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(truth, predicted, labels=labels, zero_division=0)
    assert summary["accuracy"].item() == pytest.approx(metrics.accuracy_score(truth, predicted))
    assert summary["macro_f1"].item() == pytest.approx(f1.mean())
    np.testing.assert_allclose(classes[["precision", "recall", "f1"]].T, [precision, recall, f1])
    assert confusion["samples"].tolist() == metrics.confusion_matrix(truth, predicted, labels=labels).ravel().tolist()


@given(OUTCOMES)
def test_validation_agrees_with_scikit_learn(outcomes):
    calls = as_calls(outcomes)
    validation, _ = validate(calls, calls.index.to_numpy(), CLASSES)
    assert_as_scikit_learn(validation.summary, validation.classes, validation.confusion, calls)
    interval = binomtest((calls["label"] == calls["predicted"]).sum(), len(calls)).proportion_ci(method="wilson")
    assert validation.summary[["accuracy_low", "accuracy_high"]].iloc[0].tolist() == pytest.approx(interval, abs=1e-6)
    assert validation.calibration["samples"].sum() == len(calls)


def test_golubs_test_set_agrees_with_scikit_learn(reference_data):
    training, testing = (
        read_cohort(folder / "expression.tsv.gz", folder / "samples.tsv")
        for folder in (reference_data / "cohorts" / name for name in ("golub-raw-train", "golub-raw-test"))
    )
    result = MetricClassifier().fit(training).classify(testing)
    validation = result.uns["oncometric"]["validation"]
    assert_as_scikit_learn(validation["summary"], validation["classes"], validation["confusion"], result.obs)
    assert validation["summary"]["accuracy"].item() > 0.9


def test_labels_are_scored_but_change_no_call_and_unknown_ones_stand_apart(tmp_path):
    model = tmp_path / "model.h5ad"
    run("train", *write(tmp_path, BASE, BASE_LABELS), "--output", model)
    query = write(tmp_path, samples("AABBAC", seed=1, prefix="Q"), ["A", "B", "B", "B", "", "C"], name="query")
    assert "no class 'C'" in run("classify", model, *query, "--outdir", tmp_path)
    assert table(tmp_path / "validation.tsv")[["samples", "accuracy"]].iloc[0].tolist() == [4, 0.75]
    assert table(tmp_path / "validation_disagreements.tsv")["sample"].tolist() == ["Q2"]
    assert table(tmp_path / "validation_unknown_labels.tsv").iloc[0].tolist()[:3] == ["C", 1, 0]
    labelled = table(tmp_path / "predictions.tsv")

    run("classify", model, query[0], "--outdir", tmp_path)
    pd.testing.assert_frame_equal(table(tmp_path / "predictions.tsv"), labelled.assign(label=""))
    assert not list(tmp_path.glob("validation*"))


@given(OUTCOMES, st.randoms())
def test_the_paired_test_is_mcnemars(outcomes, random):
    before = as_calls(outcomes)
    after = as_calls([(label, random.choice([label, label, "A"]), status) for label, _, status in outcomes])
    compared = compare_calls(before, after.iloc[::-1])
    assert compared.changes["sample"].tolist() == before.index[before["call"] != after["call"]].tolist()
    right = compared.paired.set_index("outcome").loc["right"]
    assert right["after"] - right["before"] == right["gained"] - right["lost"]
    differing = int(right["gained"] + right["lost"])
    assert right["p_value"] == pytest.approx(binomtest(int(right["gained"]), differing).pvalue if differing else 1)


def test_compare_lists_what_a_second_version_changed(tmp_path):
    query = write(tmp_path, samples("AB" * 5, seed=1, prefix="Q"), "AB" * 5, name="query")
    for version, labels in (("first", BASE_LABELS[::-1]), ("second", BASE_LABELS)):
        run("train", *write(tmp_path, BASE, labels), "--output", tmp_path / "model.h5ad")
        run("classify", tmp_path / "model.h5ad", *query, "--outdir", tmp_path / version)
    assert "is better" in run("compare", tmp_path / "first", tmp_path / "second", "--outdir", tmp_path / "folders")
    tables = [tmp_path / version / "predictions.tsv" for version in ("first", "second")]
    run("compare", *tables, "--outdir", tmp_path / "tables")
    changes = table(tmp_path / "folders/changes.tsv")
    assert len(changes) >= 8
    assert (changes["call_after"] == changes["label"]).all()
    pd.testing.assert_frame_equal(table(tmp_path / "tables/changes.tsv"), changes)
    assert "two sets" in run("compare", tmp_path / "first", "--outdir", tmp_path, fails=True)


def test_samples_that_a_model_was_trained_on_are_never_scored(tmp_path):
    first = write(tmp_path, BASE, BASE_LABELS)
    later = write(tmp_path, samples("AB" * 3, seed=1, prefix="L"), "AB" * 3, name="later")
    new = write(tmp_path, samples("AB", seed=2, prefix="N"), "AB", name="new")
    for version, cohorts in (("first", first), ("second", [*first, *later])):
        run("train", *cohorts, "--output", tmp_path / "model.h5ad")
        run("classify", tmp_path / "model.h5ad", *later, *new, "--outdir", tmp_path / version)
    assert table(tmp_path / "first/validation.tsv")["samples"].item() == 8
    assert table(tmp_path / "second/validation.tsv")["samples"].item() == 2
    assert "left out" in run("compare", tmp_path / "first", tmp_path / "second/predictions.tsv", "--outdir", tmp_path)
    assert set(table(tmp_path / "paired.tsv")["samples"]) == {2}


@pytest.mark.parametrize("labels", [np.array([10, 2, np.nan, 2]), pd.Categorical([10, 2, None, 2])])
def test_integer_labels_are_the_same_classes_where_some_are_missing(labels):
    classifier = MetricClassifier().fit(BASE, np.repeat([10, 2], 6))
    assert classifier.classify(QUERY, labels).obs["label"].tolist() == ["10", "2", "", "2"]


def test_a_series_of_labels_is_joined_by_the_samples_names():
    classifier = MetricClassifier().fit(BASE, pd.Series(BASE_LABELS, index=BASE.index).iloc[::-1])
    calls = classifier.classify(QUERY, pd.Series(list("ABAB"), index=QUERY.index).iloc[::-1]).obs
    assert calls["predicted"].tolist() == calls["label"].tolist() == list("ABAB")


@pytest.mark.parametrize("text", ["{}\n", "gene\n{}\n", "# mine\n{}\nNOT1\n"])
def test_a_list_of_genes_is_all_that_a_query_needs(text, tmp_path):
    listed = GENES[:20]
    (tmp_path / "genes.txt").write_text(text.format("\n".join(listed)))
    model = tmp_path / "model.h5ad"
    said = run("train", *write(tmp_path, BASE, BASE_LABELS), "--genes", tmp_path / "genes.txt", "--output", model)
    assert ("'NOT1'" in said) == ("NOT1" in text)
    for name, values in (("whole", QUERY), ("cut", QUERY[listed])):
        run("classify", model, *write(tmp_path, values, name=name), "--outdir", tmp_path / name)
    pd.testing.assert_frame_equal(table(tmp_path / "cut/predictions.tsv"), table(tmp_path / "whole/predictions.tsv"))


def test_compare_warns_where_the_same_ids_may_be_other_patients(tmp_path):
    run("train", *write(tmp_path, BASE, BASE_LABELS), "--output", tmp_path / "model.h5ad")
    for name, query in (("first", QUERY), ("again", QUERY), ("other", samples("BABA", seed=2, prefix="Q"))):
        run("classify", tmp_path / "model.h5ad", *write(tmp_path, query, name=name), "--outdir", tmp_path / name)
    for name in ("again", "other"):
        printed = run("compare", tmp_path / "first", tmp_path / name, "--outdir", tmp_path)
        assert ("sample id alone" in printed) == (name == "other")


def test_compare_reads_a_tables_calls_of_groups_and_refuses_one_that_was_cut(tmp_path):
    rows = "sample\tpredicted\tcall\tstatus\nS1\tA\tA\tcalled\nS2\tA\t"
    for name, end in (("first", "\tambiguous\n"), ("second", "A or B\tcalled_group\n"), ("cut", "A\tcal")):
        (tmp_path / name).write_text(rows + end)
    run("compare", tmp_path / "first", tmp_path / "second", "--outdir", tmp_path)
    assert table(tmp_path / "changes.tsv")["call_after"].tolist() == ["A or B"]
    assert "cut short" in run("compare", tmp_path / "first", tmp_path / "cut", "--outdir", tmp_path, fails=True)


def test_compare_leaves_no_table_of_an_earlier_comparison(tmp_path):
    (tmp_path / "calls").write_text("sample\tpredicted\tstatus\nS1\tA\tcalled\n")
    for name in ("cohorts.tsv", "comparison.tsv", "paired.tsv"):
        (tmp_path / name).write_text("stale")
    run("compare", tmp_path / "calls", tmp_path / "calls", "--outdir", tmp_path)
    assert [path.name for path in tmp_path.glob("*.tsv")] == ["changes.tsv"]
