"""Files of every released format open, and give the answers that they gave then."""

import shutil
from pathlib import Path

import anndata
import h5py
import pandas as pd
import pytest

from oncometric.store import FORMAT_VERSION
from synthetic import run, samples, table, write


def unpacked(version, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(Path(__file__).parent / f"stored/format-{version}.zip", folder)
    return folder


@pytest.fixture(scope="module", params=range(1, FORMAT_VERSION + 1))
def stored(request, tmp_path_factory):
    return unpacked(request.param, tmp_path_factory)


@pytest.fixture(scope="module")
def format_1(tmp_path_factory):
    return unpacked(1, tmp_path_factory)


@pytest.fixture(scope="module")
def format_2(tmp_path_factory):
    return unpacked(2, tmp_path_factory)


def assert_same(now, then, tolerance=1e-6):
    expected = table(then)
    pd.testing.assert_frame_equal(table(now)[expected.columns], expected, rtol=tolerance)


@pytest.mark.parametrize("method", ["kitml-pooled", "kitml", "mdm"])
def test_models_of_format_1_predict_the_same_classes_and_can_be_saved_upgraded(format_1, method, tmp_path):
    model, upgraded = format_1 / method / "model.h5ad", tmp_path / "upgraded.h5ad"
    said = run("classify", model, format_1 / "query.tsv", "--outdir", tmp_path / "old", "--save-model", upgraded)
    assert "statuses and probabilities may differ" in said
    then, now = (table(folder / "predictions.tsv") for folder in (format_1 / method, tmp_path / "old"))
    assert now["predicted"].tolist() == then["predicted"].tolist()

    assert "may differ" not in run("classify", upgraded, format_1 / "query.tsv", "--outdir", tmp_path / "new")
    assert_same(tmp_path / "new/predictions.tsv", tmp_path / "old/predictions.tsv")
    run("compare", format_1 / method, tmp_path / "new", "--outdir", tmp_path)


@pytest.mark.parametrize("part", ["X", "uns/oncometric/model/learned/metric/weights", "obsm/learned"])
def test_a_model_of_format_1_whose_parts_disagree_is_refused(format_1, part, tmp_path):
    model = shutil.copy(format_1 / "kitml-pooled/model.h5ad", tmp_path)
    with h5py.File(model, "r+") as file:
        file[part][:5] = 0
    assert "were changed" in run("classify", model, format_1 / "query.tsv", "--outdir", tmp_path, fails=True)


def test_a_pseudonymized_model_of_format_1_takes_in_no_real_ids(format_1, tmp_path):
    data = anndata.read_h5ad(format_1 / "kitml-pooled/model.h5ad")
    data.obs_names = [f"sample-{row + 1}" for row in range(data.n_obs)]
    with anndata.settings.override(allow_write_nullable_strings=True):
        data.write_h5ad(tmp_path / "model.h5ad")
    local = write(tmp_path, samples("AB" * 5, seed=1, prefix="SECRET"), "AB" * 5)
    run("adapt", tmp_path / "model.h5ad", *local, "--output", tmp_path / "local.h5ad")
    assert b"SECRET" not in (tmp_path / "local.h5ad").read_bytes()


@pytest.mark.parametrize("site", ["same", "other"])
@pytest.mark.parametrize(
    "model", ["kitml-pooled", "kitml", "mdm", "grouped", "panel", "refitted", "adapted", "exported"]
)
def test_models_of_format_2_give_the_same_calls(format_2, model, site, tmp_path):
    run("classify", format_2 / model / "model.h5ad", format_2 / "query.tsv", "--site", site, "--outdir", tmp_path)
    assert_same(tmp_path / "predictions.tsv", format_2 / model / f"{site}.tsv", tolerance=1e-3)


def test_the_severity_model(stored, tmp_path):
    run("severity", stored / "query.tsv", "--model", stored / "severity_model.h5ad", "--outdir", tmp_path)
    assert_same(tmp_path / "severity_samples.tsv", stored / "later/severity_samples.tsv")


@pytest.mark.parametrize("name", ["cohort.h5ad", "prepared.h5ad"])
def test_cohorts(stored, name, tmp_path):
    assert "18 samples in 3 classes" in run("train", stored / name, "--output", tmp_path / "model.h5ad")


def test_results(stored, tmp_path):
    run("merge", stored / "evaluation.h5ad", "--outdir", tmp_path)
    assert_same(tmp_path / "metrics.tsv", stored / "metrics.tsv")
    run("report", stored, stored / "kitml-pooled", "--output", tmp_path / "report.html")
    assert len(list(tmp_path.glob("report_cards/*.html"))) == 3
