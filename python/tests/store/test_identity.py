"""Ids tell apart what differs, and no file of an earlier run passes for a new one."""

import h5py
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncometric import InputError, MetricClassifier, load_model
from oncometric.estimators.inputs import as_cohort
from synthetic import BASE, BASE_LABELS, GENES, QUERY, run, samples, table, write


def model_id(labels=BASE_LABELS, values=BASE, **options):
    return MetricClassifier(**options).fit(values, labels).model_.model_id


def test_whatever_changes_an_answer_changes_the_id():
    ids = [
        model_id(),
        model_id(BASE_LABELS[::-1]),
        model_id(list("AAAAAAZZZZZZ")),
        model_id(values=BASE.rename(columns={"G00": "G"})),
        model_id(values=BASE.rename(index={"S1": "S"})),
        model_id(coverage=0.8),
        model_id(vote="distance"),
    ]
    assert len(set(ids)) == len(ids)


@given(st.permutations(range(12)), st.permutations(GENES))
def test_the_order_of_samples_and_genes_changes_no_id(rows, genes):
    shuffled = BASE.iloc[rows][genes]
    labels = np.array(BASE_LABELS)[rows]
    assert as_cohort(shuffled, label=labels).cohort_id == as_cohort(BASE, label=BASE_LABELS).cohort_id
    assert model_id(labels, shuffled) == model_id()


def test_results_of_an_earlier_model_are_not_reported_with_a_new_one(tmp_path):
    model = tmp_path / "model.h5ad"
    run("train", *write(tmp_path, BASE, BASE_LABELS), "--output", model)
    run("classify", model, *write(tmp_path, QUERY, name="query"), "--outdir", tmp_path)
    assert set(table(tmp_path / "predictions.tsv")["model"]) == {load_model(model).model_.model_id}
    run("train", *write(tmp_path, BASE, BASE_LABELS[::-1]), "--output", model)
    run("report", tmp_path, "--output", tmp_path / "report.html", fails=True)
    assert not (tmp_path / "report.html").exists()


def test_a_table_that_no_longer_applies_is_removed(tmp_path):
    quick = ["--folds", 2, "--repeats", 1, "--baselines", "none", "--outdir", tmp_path]
    run("evaluate", *write(tmp_path, BASE, BASE_LABELS, batch=list("xy" * 6)), *quick)
    assert (tmp_path / "batches.tsv").exists()
    run("evaluate", *write(tmp_path, BASE, BASE_LABELS), *quick)
    assert not (tmp_path / "batches.tsv").exists()


def test_no_repeated_option_drops_a_file(tmp_path):
    inputs = write(tmp_path, BASE, BASE_LABELS, age=50, sex="F")
    lists = [tmp_path / "first.txt", tmp_path / "second.txt"]
    for path in lists:
        path.write_text("\n".join(GENES))
    for option in ("--genes", "--gene-map", "--gene-table"):
        said = run("train", *inputs, option, lists[0], option, lists[1], "--output", tmp_path / "m.h5ad", fails=True)
        assert f"{option} takes one file" in said
    run("train", *inputs, "--keep", "age", "--keep", "sex", "--output", tmp_path / "m.h5ad")
    assert load_model(tmp_path / "m.h5ad").model_.sheet.columns.tolist() == ["label", "age", "sex"]


def test_text_is_stored_as_plain_strings(tmp_path):
    with pd.option_context("future.infer_string", True):
        run("train", *write(tmp_path, BASE, BASE_LABELS), "--output", tmp_path / "model.h5ad")
        run("classify", tmp_path / "model.h5ad", *write(tmp_path, QUERY, "ABAB", name="query"), "--outdir", tmp_path)
        run("preprocess", *write(tmp_path, BASE, BASE_LABELS), "--output", tmp_path / "prepared.h5ad")
    encodings = set()
    for path in tmp_path.glob("*.h5ad"):
        with h5py.File(path) as file:
            file.visititems(lambda _, item: encodings.add(item.attrs.get("encoding-type")))
    assert "string-array" in encodings
    assert not encodings & {"nullable-string-array", "null"}


@pytest.mark.parametrize("labels", [[10, 2], [0.0, 1.0], [True, False], ["01", "1"]])
def test_labels_reload_as_they_were_given(labels, tmp_path):
    y = np.repeat(labels, 6)
    fitted = MetricClassifier().fit(BASE, y)
    fitted.save(tmp_path / "model.h5ad")
    loaded = load_model(tmp_path / "model.h5ad")
    np.testing.assert_array_equal(loaded.classes_, np.unique(y), strict=True)
    assert loaded.score(samples("AB", seed=1), labels) == 1
    np.testing.assert_array_equal(loaded.predict_proba(QUERY), fitted.predict_proba(QUERY))


@pytest.mark.parametrize("option", [{"k": 2.5}, {"top_genes": "many"}, {"coverage": "high"}, {"random_state": 0.5}])
def test_an_option_of_the_wrong_type_is_named(option):
    with pytest.raises(InputError, match=r"must be a (whole )?number"):
        MetricClassifier(**option).fit(BASE, BASE_LABELS)


def test_a_random_state_seeds_the_fit():
    assert model_id(random_state=np.random.RandomState(1)) == model_id(random_state=np.random.RandomState(1))
