"""A model is trained under pseudonyms with every kind of option, and then goes to another site."""

import json
import zipfile

import h5py
import numpy as np
import pytest

from oncometric import store
from oncometric.model.model import Model
from pipeline_runs import (
    DEFAULT,
    STRICT,
    assert_same_table,
    calls,
    oncometric,
    read,
    write_cohort,
    write_sample_folders,
)

LABELS = ("A", "B", "healthy, adjacent")
# No id of a sample or a patient that a model learned from may be published.
SECRET = "Secret"


def train(folder):
    write_cohort(folder, LABELS, per_class=12, prefix=SECRET)
    write_cohort(folder / "new", LABELS, seed=1, prefix="New")
    sheet = read(folder / "samples.tsv")
    write_sample_folders(folder / "expression.tsv", folder, sheet["sample"])
    rows = np.arange(len(sheet))
    sheet = sheet.assign(patient="P" + sheet["sample"], slide=sheet["sample"] + ".svs", age=40 + rows)
    sheet = sheet.assign(lab=np.take(["north", "south"], rows % 2), fold=rows % 3)
    sheet[:20].to_csv(folder / "sheet 1.tsv", sep="\t", index=False)
    sheet[20:].to_csv(folder / "sheet 2.tsv", sep="\t", index=False)
    (folder / "it's genes.txt").write_text("".join(f"G{number}\n" for number in range(40)))
    (folder / "hierarchy.tsv").write_text("class\tparent\nA\ttumour\nB\ttumour\n")
    parameters = {
        "id": "liver",
        "expression": f"{SECRET}*/abundance.tsv",
        "samples": "sheet *.tsv",
        "query": "new/query.tsv",
        "query_samples": "new/query_samples.tsv",
        "genes": "it's genes.txt",
        "hierarchy": "hierarchy.tsv",
        "normal": [LABELS[2]],
        "study": "lab",
        "fold_column": "fold",
        "baselines": "none",
        "negative": LABELS[2],
        "positive": "A",
        "keep": "age",
    }
    (folder / "params.json").write_text(json.dumps(parameters))
    flags = "--panel 30 --min-probability 0.7 --accept_confounding --pseudonymize --name_patients --export"
    return DEFAULT.run(folder, "-params-file", "params.json", *flags.split())


def move(folder, trained):
    write_cohort(folder / "local", LABELS, seed=2, prefix=SECRET, shift=1)
    query = read(folder / "local/query.tsv").set_axis(["gene", "New1", "New2"], axis="columns")
    query.to_csv(folder / "query.tsv", sep="\t", index=False)
    (folder / "query_samples.csv").write_text("sample,label\nNew1,A\nNew2,B\n")
    models = trained.results / "liver/kitml-pooled"
    oncometric("classify", models / "model.h5ad", folder / "query.tsv", "--outdir", folder / "before")
    return STRICT.run(
        folder,
        *("--model", models / "model.h5ad", "--severity_model", models / "severity_model.h5ad"),
        *("--adapt", "local/expression.tsv", "--adapt_samples", "local/samples.tsv", "--pseudonymize"),
        *("--query", "query.tsv", "--query_samples", "query_samples.csv"),
        *("--earlier_calls", "before/predictions.tsv", "--save_model"),
    )


@pytest.fixture(scope="module")
def trained(run_once):
    return run_once("trained", train)


@pytest.fixture(scope="module")
def moved(run_once, trained):
    return run_once("moved", lambda folder: move(folder, trained))


def contents(path):
    """A file's bytes, with whatever it holds compressed."""
    parts = [path.read_bytes()]
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as workbook:
            parts += map(workbook.read, workbook.namelist())
    if path.suffix == ".h5ad":

        def collect(_name, item):
            if isinstance(item, h5py.Dataset) and item.dtype.kind in "OS":
                parts.extend(np.ravel(item[()]))

        with h5py.File(path) as stored:
            stored.visititems(collect)
    return b"".join(parts)


