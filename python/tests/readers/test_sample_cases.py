import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from oncometric import InputError
from oncometric.cohort import column
from reading import gene_matrix


def renamed(base, in_matrix, in_sheet):
    table = base.table.set_axis([*in_matrix, *base.samples[len(in_matrix) :]], axis=1)
    return table, base.sheet.assign(sample=[*in_sheet, *base.samples[len(in_sheet) :]])


def test_shuffled_files_are_joined_by_id(base, load):
    table = base.table.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    cohort = load(table, samples=base.sheet.sample(frac=1, random_state=3).reset_index(drop=True))
    assert list(cohort.obs_names) == list(table.columns)
    assert list(cohort.obs["label"][base.samples]) == list(base.sheet["label"])
    assert_array_equal(gene_matrix(cohort[base.samples])[0], gene_matrix(load(base.table))[0])
    assert cohort.X.flags.c_contiguous


def test_ids_that_r_rewrote_are_matched_and_reported(base, load, said):
    table, sheet = renamed(base, ["P.01", "X7A"], ["P-01", "7A"])
    cohort = load(table, samples=sheet)
    assert list(cohort.obs_names[:2]) == ["P-01", "7A"]
    assert list(cohort.obs["label"]) == list(sheet["label"])
    assert "'X7A' with '7A'" in said(cohort)


@pytest.mark.parametrize(
    ("in_matrix", "in_sheet", "pair"),
    [
        (["P.01", "P.01.1"], ["P-01", "P 01"], "'P.01' with 'P-01'"),
        (["P.01.1", "P.01"], ["P-01", "P.01"], "'P.01.1' with 'P-01'"),
        (["001", "002"], ["1", "2"], "'001' with '1'"),
        (["P_1"], ["P-1"], "'P_1' with 'P-1'"),
    ],
)
def test_doubtful_pairs_stop_and_are_shown(base, refusal, in_matrix, in_sheet, pair):
    table, sheet = renamed(base, in_matrix, in_sheet)
    assert pair in refusal(table, samples=sheet)


def test_a_sheet_of_other_samples_stops(base, refusal):
    message = refusal(base.table, samples=base.sheet.assign(sample=[f"{name}x" for name in base.samples]))
    assert "none of the samples" in message
    assert "'S1' with 'S1x'" in message


def test_numbered_samples_are_not_found_among_entrez_ids(base, refusal):
    table = base.table.set_axis(pd.Index(range(1, 100, 2), name="gene").astype(str))
    assert "none of the samples" in refusal(table, samples=base.sheet.assign(sample=range(1, 13)))


def test_extra_rows_and_unlisted_samples_are_counted(base, load, said):
    extra = pd.DataFrame({"sample": ["T1", "T2", "T2"], "label": "C"})
    cohort = load(base.table, samples=pd.concat([base.sheet[1:], extra], ignore_index=True))
    assert list(cohort.obs["label"][:2]) == ["", "A"]
    assert "3 rows had no sample" in said(cohort)
    assert "no row for 1 sample: 'S1'" in said(cohort, "warnings")


@pytest.mark.parametrize("transposed", [False, True])
def test_ids_and_labels_that_look_like_numbers_stay_text(base, load, transposed):
    ids = ["001", "01", "1", "1e3"]
    table = base.table.iloc[:, :4].set_axis(ids, axis=1)
    sheet = pd.DataFrame({"sample": ids[::-1], "label": ["1", "1", "0", "0"]})
    cohort = load(load(table.T if transposed else table, samples=sheet))
    assert cohort.obs["label"].to_dict() == {"001": "0", "01": "0", "1": "1", "1e3": "1"}
    assert_array_equal(cohort.X, base.X[:4])


def test_empty_na_and_error_cells_are_unlabelled(base, load, said):
    labels = ["None", "NA", "", "#N/A", "#REF!", "null", "-", "Not otherwise specified", "0", "A", "A", "A"]
    cohort = load(base.table, samples=base.sheet.assign(label=labels))
    assert list(cohort.obs["label"]) == ["None", "", "", "", "", *labels[5:]]
    assert "Unlabelled: 4" in said(cohort)


def test_labels_that_differ_by_a_slip_stop(base, refusal):
    assert "'B', 'B.', 'b'" in refusal(base.table, samples=base.sheet.assign(label=["b", "B.", *"B" * 10]))


def test_two_label_columns_stop(base, refusal):
    assert "two columns named 'label'" in refusal(base.table, samples=base.sheet.assign(Label="C"))


def test_copies_are_flagged(base, load, said):
    assert "S1 = S13" in said(load(base.table.assign(S13=base.table["S1"])), "warnings")
    assert not said(load(base.table), "warnings")


def test_a_repeated_id_stops(base, refusal):
    assert "'S1' is repeated" in refusal(renamed(base, ["S1", "S1"], [])[0])
    assert "'S1', 'S2'" in refusal(base.table, base.table)


@pytest.mark.parametrize("genes", [50, 12, 3])
@pytest.mark.parametrize("transposed", [False, True])
def test_orientation_follows_the_ids_and_not_the_shape(base, load, model_of, genes, transposed):
    table = base.table[:genes].T if transposed else base.table[:genes]
    explicit = "samples-in-rows" if transposed else "genes-in-rows"
    for options in [{"samples": base.sheet}, {"model": model_of(base.genes)}, {"orientation": explicit}]:
        assert_array_equal(load(table, **options).X, base.X[:, :genes])


