"""Sheets add up, and override the stored labels of the samples that they list."""

import pandas as pd
import pytest
from anndata import read_h5ad

from synthetic import BASE, BASE_LABELS, run, write


@pytest.fixture
def halves(base):
    return [base.sheet[::2].reset_index(drop=True), base.sheet[1::2].reset_index(drop=True)]


def labels(cohort):
    return "".join(label or "-" for label in cohort.obs["label"])


def test_sheets_add_up(base, load, said, halves):
    halves[1].columns = ["Sample ID", "LABEL"]
    cohort = load(base.table.iloc[:, ::2], base.table.iloc[:, 1::2], samples=halves)
    assert labels(cohort) == "AAABBB" * 2
    assert not said(cohort, "warnings")


def test_sheets_may_give_different_columns(base, load):
    donors = pd.DataFrame({"sample": base.samples, "Donor": list("ppqqrrssttuu")})
    cohort = load(base.table, samples=[base.sheet, donors])
    assert (labels(cohort), "".join(cohort.obs["patient"])) == ("AAAAAABBBBBB", "ppqqrrssttuu")


def test_sheets_that_disagree_stop(base, refusal, save):
    sheets = [save(base.sheet, "first.tsv"), save("sample,label\nS1,A\nS2,B\n", "second.csv")]
    message = refusal(base.table, samples=sheets)
    assert f"label of 'S2': 'S2' is 'A' in {sheets[0]}, and 'B' in {sheets[1]}" in message


def test_a_sheet_whose_samples_would_all_be_left_out_stops(base, refusal, halves):
    assert "lacks the column of classes" in refusal(base.table, samples=[halves[0], halves[1].add_prefix("my_")])
    assert "none of the samples" in refusal(base.table, samples=[base.sheet, "sample,label\nT1,A\n"])


def test_another_sheets_sample_is_no_near_match(base, load):
    table = base.table.iloc[:, :3].set_axis(["S1", "S2", "S02"], axis=1)
    assert labels(load(table, samples=["sample,label\nS1,A\nS2,A\nS002,C\n", "sample,label\nS02,B\n"])) == "AAB"


def test_a_sheet_overrides_only_the_samples_that_it_lists(base, load, said):
    cohort = load(load(base.table, samples=base.sheet), samples="sample,label\nS1,B\nS2,A\nS3,\n")
    assert labels(cohort) == "BA-AAABBBBBB"
    assert said(cohort, "warnings") == "A sheet overrides the stored label of 2 samples: 'S1', 'S3'."


def test_stored_labels_stay_beside_a_column_of_the_same_classes_and_no_other(base, load):
    stored = load(base.table, samples=base.sheet)
    sheet = "sample,kind,ER\nS1,B,+\nS2,A,+\n"
    assert labels(load(stored, samples=sheet, label="kind")) == "BAAAAABBBBBB"
    assert labels(load(stored, samples=sheet, label="ER")).count("-") == 10


def test_each_cls_file_labels_the_matrix_in_its_place(base, load, refusal):
    tables = base.table.iloc[:, :2], base.table.iloc[:, 2:5]
    sheets = ["2 2 1\n# A B\nA B\n", "3 2 1\n# B A\nB B A\n"]
    assert labels(load(*tables, samples=sheets)) == "ABBBA"
    assert "3 labels for 2 samples" in refusal(*tables, samples=sheets[::-1])


def test_patient_and_batch_can_be_turned_off_for_good(base, load):
    sheet = base.sheet.assign(batch=["x", "y"] * 6, donor=list("ppqqrrssttuu"))
    cohort = load(base.table, samples=sheet, batch="none", patient="none")
    for obs in (cohort.obs, load(cohort).obs):
        assert "batch" not in obs
        assert obs["patient"].is_unique


def test_train_learns_from_the_samples_of_every_sheet(tmp_path):
    first = write(tmp_path, BASE[::2], BASE_LABELS[::2], name="first")
    second = write(tmp_path, BASE[1::2], BASE_LABELS[1::2], name="second")
    run("train", *first, *second, "--output", tmp_path / "model.h5ad")
    assert set(read_h5ad(tmp_path / "model.h5ad").obs_names) == set(BASE.index)