def files_with_real_ids(run):
    published = [path for path in run.results.rglob("*") if path.is_file()]
    found = [path for path in published if SECRET in path.name or SECRET.encode() in contents(path)]
    return sorted(str(path.relative_to(run.results)) for path in found)


def test_only_the_key_holds_a_real_id(trained):
    assert files_with_real_ids(trained) == ["pseudonym_keys/liver/pseudonyms.tsv"]
    key = read(trained.results / "pseudonym_keys/liver/pseudonyms.tsv").set_index("pseudonym")
    sheet = read(trained.folder / "samples.tsv").set_index("sample")
    neighbours = read(trained.results / "liver/kitml-pooled/neighbours.tsv")
    real = key.loc[neighbours["neighbour"], "sample"]
    assert list(sheet.loc[real, "label"]) == list(neighbours["label"])
    assert list(neighbours["age"]) == [40 + int(name.removeprefix(SECRET)) for name in real]
    card = trained.results / "liver/report_cards/New024.html"
    assert neighbours["neighbour"][0] in card.read_text()


def test_the_options_reach_the_model_and_its_evaluation(trained):
    results = trained.results / "liver"
    model = store.read(results / "kitml-pooled/model.h5ad", Model)
    assert len(model.sheet) == 36
    assert model.options.normal == (LABELS[2],)
    assert model.options.hierarchy == {"A": "tumour", "B": "tumour"}
    assert (model.options.study, model.options.panel, model.options.accept_confounding) == ("lab", 30, True)
    assert len(model.options.genes) == 40
    assert 30 in set(read(results / "evaluation/panels.tsv")["genes"])
    assert (results / "evaluation/studies.tsv").exists()
    assert (results / "kitml-pooled/exported_model.h5ad").exists()
    assert list(read(results / "kitml-pooled/validation.tsv")["accuracy"]) == [1]


def test_another_site_gets_the_calls_of_the_commands(trained, moved, tmp_path):
    local = (moved.folder / "local/expression.tsv", "--samples", moved.folder / "local/samples.tsv")
    adapted = tmp_path / "adapted.h5ad"
    oncometric("adapt", trained.results / "liver/kitml-pooled/model.h5ad", *local, "--output", adapted)
    oncometric("classify", adapted, moved.folder / "query.tsv", "--outdir", tmp_path)
    results = moved.results / "cohort/saved-model"
    assert_same_table(tmp_path / "predictions.tsv", results / "predictions.tsv", ignoring=["label", "model"])
    assert calls(moved, "cohort/saved-model") == {"New1": "A", "New2": "B"}

    changes = read(results / "changes.tsv")
    assert list(changes["status_before"]) == ["outside_reference"] * 2
    assert list(changes["call_after"]) == ["A", "B"]
    models = [store.read(results / name, Model).model_id for name in ("adapted_model.h5ad", "model_used.h5ad")]
    assert set(models) == set(read(results / "predictions.tsv")["model"])


def test_a_severity_model_adapts_too(moved):
    scores = read(moved.results / "cohort/saved-severity-model/severity_samples.tsv").set_index("sample")
    assert scores.loc["New1", "anchored"] == pytest.approx(1, abs=0.2)


def test_the_local_samples_get_pseudonyms_too(moved):
    keys = [f"pseudonym_keys/cohort/{model}/pseudonyms.tsv" for model in ("saved-model", "saved-severity-model")]
    assert files_with_real_ids(moved) == keys


@pytest.mark.parametrize("run", ["trained", "moved"])
def test_the_modules_declare_every_file_that_the_commands_write(run, request):
    run = request.getfixturevalue(run)
    for task in run.folder.glob("work/*/*"):
        for folder in {path.name for path in run.results.iterdir()}:
            written = [path.relative_to(task) for path in (task / folder).rglob("*") if path.is_file()]
            assert [name for name in written if not (run.results / name).exists()] == []
