import numpy as np
import pandas as pd
import pytest

from oncometric import InputError, evaluate
from oncometric.methods import TITLES
from oncometric.model import cross_validation
from oncometric.model.preprocessing import Preprocessing
from synthetic import BASE, BASE_LABELS, cohort, noise, run, samples, table, write

QUICK = {"folds": 3, "repeats": 1, "baselines": "none"}


@pytest.mark.parametrize("method", ["kitml-pooled", "kitml", "logistic", "forest"])
def test_held_out_patients_never_reach_a_fit(method, monkeypatch):
    """Every fit starts with preprocessing, and here each sample's first gene names its patient."""
    values = noise(24, 20).assign(G0000=np.arange(24) // 2)
    fitted, overlaps = {}, []
    fit, prepare, run_split = Preprocessing.fit, Preprocessing.prepare, cross_validation.run_split

    def watched_fit(X, options):
        preprocessing, profiles = fit(X, options)
        fitted[id(preprocessing)] = preprocessing, set(X[:, 0])
        return preprocessing, profiles

    def watched_prepare(self, X, *arguments):
        overlaps.append(fitted[id(self)][1] & set(X[:, 0]))
        return prepare(self, X, *arguments)

    def watched_split(cohort, training, held_out, *recipes):
        fitted.clear()
        outcome = run_split(cohort, training, held_out, *recipes)
        overlaps.extend(seen & set(cohort.X[held_out, 0]) for _, seen in fitted.values())
        return outcome

    monkeypatch.setattr("oncometric.stats.threads._threads", lambda: 1)  # The watchers follow one split at a time.
    monkeypatch.setattr(Preprocessing, "fit", watched_fit)
    monkeypatch.setattr(Preprocessing, "prepare", watched_prepare)
    monkeypatch.setattr("oncometric.steps.evaluate.run_split", watched_split)
    evaluate(cohort(values, "AABB" * 6, patient=np.arange(24) // 2), methods=method, **QUICK)
    assert len(overlaps) >= 6
    assert not any(overlaps)


@pytest.mark.parametrize("method", TITLES)
def test_noise_and_shuffled_labels_give_chance_but_signal_is_found(method):
    labels = list("AB" * 30)
    shuffled = np.random.default_rng(0).permutation(labels)
    cohorts = cohort(noise(60), labels), cohort(samples(labels), shuffled), cohort(samples(labels), labels)
    *blind, real = (evaluate(data, methods=method, **QUICK)["metrics"]["accuracy"].item() for data in cohorts)
    assert 0.32 < np.mean(blind) < 0.65
    assert real > 0.95


def test_near_copies_of_a_patient_give_chance_once_grouped():
    values = noise(60, seed=1) * 0.05 + np.repeat(noise(20).to_numpy(), 3, axis=0)
    labels, patients = np.repeat(list("AB" * 10), 3), np.repeat(np.arange(20), 3)
    named, unnamed = (
        evaluate(data, repeats=2, baselines="none")
        for data in (cohort(values, labels, Patient_ID=patients), cohort(values, labels))
    )
    assert named["metrics"]["accuracy"].item() == unnamed["metrics"]["accuracy"].item() < 0.7
    assert "no better than guessing" in named["verdicts"][0]


def test_methods_share_folds_and_copies_share_one():
    values = pd.concat([BASE, BASE[:1].rename(index={"S1": "S13"})])
    held_out = evaluate(cohort(values, [*BASE_LABELS, "A"]), folds=3, repeats=2)["held_out"]
    folds = held_out.pivot(index="sample", columns=["repeat", "method"], values="fold")
    assert folds[1].shape == (13, 3)
    assert (folds[1].nunique(axis=1) == 1).all()
    assert (folds.loc["S1"] == folds.loc["S13"]).all()
    assert not folds[1].equals(folds[2])


def test_a_batch_that_equals_the_label_is_reported_first():
    result = evaluate(cohort(BASE, BASE_LABELS, batch=BASE_LABELS), repeats=1)
    assert "confounded" in result["warnings"][0]
    assert result["batches"].empty


def test_each_batch_is_left_out_in_turn():
    result = evaluate(cohort(BASE, BASE_LABELS, batch=list("xyz" * 4)), **QUICK)
    batches = result["batches"].sort_values("batch")
    assert batches[["batch", "n", "accuracy"]].to_numpy().tolist() == [[name, 4, 1] for name in "xyz"]
    assert result["metrics"]["batch_accuracy"].item() == 1


def test_tiny_classes_reduce_folds_and_k_openly():
    labels = [*BASE_LABELS, "C"]
    result = evaluate(cohort(samples(labels), labels), k=15, repeats=1, methods="mdm", baselines="none")
    said = " ".join(result["warnings"])
    assert "reduced from 10 to 6" in said
    assert "k was reduced from 15" in said
    assert result["classes"]["measurable"].tolist() == [True, True, False]
    assert result["classes"]["recall"].isna().tolist() == [False, False, True]


def test_users_folds_are_followed_unless_they_split_a_patient():
    data = cohort(BASE, BASE_LABELS, Split=list("xyz" * 4))
    held_out = evaluate(data, fold_column="split", baselines="none")["held_out"]
    assert held_out.groupby("fold")["sample"].agg(lambda ids: data.obs.loc[ids, "Split"].nunique()).eq(1).all()
    assert len(held_out) == 12
    data.obs["patient"] = np.arange(12) // 2
    with pytest.raises(InputError, match="different folds"):
        evaluate(data, fold_column="split")


def test_a_mislabelled_sample_is_always_wrong_and_learning_is_said_not_to_help():
    labels = list("AB" * 10)
    result = evaluate(cohort(samples(labels), ["B", *labels[1:]]), folds=4, repeats=2)
    wrong = result["always_wrong"].query("method == 'kitml-pooled'")
    assert wrong[["sample", "label", "predicted"]].iloc[0].tolist() == ["S1", "B", "A"]
    assert "did not clearly help" in result["verdicts"][0]
    assert result["confusion"].groupby("method")["samples"].sum().eq(20).all()


def test_parts_merge_into_the_single_commands_tables(tmp_path):
    labels = list("ABC" * 6)
    inputs = write(tmp_path, samples(labels, effect=0.7), labels, batch=list("xy" * 9))
    common = ["evaluate", *inputs, "--folds", 3, "--repeats", 2, "--baselines", "none"]
    run(*common, "--methods", "kitml-pooled,tree", "--outdir", tmp_path / "whole")
    parts = [(method, repeat) for method in ("tree", "kitml-pooled") for repeat in (2, 1)]
    folders = [tmp_path / f"{method}{repeat}" for method, repeat in parts]
    for (method, repeat), folder in zip(parts, folders, strict=True):
        run(*common, "--methods", method, "--only-repeat", repeat, "--outdir", folder)
    run("merge", *folders, "--outdir", tmp_path / "merged")
    written = list((tmp_path / "whole").glob("*.tsv"))
    assert len(written) == 8
    for path in written:
        whole, merged = (table(each) for each in (path, tmp_path / "merged" / path.name))
        pd.testing.assert_frame_equal(*(t.drop(columns="seconds", errors="ignore") for t in (whole, merged)))
    assert "missing parts" in run("merge", *folders[1:], "--outdir", tmp_path / "no", fails=True)
    assert "twice" in run("merge", *folders, folders[0], "--outdir", tmp_path / "no", fails=True)


def test_compare_tests_methods_across_cohorts(tmp_path):
    labels = list("ABC" * 8)
    for seed in range(5):
        inputs = write(tmp_path, samples(labels, seed, effect=0.9), labels)
        options = ["--baselines", "tree", "--folds", 3, "--repeats", 1]
        run("evaluate", *inputs, *options, "--outdir", tmp_path / str(seed))
    run("compare", *(tmp_path / str(seed) for seed in range(5)), "--outdir", tmp_path)
    tests = table(tmp_path / "comparison.tsv").set_index(["measure", "method"])
    assert tests.loc["macro_f1", "kitml-pooled"][["wins", "p_value"]].tolist() == [5, 1 / 32]
    assert table(tmp_path / "cohorts.tsv")["cohort"].nunique() == 5
