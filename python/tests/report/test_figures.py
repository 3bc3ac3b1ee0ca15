"""The numbers behind the charts."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import synthetic
from oncometric import store
from oncometric.report import KINDS
from oncometric.report.accuracy import CrossValidation
from oncometric.report.embedding import lay_out, place_among
from oncometric.report.genes import TopGenes
from oncometric.report.quality import Quality
from oncometric.report.results import Results
from oncometric.report.wording import chance, percent, told_apart
from report.reading import drawn
from synthetic import run


@pytest.fixture(scope="module")
def results(study):
    return Results.of(store.read_results([study.folder], *KINDS))


def places(points):
    return np.array([[point["x"], point["y"]] for point in points], dtype=float)


def agreement(labels, among, nearest):
    return np.mean(np.array(labels)[:, None] == np.array(among)[nearest])


def test_called_samples_lie_among_their_class_on_the_map(study):
    shown = drawn(study.page, "map")
    nearest = cdist(places(shown["new_samples"][:3]), places(shown["training"])).argsort()[:, :5]
    assert agreement(study.classes, shown["columns"][0]["values"], nearest) == 1


def test_the_map_shows_no_classes_in_noise(report, tmp_path):
    """The learned metric parts these training samples, as it would any."""
    files = synthetic.write(tmp_path, synthetic.noise(60, genes=2000), list("ABC" * 20))
    run("train", *files, "--output", tmp_path / "model.h5ad")
    shown = drawn(report(tmp_path), "map")
    labels = shown["columns"][0]["values"]
    nearest = cdist(*[places(shown["training"])] * 2).argsort()[:, 1:6]
    assert agreement(labels, labels, nearest) < 0.45


def test_the_layout_keeps_neighbourhoods_within_a_class():
    truth = np.random.default_rng(0).uniform(size=(200, 2))
    neighbours = cdist(truth, truth).argsort()[:, 1:11]
    found = lay_out(neighbours)
    on_map = cdist(found, found).argsort()[:, 1:11]
    assert np.mean([np.isin(row[:5], near) for row, near in zip(neighbours, on_map, strict=True)]) > 0.85


@settings(max_examples=10)
@given(st.lists(st.tuples(*[st.integers(-1, 5)] * 3), min_size=6, max_size=12))
def test_any_lists_give_finite_places_and_a_new_sample_depends_on_its_own_list_alone(lists):
    neighbours = np.array(lists)
    found = lay_out(neighbours)
    assert np.isfinite(found).all()
    np.testing.assert_allclose(place_among(found, neighbours[:1]), place_among(found, neighbours)[:1])


def test_the_calibration_plot_shows_the_stored_calibration_error(results):
    shown = CrossValidation.of(results.evaluations[0], results).performance
    probability, accuracy, samples = np.array([list(row.values()) for row in shown.calibration]).T
    assert samples.sum() == pytest.approx(42)
    assert np.abs(probability - accuracy) @ samples / 42 == pytest.approx(shown.metrics["calibration_error"])


def test_gene_shading_agrees_with_the_gene_table(results):
    top = TopGenes.of(results.models[0])
    assert [top.classes[np.argmax(gene.means)] for gene in top.genes] == [gene.highest_in for gene in top.genes]


def test_quantiles_are_each_samples_own(results):
    cohort = results.cohorts[0]
    expected = np.quantile(cohort.values, [0.05, 0.5], axis=1, method="nearest").T
    np.testing.assert_array_equal(Quality("", cohort).samples[["p05", "median"]], expected)


def test_rounding_claims_no_certainty_and_hides_no_failure():
    assert [chance(p) for p in (0, 0.5, 0.996, 1)] == ["<1%", "50%", ">99%", ">99%"]
    assert [percent(p) for p in (0, 0.996, 1, np.nan)] == ["0%", ">99%", "100%", "–"]
    assert told_apart(0.7996, 0.8) == ("0.7996", "0.8000")
