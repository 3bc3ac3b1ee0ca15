"""The fitted space: its precision, its similar patients and its coordinates."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from oncometric import MetricClassifier
from oncometric.model import explanation, sharing
from oncometric.model.cross_validation import run_split
from oncometric.model.neighbours import vote_of
from oncometric.model.recipes import recipe_from
from oncometric.model.space import Space
from oncometric.model.training_set import UNKNOWN, TrainingSet
from synthetic import noise, samples

seeds = st.integers(0, 999)


def draw(n, genes, seed, shift=0.3):
    """Three classes in turn."""
    centres = np.random.default_rng(genes).normal(0, shift, (3, genes))
    return centres[np.arange(n) % 3] + np.random.default_rng(seed).normal(size=(n, genes))


def training_set(X):
    unknown = np.full(len(X), UNKNOWN)
    return TrainingSet.ordered(X.copy(), np.arange(len(X)) % 3, np.arange(len(X)), unknown, unknown)


def space_of(X, method="kitml-pooled"):
    return Space.fit(training_set(X), recipe_from({"method": method}), 0.0, vote_of("local-mean", 4))


def test_a_flat_profile_is_not_everyones_neighbour():
    X = draw(90, 400, 0, shift=0.1)
    X[0] *= 0.3
    space = space_of(X)
    scores = space.score(draw(150, 400, 1, shift=0.1))
    assert np.bincount(scores.distances.argmin(axis=1)).max() > 140
    similar, distances = explanation.similar_patients(space, scores, 5)
    assert np.bincount(similar.ravel()).max() < 0.15 * 150
    assert (np.diff(distances) >= 0).all()


@given(seeds, st.sampled_from([1, 12, 60]), st.sampled_from(["kitml-pooled", "euclidean", "pca"]))
def test_a_training_sample_is_most_similar_to_itself(seed, genes, method):
    X = draw(18, genes, seed)
    space = space_of(X, method)
    similar, distances = explanation.similar_patients(space, space.score(training_set(X).X), 3)
    assert similar[:, 0].tolist() == list(range(18))
    assert distances[:, 0].max() < 1e-5 * np.sqrt(space.reference.scatter)


@given(seeds, st.sampled_from([5, 60]), st.sampled_from(["kitml-pooled", "relief", "pca"]))
def test_evidence_and_contributions_are_those_of_the_local_means(seed, genes, method):
    space = space_of(draw(21, genes, seed), method)
    reference = space.reference
    scores = space.score(draw(4, genes, seed + 1))
    queries = space.metric.transform(scores.prepared.profiles)
    to_means = np.empty((4, 3))
    for label in range(3):
        members = space.metric.transform(reference.profiles[reference.y == label])
        means = members[cdist(queries, members).argsort(axis=1)[:, :4]].mean(axis=1)
        to_means[:, label] = ((queries - means) ** 2).sum(axis=1)
    discounts = scores.nearness * reference.separation + to_means
    np.testing.assert_allclose(discounts, discounts[[0] * 4], atol=1e-5 * to_means.max())
    parts = explanation.contributions(space, scores, np.zeros(4, int), np.ones(4, int))
    np.testing.assert_allclose(parts.sum(axis=1), to_means[:, 1] - to_means[:, 0], atol=1e-5 * to_means.max())


@pytest.mark.parametrize("genes", [30, 200])
def test_single_precision_products_give_the_same_evidence_alone_or_together(monkeypatch, genes):
    X = draw(90, genes, 0)
    queries = draw(20, genes, 1)
    expected = space_of(X).score(queries).evidence
    monkeypatch.setattr("oncometric.stats.arrays.SINGLE_FROM_VALUES", 1)
    space = space_of(X)
    np.testing.assert_allclose(space.score(queries).evidence, expected, atol=1e-4)
    np.testing.assert_allclose([space.score(row[None]).evidence[0] for row in queries], expected, atol=1e-4)


def test_a_model_is_smaller_than_its_values(tmp_path):
    values = noise(400, 2000)
    MetricClassifier().fit(values, np.arange(400) % 2).save(tmp_path / "model.h5ad")
    assert (tmp_path / "model.h5ad").stat().st_size < values.to_numpy().nbytes


def test_coordinates_put_new_samples_among_their_class():
    labels = np.array(list("ABC" * 20))
    classifier = MetricClassifier().fit(samples(labels), labels)
    old, new = (classifier.classify(samples(labels, seed)).obsm["X_learned"] for seed in (0, 1))
    assert new.shape == (60, 30)
    assert list(labels[cdist(new, old).argmin(axis=1)]) == list(labels)


def test_a_metric_as_a_baseline_predicts_the_same_and_makes_no_calls():
    trial = training_set(draw(60, 30, 0)), np.arange(40), np.arange(40, 60), [recipe_from({"method": "euclidean"})]
    (checked,) = run_split(*trial)
    (baseline,) = run_split(*trial, as_baselines=["euclidean"])
    np.testing.assert_array_equal(baseline.predicted, checked.predicted)
    np.testing.assert_array_equal(baseline.scores.argmax(axis=1), checked.predicted)
    assert baseline.fit.k == checked.fit.k
    assert baseline.status == ""


def test_methods_share_each_folds_preprocessing_and_get_the_same_answers(monkeypatch):
    cohort = training_set(draw(40, 30, 0))
    recipes = [replace(recipe_from({}), method=name) for name in ("kitml-pooled", "euclidean", "logistic", "svm-rbf")]
    split = np.arange(34), np.arange(34, 40)
    alone = [run_split(cohort, *split, [recipe])[0] for recipe in recipes]

    fits = []
    fit = sharing.fit_preprocessing
    monkeypatch.setattr(sharing, "fit_preprocessing", lambda *given: fits.append(given) or fit(*given))
    for outcome, expected in zip(run_split(cohort, *split, recipes), alone, strict=True):
        np.testing.assert_array_equal(outcome.scores, expected.scores)
    assert len(fits) == recipes[0].inner_folds + 1


@pytest.mark.parametrize("level", [0, 8])
def test_a_rare_class_on_a_panel_is_not_taken_for_other_units(level):
    rng = np.random.default_rng(0)
    X = level + rng.normal(0, 0.3, (60, 12))
    X[:6, :8] += 2
    space = space_of(X)
    assert not space.score(X + rng.normal(0, 0.1, X.shape)).prepared.converted.any()
