"""Sheets as hospitals and portals write them."""

import pandas as pd
import pytest
from anndata import AnnData
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from oncometric import store
from oncometric.estimators.inputs import as_cohort
from oncometric.readers.sample_ids import likely_pairs, pair
from oncometric.schema.notices.sheets import ColumnFollowsLabel

ALIQUOTS = ["TCGA-ZZ-9000-01A-11R-Z00Z-07", "TCGA-ZZ-9000-11A-11R-Z00Z-07", "TCGA-ZZ-9001-06B-11R-Z00Z-07"]


def named(base, ids):
    return base.table.iloc[:, : len(ids)].set_axis(ids, axis=1)


def test_words_for_no_answer_are_unlabelled_and_counted(base, load, said):
    words = ["'--", "[Not Available]", "[Not Evaluated]", "N/A", "NaN", "not reported", "Not Reported", "[Unknown]"]
    cohort = load(base.table, samples=base.sheet.assign(label=[*words, "None", "null", "A", "A"]))
    assert list(cohort.obs["label"]) == [""] * 8 + ["None", "null", "A", "A"]
    assert "Unlabelled: 8" in said(cohort)
    assert "'not reported' (1)" in said(cohort)


@pytest.mark.parametrize("spell", [str, str.lower, lambda name: name.replace("-", "."), lambda name: name[:15]])
def test_a_normal_takes_no_label_from_a_sheet_of_patients(base, load, said, spell):
    sheet = "case_id,case_submitter_id,label\nu1,TCGA-ZZ-9000,A\nu1,TCGA-ZZ-9000,A\nu2,TCGA-ZZ-9001,B\n"
    cohort = load(named(base, [*map(spell, ALIQUOTS)]), samples=sheet)
    assert list(cohort.obs["label"]) == ["A", "", "B"]
    assert list(cohort.obs["patient"]) == ["u1", "u1", "u2"]
    assert "normal tissue took no label" in said(cohort, "warnings")


@pytest.mark.parametrize("length", [15, 16, 20])
def test_a_sheet_of_samples_labels_normals_too_and_the_barcode_gives_the_patient(base, load, length):
    barcodes = [name[:length] for name in ALIQUOTS]
    sheet = pd.DataFrame({"person": [name[:12] for name in ALIQUOTS], "specimen": barcodes, "label": list("TNM")})
    obs = load(named(base, ALIQUOTS), samples=sheet).obs
    assert (list(obs.index), "".join(obs["label"])) == (ALIQUOTS, "TNM")
    assert list(obs["patient"]) == list(sheet["person"])


def test_a_matrix_of_patients_takes_the_tumours_rows(base, load):
    sheet = pd.DataFrame({"sample": ALIQUOTS, "label": list("TNM")})
    assert "".join(load(named(base, ["TCGA-ZZ-9000", "TCGA-ZZ-9001"]), samples=sheet).obs["label"]) == "TM"


@given(st.lists(st.from_regex(r"TCGA-[AB]1-000[12](-[01]1([AB](-11R)?)?)?", fullmatch=True), min_size=2, unique=True))
def test_no_pair_made_or_suggested_is_another_patients(barcodes):
    samples, listed = barcodes[::2], barcodes[1::2]
    pairing = pair(samples, listed)
    made = [(sample, name) for sample, names in pairing.listed_as.items() for name in names]
    assert all(ours[:12] == theirs[:12] for ours, theirs in [*made, *pairing.doubtful, *likely_pairs(samples, listed)])
    assert all(ours[13:15] == theirs[13:15] for ours, theirs in made if "11" in (ours[13:15], theirs[13:15]))


def test_ids_that_are_only_spelled_alike_are_not_suggested(base, refusal):
    assert "Likely" not in refusal(named(base, ["PT-9000", "PT-9001"]), samples="sample,label\nPT-9017,A\nPT-900,B\n")


def test_rows_of_one_sample_must_agree_only_on_what_is_used(base, load, refusal):
    sheet = pd.concat(
        [base.sheet.assign(drug="x", batch="1"), base.sheet.assign(drug="y", batch="2")], ignore_index=True
    )
    obs = load(base.table, samples=sheet, batch="none").obs
    assert (list(obs["label"]), set(obs["drug"])) == (list(base.sheet["label"]), {""})
    assert "batch of 'S1', 'S2'" in refusal(base.table, samples=sheet)
    assert "'S1' is 'x'" in refusal(base.table, samples=sheet, label="drug", batch="none")


