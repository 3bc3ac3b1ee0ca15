"""The made-up files in `cases/`, each of a kind that tools like this one are known to misread."""

from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from synthetic import run, table

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(
    ("file", "samples", "genes", "first_ids", "first_value"),
    [
        ("illumina-pval-as-samples/m.tsv", 8, 120, ("S00", "ILMN_9000000"), 373.9),
        ("illumina-pval-as-samples/m2.tsv", 8, 120, ("S00", "ILMN_9000000"), 373.9),
        ("nanostring-export/m.csv", 6, 40, ("S00", "GN0"), 392),
        ("nanostring-rcc/S00.rcc", 1, 80, ("S00", "GN0"), 4724),
        ("samples-in-rows-without-sheet/m.csv", 8, 600, ("S00", "GN0"), 174),
        ("stringtie-abund/S00.gene_abund.tab", 1, 120, ("S00", "ENSG09000000000"), 373.9),
        ("clinical-columns-as-genes/m.csv", 40, 60, ("S00", "GN0"), 0.37),
    ],
)
def test_samples_and_genes_are_found(load, file, samples, genes, first_ids, first_value):
    cohort = load(CASES / file)
    assert cohort.shape == (samples, genes)
    assert ((cohort.obs_names[0], cohort.var_names[0]), cohort.X[0, 0]) == (first_ids, first_value)


@pytest.mark.parametrize(
    ("case", "sheet", "classes", "patients"),
    [
        ("missing-words-become-classes", "s.tsv", {"A": 13, "B": 13, "": 10}, 0),
        ("sheet-row-per-lane", "s.csv", {"A": 12, "B": 12}, 0),
        ("tcga-likely-pairs-wrong", "s.tsv", {"A": 12, "B": 12}, 24),
        ("donor-column-ignored", "s.tsv", {"A": 30, "B": 30}, 20),
    ],
)
def test_sheets_are_joined(load, case, sheet, classes, patients):
    obs = load(CASES / case / "m.tsv", samples=CASES / case / sheet).obs
    assert obs["label"].value_counts().to_dict() == classes
    assert len(set(obs.get("patient", []))) == patients


def test_thousands_points_stop(refusal):
    assert "may mark decimals or thousands" in refusal(CASES / "thousands-points/m.tsv")


def test_depmaps_headers_match_a_model_of_symbols(tmp_path):
    case = CASES / "depmap-query-wrong-axis"
    run("train", case / "m.tsv", "--samples", case / "s.tsv", "--output", tmp_path / "model.h5ad")
    run("classify", tmp_path / "model.h5ad", case / "depmap.csv", "--outdir", tmp_path)
    calls = table(tmp_path / "predictions.tsv")
    assert_array_equal(calls["sample"], pd.read_csv(case / "depmap.csv").iloc[:, 0])
    assert "".join(calls["predicted"]) == "ABABAB"


def test_counts_and_their_logs_in_one_query_get_the_same_calls(tmp_path):
    case = CASES / "log-cpm-pseudocount-twice"
    run("train", case / "m.tsv", "--samples", case / "s.tsv", "--output", tmp_path / "model.h5ad")
    run("classify", tmp_path / "model.h5ad", case / "q.tsv", "--outdir", tmp_path)
    calls = table(tmp_path / "predictions.tsv").set_index("sample")[["predicted", "status"]]
    assert_array_equal(calls.filter(like="_logcpm", axis=0), calls.filter(like="_counts", axis=0))
    assert len(calls) == 12
