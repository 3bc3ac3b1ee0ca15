"""Under --pseudonymize no output holds a real id, except the one key."""

import zipfile

import anndata as ad
import pandas as pd
import pytest

from oncometric import MetricClassifier, evaluate, read_cohort, score_severity
from synthetic import BASE, BASE_LABELS, QUERY, QUERY_LABELS, run, table, write

MARK = b"_id_"
IDS = [f"Sample_id_{n}" for n in range(13)]


@pytest.fixture
def inputs(tmp_path):
    """One sample is a copy under another label, so that warnings name samples."""
    columns = {"patient": [f"MRN_id_{n}" for n in range(13)], "file": [f"{name}.fq" for name in IDS], "note": "x_id_x"}
    return write(tmp_path, pd.concat([BASE, BASE[:1]]).set_axis(IDS), [*BASE_LABELS, "B"], **columns)


def content(path):
    if path.suffix != ".xlsx":
        return path.read_bytes()
    with zipfile.ZipFile(path) as workbook:
        return b"".join(map(workbook.read, workbook.namelist()))


def test_every_command_keeps_the_ids_to_its_key(tmp_path, inputs):
    out = tmp_path / "out"
    private = ["--pseudonymize", "--keep", "patient,file", "--key", tmp_path / "key.tsv"]
    run("import", *inputs, *private, "--output", out / "cohort.h5ad")
    run("preprocess", *inputs, *private, "--output", out / "prepared.h5ad")
    run("train", *inputs, *private, "--output", out / "model.h5ad", "--gene-table", out / "genes.tsv")
    run("evaluate", *inputs, *private, "--folds", 2, "--repeats", 1, "--baselines", "none", "--outdir", out)
    run("severity", *inputs, *private, "--negative", "A", "--positive", "B", "--outdir", out)
    run("classify", out / "model.h5ad", *write(tmp_path, QUERY, name="query"), "--outdir", out)
    run("report", out, "--name-patients", "--output", out / "report.html")
    files = [path for path in out.rglob("*") if path.is_file()]
    assert len(files) > 25
    assert [path.name for path in files if MARK in content(path)] == []

    key = table(tmp_path / "key.tsv").set_index("pseudonym")
    cohort = ad.read_h5ad(out / "cohort.h5ad")
    given = read_cohort(inputs[0])
    assert (given[key.loc[cohort.obs_names, "sample"]].X == cohort.X).all()
    assert table(out / "predictions.tsv")["predicted"].tolist() == QUERY_LABELS


def test_the_key_goes_beside_the_output_but_replaces_no_file_of_the_users(tmp_path, inputs):
    key = tmp_path / "model_pseudonyms.tsv"
    for _ in range(2):
        assert str(key) in run("train", *inputs, "--pseudonymize", "--output", tmp_path / "model.h5ad")
    assert sorted(table(key)["sample"]) == sorted(IDS)
    key.write_text("mine")
    assert "--key" in run("train", *inputs, "--pseudonymize", "--output", tmp_path / "model.h5ad", fails=True)
    assert key.read_text() == "mine"


def test_a_pseudonymized_cohort_is_not_renamed_again(tmp_path, inputs):
    run("import", *inputs, "--pseudonymize", "--output", tmp_path / "cohort.h5ad")
    run("train", tmp_path / "cohort.h5ad", "--pseudonymize", "--output", tmp_path / "model.h5ad")
    assert [path.name for path in tmp_path.glob("*pseudonyms.tsv")] == ["cohort_pseudonyms.tsv"]


def test_a_sheet_that_brings_real_ids_to_a_pseudonymized_cohort_loses_them(tmp_path, inputs):
    run("import", *inputs, "--pseudonymize", "--output", tmp_path / "cohort.h5ad")
    sheet = table(tmp_path / "cohort_pseudonyms.tsv")[["pseudonym", "patient"]].rename(columns={"pseudonym": "sample"})
    sheet.to_csv(tmp_path / "more.csv", index=False)
    options = ["--samples", tmp_path / "more.csv", "--pseudonymize", "--keep", "patient"]
    run("train", tmp_path / "cohort.h5ad", *options, "--output", tmp_path / "model.h5ad")
    assert MARK not in content(tmp_path / "model.h5ad")


def test_python_gives_the_same_pseudonyms(tmp_path, inputs):
    run("train", *inputs, "--pseudonymize", "--output", tmp_path / "model.h5ad")
    cohort = read_cohort(inputs[0], inputs[2])
    fitted = MetricClassifier(pseudonymize=True).fit(cohort)
    fitted.save(tmp_path / "python.h5ad")
    assert MARK not in content(tmp_path / "python.h5ad")
    scored = score_severity(cohort, "A", "B", pseudonymize=True)
    evaluated = evaluate(cohort, folds=2, repeats=1, baselines="none", pseudonymize=True)
    assert set(scored.samples.index) == set(evaluated["held_out"]["sample"]) == set(fitted.pseudonyms_["pseudonym"])
    for key in (fitted.pseudonyms_, scored.pseudonyms, evaluated["pseudonyms"]):
        assert key.to_numpy().tolist() == table(tmp_path / "model_pseudonyms.tsv").to_numpy().tolist()


def test_a_column_that_meets_the_ids_by_chance_is_spared(tmp_path):
    values = BASE.set_axis([str(n) for n in range(1, 13)])
    inputs = write(tmp_path, values, BASE_LABELS, stage=list("123" * 4), patient=values.index, patient_id="MRN")
    run("train", *inputs, "--keep", "stage,patient_id", "--pseudonymize", "--output", tmp_path / "model.h5ad")
    stored = ad.read_h5ad(tmp_path / "model.h5ad").obs
    assert set(stored["stage"]) == set("123")
    assert stored["patient_id"].str.startswith("patient-").all()


def test_a_kept_cell_that_names_another_patient_gets_their_pseudonym(tmp_path):
    ids = IDS[:12]
    notes = ["sister of MRN_id_10, see Sample_id_1.bam", *["none"] * 11]
    columns = {"patient": [f"MRN_id_{n}" for n in range(12)], "matched": ids[::-1], "note": notes}
    inputs = write(tmp_path, BASE.set_axis(ids), BASE_LABELS, **columns)
    run("import", *inputs, "--keep", "matched,note", "--pseudonymize", "--output", tmp_path / "cohort.h5ad")
    assert MARK not in content(tmp_path / "cohort.h5ad")
    key = table(tmp_path / "cohort_pseudonyms.tsv").set_index("sample").loc[ids]
    stored = ad.read_h5ad(tmp_path / "cohort.h5ad").obs.loc[key["pseudonym"]]
    assert stored["matched"].tolist() == key["pseudonym"].tolist()[::-1]
    assert (
        stored["note"].iloc[0] == f"sister of {key['patient_pseudonym'].iloc[10]}, see {key['pseudonym'].iloc[1]}.bam"
    )