def test_any_id_column_of_the_matrix_may_be_the_key(base, load):
    obs = pd.DataFrame({"title": [f"biopsy {n}" for n in range(12)], "patient": [*"112233445566"]}, base.samples)
    data = AnnData(base.X, obs=obs, var=pd.DataFrame(index=base.genes))
    by_title = pd.DataFrame({"name": obs["title"][::-1].tolist(), "label": base.sheet["label"]})
    by_patient = pd.DataFrame({"Patient ID": [*"654321"], "label": [*"BBBAAA"]})
    assert "".join(load(data, samples=by_title).obs["label"]) == "BBBBBBAAAAAA"
    assert "".join(load(data, samples=by_patient).obs["label"]) == "AAAAAABBBBBB"


@pytest.mark.parametrize("step", [1, -1])
def test_a_sheet_of_patients_joins_through_a_sheet_of_samples(base, load, step):
    of_samples = pd.DataFrame({"PATIENT_ID": [*"ppqqrrssttuu"], "SAMPLE_ID": base.samples})
    of_patients = pd.DataFrame({"PATIENT_ID": [*"utsrqp"], "SUBTYPE": [*"BBBAAA"]})
    cohort = load(base.table, samples=[of_samples, of_patients][::step], label="subtype")
    assert "".join(cohort.obs["label"]) == "AAAAAABBBBBB"


@pytest.mark.parametrize("name", ["Donor", "subject", "case_id", "Participant ID", "_PATIENT", "individual"])
def test_the_patient_column_has_many_names(base, load, said, name):
    sheet = base.sheet.assign(**{name: [*"ppqqrrssttuu"]})
    cohort = load(base.table, samples=sheet)
    assert list(cohort.obs["patient"]) == list(sheet[name])
    assert f"'{name}' gives the patient" in said(cohort)
    from_python = as_cohort(AnnData(base.X, obs=sheet.set_index("sample")))
    assert list(from_python.patients) == list(sheet[name])


def test_a_column_of_yes_and_no_names_no_patients(base, load):
    assert "patient" not in load(base.table, samples=base.sheet.assign(donor=["yes", "no"] * 6, case="x")).obs


@pytest.mark.parametrize("name", ["plate", "Study", "sequencing_center", "run date"])
def test_a_technical_column_that_follows_the_label_is_warned_of_and_is_no_batch(base, load, name):
    def warned(cohort):
        return [notice.column for notice in store.as_cohort(cohort).notices if isinstance(notice, ColumnFollowsLabel)]

    cohort = load(base.table, samples=base.sheet.assign(**{name: [*"xxxxxxyyyyyy"]}, site=[*"pq"] * 6))
    assert (warned(cohort), "batch" in cohort.obs) == ([name], False)
    assert warned(load(cohort, label="site")) == []


@pytest.mark.parametrize("spell", [str, str.lower, str.title, "{} (1)".format])
def test_clinical_numbers_among_the_genes_are_annotation(base, load, spell):
    facts = ["OS_MONTHS", "Age", "tumor size (cm)", "days.to.death", "survivalTime", "ki67_percent", "PSA"]
    genes = [*map(spell, ["OS9", "KIT", "AGER", "TIMELESS", *base.genes[4:]])]
    table = base.table.set_axis(genes).T.rename_axis("sample")
    for place, fact in zip([0, 0, 9, 30, 31, 55, 56], facts, strict=True):
        table.insert(place, fact, 60.5)
    cohort = load(table)
    assert list(cohort.var_names) == genes
    assert_array_equal(cohort.X, base.X)
    assert set(cohort.obs[facts].to_numpy().ravel()) == {"60.5"}


def test_columns_in_words_are_no_genes_among_symbols(base, load):
    assert list(load(base.table.T.assign(creatinine=1.5, WBC_COUNT=7)).var_names) == base.genes


def test_clinical_rows_above_or_below_the_genes_are_annotation(base, load):
    table = pd.concat([base.table[:1].set_axis(["age"]), base.table, base.table[:1].set_axis(["OS_MONTHS"])])
    cohort = load(table)
    assert (list(cohort.var_names), list(cohort.obs.columns)) == (base.genes, ["age", "OS_MONTHS"])


@pytest.mark.parametrize("name", ["patient id:ch1", "donor:ch1", "USUBJID"])
def test_the_patient_column_of_geoquery_or_a_trial_is_used(base, load, name):
    patients = [f"P{n // 2}" for n in range(12)]
    assert list(load(base.table, samples=base.sheet.assign(**{name: patients})).obs["patient"]) == patients


def test_a_test_that_was_not_made_is_no_class(base, load):
    words = ["not determined", "Not Tested", "not known", "not_recorded"]
    assert set(load(base.table, samples=base.sheet.assign(label=[*words, *"AB" * 4])).obs["label"]) == {"", "A", "B"}
