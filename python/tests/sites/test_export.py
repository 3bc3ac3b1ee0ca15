"""A model of class summaries."""

import h5py
import numpy as np
import pytest

from oncometric import InputError, MetricClassifier, load_model
from oncometric.store.layout import about
from other_site import LATER, LATER_LABELS, LOCAL, LOCAL_LABELS, TRAINING, TRAINING_LABELS, patients
from synthetic import run, table, write


@pytest.fixture(scope="module")
def exported(model):
    return model.export()


def stored_arrays(path):
    found = {}
    with h5py.File(path) as file:
        file.visititems(lambda name, item: found.update({name: item[()]}) if isinstance(item, h5py.Dataset) else None)
    return found


def test_no_array_grows_with_the_samples_and_no_id_is_stored(exported, tmp_path):
    labels = list("ABC" * 23)
    MetricClassifier().fit(patients(labels, prefix="PATIENT"), labels).export().save(tmp_path / "large.h5ad")
    exported.save(tmp_path / "small.h5ad")
    large, small = (stored_arrays(tmp_path / f"{name}.h5ad") for name in ("large", "small"))
    assert {name: np.shape(array) for name, array in large.items()} == {
        name: np.shape(array) for name, array in small.items()
    }
    assert b"PATIENT" not in (tmp_path / "large.h5ad").read_bytes()


def test_a_class_needs_ten_patients():
    fitted = MetricClassifier().fit(TRAINING, TRAINING_LABELS, patients=np.arange(len(TRAINING)) // 6)
    with pytest.raises(InputError, match="10 patients"):
        fitted.export()


def test_it_calls_its_own_site_and_withholds_another(exported):
    own = exported.classify(patients(LATER_LABELS, seed=1))
    assert own.obs["call"].tolist() == LATER_LABELS
    assert set(own.obs["route"]) == {"summaries"}
    assert about(own)["neighbours"].empty
    assert set(exported.classify(LATER).obs["status"]) == {"outside_reference"}
    assert set(exported.classify(patients("DDD", seed=3)).obs["call"]) == {""}


def test_on_all_genes_it_answers_for_another_site_as_the_full_model_does(model, exported):
    query = patients("ABC", seed=5, dose=0.6) + np.random.default_rng(0).normal(0, 1, TRAINING.shape[1])
    full, summaries = (each.classify(query, site="other").layers["evidence"] for each in (model, exported))
    np.testing.assert_allclose(summaries, full, atol=1e-8)


@pytest.mark.parametrize("labels", [None, LOCAL_LABELS])
def test_it_adapts(exported, labels):
    assert exported.adapt(LOCAL, labels).classify(LATER).obs["call"].tolist() == LATER_LABELS


def test_the_command_says_that_it_is_not_anonymous(model, tmp_path):
    model.save(tmp_path / "model.h5ad")
    assert "not anonymous" in run("export", tmp_path / "model.h5ad", "--output", tmp_path / "shared.h5ad")
    run("classify", tmp_path / "shared.h5ad", *write(tmp_path, LATER), "--site", "other", "--outdir", tmp_path)
    run("report", tmp_path / "predictions.h5ad", "--output", tmp_path / "report.html")
    assert table(tmp_path / "predictions.tsv")["call"].tolist() == LATER_LABELS
    assert load_model(tmp_path / "shared.h5ad").model_.lineage == (model.model_.model_id,)


def test_its_scores_say_that_it_cannot_leave_its_own_samples_out(exported):
    assert any("flatter" in text for text in about(exported.classify(TRAINING, TRAINING_LABELS))["warnings"])
    assert not about(exported.classify(TRAINING))["warnings"]


def test_exporting_twice_names_the_true_cause(exported, tmp_path):
    exported.save(tmp_path / "shared.h5ad")
    assert "exported already" in run("export", tmp_path / "shared.h5ad", "--output", tmp_path / "x.h5ad", fails=True)
