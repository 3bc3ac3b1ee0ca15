"""The numbers behind the charts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncometric.files import read_results
from oncometric.model.checks import CHECKS
from oncometric.report import KINDS, validation
from oncometric.report.axes import Axis
from oncometric.report.cohort_map import CohortMap
from oncometric.report.genes import top_genes
from oncometric.report.quality import Quality
from oncometric.report.results import Results
from oncometric.report.severity import SeverityPlot
from oncometric.report.wording import MEASURES, chance, percent, told_apart
from oncometric.steps import summary


@pytest.fixture(scope="module")
def results(study):
    return Results.of(read_results([study.folder], *KINDS))


def test_the_report_knows_what_the_steps_write():
    assert [(name, measure.bound == "at least") for name, measure in MEASURES.items()] == [
        (name, check.is_minimum) for name, check in CHECKS.items()
    ]
    assert validation.BY_BATCH == summary.BY_BATCH


def test_samples_lie_nearest_their_own_class_on_the_map(results):
    drawn = CohortMap(results.models[0], results.predictions)

    def nearest(place):
        return min(drawn.corners, key=lambda name: np.linalg.norm(np.subtract(drawn.corners[name], place)))

    assert drawn.n_training == 42
    assert all(nearest(place) == name for name, places in drawn.training.items() for place in places)
    called = [(outcome.call, nearest(place)) for outcome, place in drawn.new if outcome.call]
    assert len(called) == 3
    assert all(call == corner for call, corner in called)


def test_the_calibration_plot_shows_the_stored_calibration_error(results):
    (shown,) = validation.featured(results.evaluations[0], results)
    probability, accuracy, samples = np.array(shown.calibration).T
    assert samples.sum() == pytest.approx(42)
    assert np.abs(probability - accuracy) @ samples / 42 == pytest.approx(shown.metrics["calibration_error"])


def test_gene_shading_agrees_with_the_gene_table(results):
    genes, means = top_genes(results.models[0])
    assert list(means.idxmax(axis=1)) == list(genes["highest_in"])


def test_quantiles_are_each_samples_own(results):
    cohort = results.cohorts[0]
    expected = np.quantile(cohort.data.X, [0.05, 0.5], axis=1, method="nearest").T
    np.testing.assert_array_equal(Quality(cohort).samples[["p05", "median"]], expected)


def test_a_group_like_neither_control_has_no_points_on_the_scale(results):
    strips = SeverityPlot(results.severities[0]).strips
    assert [(strip.name, len(strip.points), strip.off_scale) for strip in strips] == [
        ("<b>bold</b>", 14, 0),
        ("=1+1", 14, 0),
        ("001", 0, 14),
    ]


def test_rounding_claims_no_certainty_and_hides_no_failure():
    assert [chance(p) for p in (0, 0.5, 0.996, 1)] == ["<1%", "50%", ">99%", ">99%"]
    assert [percent(p) for p in (0, 0.996, 1, np.nan)] == ["0%", ">99%", "100%", "–"]
    assert told_apart(0.7996, 0.8) == ("0.7996", "0.8000")


@given(st.lists(st.floats(-1e6, 1e6).map(lambda value: round(value, 6)) | st.just(np.nan)))
def test_an_axis_holds_its_values_and_has_ticks(values):
    axis = Axis.around(values)
    assert all(0 < axis(value) < 100 for value in values if not np.isnan(value))
    assert 2 <= len(axis.ticks) <= 8
