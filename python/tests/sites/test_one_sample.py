"""One sample from another site, and the marker metric that reads it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncometric import InputError, MetricClassifier
from oncometric.model.sites.marker_metric import contrasts
from oncometric.store.layout import about
from other_site import GENES, LATER, LATER_LABELS, LEVELS, TRAINING, TRAINING_LABELS, measured_at, patients
from synthetic import cohort


@pytest.fixture(scope="module")
def markers(model):
    return model.model_.markers_on(np.arange(len(GENES)))


@given(st.floats(-20, 20), st.floats(-0.5, 2), st.floats(0.1, 10))
def test_a_samples_level_baseline_and_spread_change_no_probability(markers, level, baseline, spread):
    values = patients("ABC", seed=5, dose=0.3).to_numpy()
    moved = level + spread * (values + baseline * markers.summary.baseline)
    np.testing.assert_allclose(markers.read(moved).probabilities, markers.read(values).probabilities, atol=1e-6)


def test_each_class_mean_lies_at_its_own_corner(markers):
    corners = contrasts(3)
    np.testing.assert_allclose(corners.T @ corners, np.eye(2), atol=1e-12)
    np.testing.assert_allclose(markers.metric.place(markers.summary.means).positions, corners, atol=1e-8)


@pytest.mark.parametrize("units", [lambda logs: logs, np.exp2, lambda logs: np.rint(np.exp2(logs))])
def test_samples_of_another_site_are_called_in_any_units(model, units):
    result = model.classify(units(LATER), site="other")
    assert result.obs["call"].tolist() == LATER_LABELS
    assert set(result.obs["route"]) == {"other_site"}


def test_a_call_has_similar_patients_and_deciding_genes(model):
    stored = about(model.classify(LATER[:1], site="other"))
    assert set(stored["neighbours"]["label"]) == {"A"}
    genes = stored["explanations"]
    assert set(genes["gene"][:10]) <= set(GENES[:60])
    assert genes["contribution"].sum() == pytest.approx(genes["margin"][0])
    assert genes["margin"][0] > 0


def test_a_sample_does_not_depend_on_its_companions(model):
    mixed_units = pd.concat([LATER[:1], np.exp2(LATER[1:])])
    together, alone = (model.classify(query, site="other").obs[:1] for query in (mixed_units, LATER[:1]))
    pd.testing.assert_frame_equal(together, alone)


def test_without_the_option_the_markers_predict_and_nothing_is_called(model):
    result = model.classify(LATER)
    assert set(result.obs["status"]) == {"outside_reference"}
    assert result.obs["predicted"].tolist() == LATER_LABELS
    assert result.obs["probability"].isna().all()
    assert result.obs["next_step"].str.contains("--site other").all()
    explained = about(result)["explanations"].drop_duplicates("sample")
    assert explained["predicted"].tolist() == LATER_LABELS


def test_z_scores_are_withheld_with_the_advice_to_adapt(model):
    result = model.classify((LATER - LATER.mean()) / LATER.std(), site="other")
    assert set(result.obs["check"]) == {"baseline"}
    assert "oncometric adapt" in about(result)["warnings"][0]


def test_a_sample_with_the_markers_of_no_class_is_not_called(model):
    stranger = patients("DDDD", seed=3)
    stranger[GENES[:60]] -= 2
    assert set(model.classify(measured_at(1, stranger), site="other").obs["check"]) == {"markers"}


def test_flat_and_mostly_blank_samples_fail(model):
    query = LATER[:3].copy()
    query.iloc[0] = 0
    query.iloc[1, :40] = np.nan
    query.iloc[2] = np.nan
    assert set(model.classify(query, site="other").obs["status"]) == {"failed_qc"}


def test_a_training_sample_does_not_confirm_its_own_label(model):
    calls = model.classify(TRAINING[:2] + np.linspace(0, 0.1, len(LEVELS)), site="other").obs
    assert calls["self_match"].tolist() == ["S0", "S1"]
    assert set(calls["call"]) == {""}


def test_what_the_cohort_cannot_support_is_not_called():
    batches = [label if label == "B" else "shared" for label in TRAINING_LABELS]
    fitted = MetricClassifier(normal=["C"]).fit(cohort(TRAINING, TRAINING_LABELS, batch=batches))
    calls = fitted.classify(LATER[:3], site="other").obs
    assert calls["check"].tolist() == ["probability", "confounding", "untested_normal"]
    assert calls["call"].tolist() == ["A", "", ""]


def test_too_few_genes_are_refused(model):
    with pytest.raises(InputError, match="It takes 11 genes"):
        model.classify(LATER.iloc[:, :6], site="other")


def test_on_a_small_panel_only_a_true_rerun_is_taken_for_one():
    labels = list("AB" * 20)
    training = patients(labels, dose=3)
    panel = MetricClassifier(genes=GENES[10:30]).fit(training, labels)
    new = panel.classify(patients(labels, seed=1, prefix="Q", dose=3), site="other").obs
    assert set(new["self_match"]) == {""}
    reruns = panel.classify(training.rename(index="again-{}".format) + 1, site="other").obs
    assert reruns["self_match"].tolist() == training.index.tolist()


def test_a_shift_that_is_left_after_a_change_of_units_names_the_routes(model):
    result = model.classify(np.exp2(patients(LATER_LABELS, seed=1) + np.resize([0.47, -0.47], len(GENES))))
    assert result.obs["converted"].all()
    assert (result.obs["check"] == "shift").mean() < 0.5
    assert any("--site other" in text for text in about(result)["warnings"])
