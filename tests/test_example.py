"""The demo's results, and that every front gives the same ones."""

import json
import shutil

import pandas as pd
import pytest

from oncometric import MetricClassifier, __version__
from pipeline_runs import (
    BLADDER,
    DEFAULT,
    LEUKAEMIA,
    METHODS,
    assert_same_table,
    oncometric,
    read,
)

COHORTS = ["leukaemia", "leukaemia-site", "bladder"]
COHORT = (LEUKAEMIA / "expression.tsv.gz", "--samples", LEUKAEMIA / "samples.tsv")


@pytest.mark.parametrize("method", METHODS)
def test_held_back_patients_get_their_subtype(example, method):
    calls = read(example.results / "leukaemia" / method / "predictions.tsv")
    truth = read(LEUKAEMIA / "query_truth.tsv")
    assert list(calls["sample"]) == list(truth["sample"])
    assert (calls["predicted"] == truth["label"]).mean() >= 0.75
    assert list(calls["predicted"] == "T-ALL") == list(truth["label"] == "T-ALL")


def test_a_patient_between_subtypes_is_called_as_their_lineage(example):
    calls = read(example.results / "leukaemia/kitml-pooled/predictions.tsv")
    grouped = calls["status"] == "called_group"
    assert set(calls.loc[grouped, "call"]) == {"B-lineage ALL"}
    assert "T-ALL" not in set(read(LEUKAEMIA / "query_truth.tsv").loc[grouped, "label"])


def test_the_second_sites_patients_are_called_by_an_adapted_model(example):
    results = example.results / "leukaemia-site/kitml-pooled"
    assert "outside_reference" not in set(read(results / "predictions.tsv")["status"])
    assert read(results / "validation.tsv").loc[0, "accuracy"] >= 0.75


@pytest.mark.parametrize("method", METHODS)
def test_bladder_stages_are_in_order(example, method):
    groups = read(example.results / "bladder" / method / "severity_groups.tsv")
    assert list(groups.sort_values("score")["group"]) == ["normal", "superficial", "invasive"]


def test_results_are_copies_with_their_provenance(example):
    assert not [path for path in example.results.rglob("*") if path.is_symlink()]
    assert len(list(example.results.glob("leukaemia/report_cards/*.html"))) >= 24
    info = example.results / "pipeline_info"
    assert json.loads((info / "versions.json").read_text())["oncometric"] == __version__
    assert [cohort["id"] for cohort in json.loads((info / "parameters.json").read_text())] == COHORTS
    assert "ONCOMETRIC_TRAIN" in (info / "timeline.html").read_text()


def test_the_command_line_gives_the_same_calls_and_scores(example, tmp_path):
    oncometric("train", *COHORT, "--hierarchy", LEUKAEMIA / "hierarchy.tsv", "--output", tmp_path / "model.h5ad")
    oncometric("classify", tmp_path / "model.h5ad", LEUKAEMIA / "query.tsv.gz", "--outdir", tmp_path)
    bladder = (BLADDER / "expression.tsv.gz", "--samples", BLADDER / "samples.tsv")
    oncometric("severity", *bladder, "--negative=normal", "--positive=invasive", "--outdir", tmp_path)
    for cohort, name in [("leukaemia", "predictions"), ("leukaemia", "neighbours"), ("bladder", "severity_samples")]:
        assert_same_table(tmp_path / f"{name}.tsv", example.results / cohort / "kitml-pooled" / f"{name}.tsv")


@pytest.mark.parametrize("method", METHODS)
def test_python_gives_the_same_calls(example, method):
    known, new = (read(LEUKAEMIA / name).set_index("probe").T for name in ("expression.tsv.gz", "query.tsv.gz"))
    classifier = MetricClassifier(method=method).fit(known, read(LEUKAEMIA / "samples.tsv")["label"])
    calls = read(example.results / "leukaemia" / method / "predictions.tsv")
    assert list(classifier.predict(new)) == list(calls["predicted"])
    shown = calls["probability"].notna()
    assert shown.mean() > 0.5
    probabilities = classifier.predict_proba(new).max(axis=1)
    assert probabilities[shown] == pytest.approx(calls["probability"][shown], abs=1e-3)


def test_a_small_cohort_is_evaluated_in_one_task(example):
    assert [name for name in example.executed if name.startswith(("EVALUATE", "MERGE"))] == ["EVALUATE (leukaemia)"]
    metrics = read(example.results / "leukaemia/evaluation/metrics.tsv").set_index("method")
    assert list(metrics.index) == [*METHODS, "euclidean", "logistic"]
    assert metrics.loc["kitml-pooled", "accuracy"] > metrics.loc["euclidean", "accuracy"]


def test_resume_executes_nothing_and_sets_every_earlier_result_aside(example, tmp_path):
    shutil.copytree(example.folder / ".nextflow", tmp_path / ".nextflow")
    shutil.copytree(example.results, tmp_path / "results")
    again = DEFAULT.run(tmp_path, "-profile", "test", "-resume", "-w", example.folder / "work").succeeded()
    assert again.executed == []
    assert len(again.tasks) == len(example.tasks)

    def files(folder):
        names = pd.Series([str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()])
        return set(names[~names.str.startswith("earlier_runs")])

    [archive] = (again.results / "earlier_runs").iterdir()
    assert files(again.results) == files(example.results)
    assert files(example.results) - files(archive) == {"pipeline_info/trace.tsv", "pipeline_info/outputs.txt"}
