"""Files of every released format open, and give the answers that they gave then."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from oncometric.store import FORMAT_VERSION
from synthetic import run, table


@pytest.fixture(scope="module", params=range(1, FORMAT_VERSION))
def stored(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(Path(__file__).parent / f"stored/format-{request.param}.zip", folder)
    return folder


def assert_same(now, then):
    expected = table(then)
    pd.testing.assert_frame_equal(table(now)[expected.columns], expected, rtol=1e-6)


@pytest.mark.parametrize("method", ["kitml-pooled", "kitml", "mdm"])
def test_models(stored, method, tmp_path):
    run("classify", stored / method / "model.h5ad", stored / "query.tsv", "--outdir", tmp_path)
    for name in ("predictions.tsv", "neighbours.tsv"):
        assert_same(tmp_path / name, stored / method / name)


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