def test_orientation_is_found_when_the_sheet_lists_only_late_rows(load):
    table = pd.DataFrame(np.arange(900.0).reshape(300, 3), [f"S{n}" for n in range(300)], ["a", "b", "c"])
    assert load(table, samples="sample\tlabel\nS298\tA\nS299\tB\n").shape == (300, 3)


def test_labels_may_stand_in_the_matrix(base, load):
    codes = ["0"] * 6 + ["1"] * 6
    in_a_column = base.table.T.assign(label=codes).rename_axis("id")
    header, rest = base.table.to_csv().split("\n", 1)
    for content in [in_a_column, f"{header}\nlabel,{','.join(codes)}\n{rest}"]:
        cohort = load(content)
        assert list(cohort.obs["label"]) == codes
        assert_array_equal(cohort.X, base.X)


def test_one_sample_needs_no_sheet(base, load, model_of):
    for table in [base.table[["S1"]], base.table[["S1"]].T]:
        query = load(table, model=model_of(base.genes))
        assert (list(query.obs_names), "label" in query.obs) == (["S1"], False)
        assert_array_equal(query.X, base.X[:1])


def test_odd_text_stays_text_and_no_path_is_stored(base, load, save):
    labels = ["Ba/Sq", "T2+", "Crohn's >5%", "=1+1", "<b>", 'a, "b"'] * 2
    table, sheet = renamed(base, ["P 1", "#2"], ["P 1", "#2"])
    sheet = sheet.assign(**{"a/b": "x", "_index": "y", ".": "z", "label": labels})
    matrix = save(table, "My Data/run (2)/secret.tsv")
    cohort = load(load(matrix, samples=save(sheet.to_csv(index=False), "My Data/secret.csv")))
    assert (list(cohort.obs["label"]), list(cohort.obs_names[:2])) == (labels, ["P 1", "#2"])
    assert set(column(cohort.obs, "A/B")) == {"x"}
    assert "secret" not in str(cohort.uns)


def test_role_columns(base, load):
    sheet = base.sheet.assign(Subtype="L", PATIENT_ID=["", "NA", *"ppqqrrsstt"], Batch=[1, 2] * 6, site="x")
    obs = load(base.table, samples=sheet, label="subtype").obs
    assert (set(obs["label"]), list(obs["label_original"])) == ({"L"}, list(sheet["label"]))
    assert list(obs["patient"][:4]) == ["S1", "S2", "p", "p"]
    assert list(obs["batch"][:2]) == ["1", "2"]
    assert set(load(base.table, samples=sheet, batch="SITE").obs["batch"]) == {"x"}
    assert list(load(base.table, samples=sheet, batch="label").obs["batch"]) == list(sheet["label"])
    assert "label" not in load(base.table, samples=sheet.assign(label="NA")).obs
    with pytest.raises(InputError, match="'sample'"):
        column(load(base.table, samples=sheet).obs, "absent")


def test_all_problems_are_listed_at_once(base, refusal, model_of):
    table, sheet = renamed(base, ["S3"], ["S12"])
    message = refusal(table, samples=sheet, batch="kind", patient="who", model=model_of(["X", "Y"]))
    assert message.startswith("5 problems")
    assert all(part in message for part in ("'S3' is repeated", "label of 'S12'", "'kind'", "'who'", "'label'", "'X'"))
    assert refusal("gene\tA\tB\nx\t1\t2\ny\t3\t4\nz\toops\t5\nw\t6\n", "", samples="").startswith("4 problems")


def test_the_sheets_ids_may_be_in_any_column(base, load):
    patients = ["S1", *[f"P{n}" for n in range(11)]]
    for name in ["SAMPLE_ID", "Run"]:
        first = patients if name == "SAMPLE_ID" else [f"f{n}" for n in range(12)]
        sheet = pd.DataFrame({"first": first, name: base.samples[::-1], "label": base.sheet["label"]})
        assert "".join(load(base.table, samples=sheet).obs["label"]) == "BBBBBBAAAAAA"


def test_one_workbook_may_hold_notes_the_matrix_and_the_sheet(base, load, refusal, save):
    def workbook(**more):
        with pd.ExcelWriter(file := io.BytesIO(), engine="xlsxwriter") as writer:
            pd.DataFrame({"Read me": ["Second run", "See the lab book"]}).to_excel(writer, index=False)
            for name, table in {"counts": base.table, "samples": base.sheet.set_index("sample"), **more}.items():
                table.to_excel(writer, sheet_name=name, startrow=2, startcol=1)
        return save(file.getvalue())

    cohort = load(path := workbook(), samples=path)
    assert_array_equal(cohort.X, base.X)
    assert list(cohort.obs["label"]) == list(base.sheet["label"])
    path = workbook(tpm=base.table * 2)
    assert "'counts', 'samples', 'tpm'" in refusal(path)
    assert_array_equal(load(path, layer="TPM").X, base.X * 2)


def test_a_sheet_in_the_matrixs_place_is_named(base, refusal):
    assert "--samples" in refusal(base.sheet)
    assert "sample sheet" in refusal(base.sheet.assign(age=60, sex="F"))
    assert "sample sheet" in refusal(base.sheet.assign(age=60, sex="F", hb=1.5))


def test_a_sheet_without_a_header_or_with_stray_commas_stops(base, refusal):
    assert "Add a header" in refusal(base.table, samples=base.sheet.to_csv(index=False, header=False))
    assert "line '3'" in refusal(base.table, samples="sample,label\nS1,A\nS2,Lung, left\nS3,B\n")
    assert "line '2', '3'" in refusal(base.table, samples="sample,label\nS1,Lung, right\nS2,Lung, left\n")
