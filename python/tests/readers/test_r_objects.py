"""Files that R itself wrote, by `r_objects/write.R`."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

FOLDER = Path(__file__).parent / "r_objects"
GENES = ["TP53", "ESR1", "MYC", "HLA-A"]
SAMPLES = ["P-01", "P-02", "7A"]
COUNTS = np.append(np.arange(1.0, 12), np.nan).reshape(3, 4)
WITH_SHEET = ["experiment.rds", "ranged.rds", "expression_set.rds", "list.rds", "clinical_frame.rds"]
WITHOUT = ["matrix.rds", "samples_in_rows.rds", "sparse.rds", "data_frame.rds", "workspace.RData"]


@pytest.mark.parametrize("name", WITH_SHEET + WITHOUT)
def test_each_kind_of_object_gives_the_same_values(load, name):
    cohort = load((FOLDER / name).read_bytes())
    assert (list(cohort.obs_names), list(cohort.var_names)) == (SAMPLES, GENES)
    assert_array_equal(cohort.X, COUNTS)


@pytest.mark.parametrize(
    ("name", "sheet"), [*((name, None) for name in WITH_SHEET), ("matrix.rds", "sheet.rds"), ("workspace.RData",) * 2]
)
def test_its_own_sample_columns_come_with_it(load, name, sheet):
    obs = load(FOLDER / name, samples=sheet and FOLDER / sheet).obs
    assert obs[["label", "patient", "relapsed", "age"]].to_numpy().tolist() == [
        ["Leucémie", "7", "TRUE", "61.5"],
        ["normal", "7", "", "40"],
        ["", "8", "FALSE", ""],
    ]


def test_assays_and_objects_are_listed_and_chosen_by_name(load, refusal, said):
    assert "Took 'counts' from the R file. Others, for --layer: 'abundance'" in said(load(FOLDER / "experiment.rds"))
    assert_array_equal(load(FOLDER / "experiment.rds", layer="abundance").X, COUNTS / 2)
    assert "'counts', 'tpm'. Name the matrix with --layer" in refusal(FOLDER / "two_matrices.RData")
    assert_array_equal(load(FOLDER / "two_matrices.RData", layer="TPM").X, COUNTS / 2)
    assert "'counts', 'tpm'" in refusal(FOLDER / "two_matrices.RData", layer="fpkm")


@pytest.mark.parametrize("name", ["experiment.rds", "ranged.rds"])
def test_its_own_gene_columns_come_with_it(load, name):
    assert load(FOLDER / name, gene_column="gene_id").var_names[0] == "ENSG00000141510"


def test_what_is_no_expression_matrix_stops_with_its_cause(refusal):
    assert "class 'lm'" in refusal(FOLDER / "regression.rds")
    assert "dimnames" in refusal(FOLDER / "unnamed.rds")
    assert "no data frame" in refusal(FOLDER / "matrix.rds", samples=FOLDER / "matrix.rds")
    packed = (FOLDER / "experiment.rds").read_bytes()
    assert "cut short" in refusal(packed[:-30])
    assert "cut short" in refusal(gzip.decompress(packed)[:-300])
