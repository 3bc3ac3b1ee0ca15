"""A disease that the model never saw is withheld, and shows no probability."""

from pathlib import Path

import numpy as np
import pytest

from oncometric import MetricClassifier, evaluate
from oncometric.methods import METRIC_METHODS
from synthetic import cohort, run, samples, table

CASE = Path(__file__).parent / "unseen-class-called"
LABELS = list("AB" * 20)
TRAINING = samples(LABELS)


@pytest.fixture(scope="module")
def model():
    return MetricClassifier().fit(TRAINING, LABELS)


def new_disease(n, raised=3.0):
    """Class A's markers are on, and so are five genes that no training sample has."""
    values = samples("A" * n, seed=7, prefix="Q")
    values.iloc[:, 40:45] += raised
    return values


def test_a_fourth_class_that_shares_markers_is_withheld(tmp_path):
    run("train", CASE / "m.tsv", "--samples", CASE / "s.tsv", "--output", tmp_path / "model.h5ad")
    said = run("classify", tmp_path / "model.h5ad", CASE / "q.tsv", "--outdir", tmp_path)
    assert set(table(tmp_path / "predictions.tsv")["call"]) == {""}
    assert "disease that the model does not know" in said
    assert "--correction" not in said


@pytest.mark.parametrize("options", [*({"method": name} for name in METRIC_METHODS), {"normalize": "zscore"}], ids=str)
def test_new_markers_withhold_a_call_whatever_the_metric(options):
    fitted = MetricClassifier(**options).fit(TRAINING, LABELS)
    assert "called" not in set(fitted.classify(new_disease(10)).obs["status"])
    assert (fitted.classify(samples("AB" * 20, seed=3)).obs["status"] == "called").mean() >= 0.75


def test_genes_that_fall_are_not_excused_as_noise(model):
    assert "called" not in set(model.classify(new_disease(10, raised=-3)).obs["status"])


def test_an_untypical_sample_shows_no_probability_and_says_what_to_do(model):
    result = model.classify(new_disease(30, raised=1.5))
    withheld = result.obs["status"] != "called"
    assert "typicality" in set(result.obs["check"])
    assert result.obs.loc[withheld, "probability"].isna().all()
    assert np.isnan(result.X[withheld]).all()
    assert set(result.obs.loc[withheld, "candidates"]) == {"[]"}
    assert result.obs.loc[result.obs["check"] == "typicality", "next_step"].str.contains("does not know").all()


def test_python_warns_of_untypical_samples_and_is_not_confident(model):
    with pytest.warns(UserWarning, match="10 of 10 samples"):
        assert set(model.predict(new_disease(10))) == {"A"}
    with pytest.warns(UserWarning, match="10 of 10 samples"):
        probabilities = model.predict_proba(new_disease(10))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert (probabilities[:, 0] > 0.5).all()
    assert probabilities.max() < 0.8


def test_the_least_probability_is_the_users(model):
    query = samples("AB" * 5, seed=3)
    assert "called" in set(model.classify(query).obs["status"])
    strict = model.classify(query, min_probability=0.999).obs
    assert set(strict["call"]) == {""}
    assert strict["next_step"].str.fullmatch("Have another test decide between (A and B|B and A).").all()


def test_evaluate_leaves_each_class_out():
    """A2 is A under another name, so each passes for the other. B is unlike both."""
    labels = np.repeat(["A", "A2", "B", "C"], 12)
    result = evaluate(cohort(samples([label[0] for label in labels]), labels), repeats=1, folds=2, baselines="none")
    unseen = result["unseen"].set_index("label")
    assert unseen["samples"].tolist() == [12] * 4
    assert unseen.loc[["A", "A2"], "called"].min() > 0.5
    assert unseen["called_as"].tolist() == ["A2", "A", "", ""]
