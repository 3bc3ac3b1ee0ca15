import json
import subprocess
import sys

import anndata as ad
import h5py
import numpy as np
import pandas as pd
import pytest

from oncometric import InputError, MetricClassifier, load_model, read_cohort
from oncometric.methods import METRIC_METHODS
from oncometric.store.layout import about
from synthetic import BASE, BASE_LABELS, QUERY, QUERY_LABELS, noise, run, table, write


@pytest.fixture
def inputs(tmp_path):
    sheet = {"patient": [f"MRN{n}" for n in range(12)], "age": range(50, 62), "secret": "confidential"}
    return write(tmp_path, BASE, BASE_LABELS, **sheet)


@pytest.fixture
def query(tmp_path):
    return write(tmp_path, QUERY, name="query")[0]


@pytest.fixture
def model(tmp_path, inputs):
    run("train", *inputs, "--output", tmp_path / "model.h5ad")
    return tmp_path / "model.h5ad"


@pytest.mark.parametrize("method", METRIC_METHODS)
def test_the_commands_and_python_give_the_same_answers(tmp_path, inputs, query, method):
    run("train", *inputs, "--method", method, "--output", tmp_path / "model.h5ad")
    run("classify", tmp_path / "model.h5ad", query, "--outdir", tmp_path)
    predictions = table(tmp_path / "predictions.tsv")
    assert predictions.columns[:5].tolist() == ["sample", "predicted", "status", "probability", "candidates"]
    assert predictions["predicted"].tolist() == QUERY_LABELS
    from_arrays = MetricClassifier(method).fit(BASE.to_numpy(), BASE_LABELS).predict_proba(QUERY.to_numpy())
    from_file = load_model(tmp_path / "model.h5ad").predict_proba(read_cohort(query))
    for probabilities in (from_arrays, from_file):
        np.testing.assert_allclose(probabilities.max(axis=1), predictions["probability"], rtol=1e-6)


def test_a_prepared_file_remembers_its_options_and_its_imported_values(tmp_path, inputs):
    options = ["--normalize", "zscore", "--top-genes", 10]
    run("import", *inputs, "--output", tmp_path / "cohort.h5ad")
    run("preprocess", tmp_path / "cohort.h5ad", *options, "--output", tmp_path / "prepared.h5ad")
    assert ad.read_h5ad(tmp_path / "prepared.h5ad").shape == (12, 10)
    run("train", tmp_path / "prepared.h5ad", "--output", tmp_path / "stepwise.h5ad")
    run("train", *inputs, *options, "--output", tmp_path / "direct.h5ad")
    run("train", tmp_path / "prepared.h5ad", "--top-genes", 0, "--output", tmp_path / "wider.h5ad")
    stepwise, direct, wider = (ad.read_h5ad(tmp_path / f"{name}.h5ad") for name in ("stepwise", "direct", "wider"))
    assert about(stepwise)["model_id"] == about(direct)["model_id"]
    assert (wider.n_vars, about(wider)["options"]["normalize"]) == (50, "zscore")


def test_text_stays_text(tmp_path):
    folder = tmp_path / "My Data/run (2)"
    folder.mkdir(parents=True)
    names = {"A": "Crohn's >5%", "B": '=1+1 "b/c"'}
    ids = ["001", "01", "1e3", "P 1"]
    run("train", *write(folder, BASE, [names[label] for label in BASE_LABELS]), "--output", folder / "m.h5ad")
    run("classify", folder / "m.h5ad", *write(folder, QUERY.set_axis(ids), name="q"), "--outdir", folder)
    rows = [line.split("\t") for line in (folder / "predictions.tsv").read_text().splitlines()[1:]]
    assert [row[0] for row in rows] == ids
    assert [row[1] for row in rows] == [names[label] for label in QUERY_LABELS]
    assert [json.loads(row[4]) for row in rows] == [[row[1]] for row in rows]


def test_a_model_stores_no_path_and_only_the_columns_asked_for(tmp_path, inputs, query):
    run("train", *inputs, "--keep", "AGE", "--output", tmp_path / "model.h5ad")
    stored = (tmp_path / "model.h5ad").read_bytes()
    assert not any(text in stored for text in (b"confidential", b"MRN", b"train.tsv", tmp_path.name.encode()))
    run("classify", tmp_path / "model.h5ad", query, "--outdir", tmp_path)
    neighbours = table(tmp_path / "neighbours.tsv")
    assert (neighbours["age"] == 50 + BASE.index.get_indexer(neighbours["neighbour"])).all()


def test_unlabelled_and_empty_samples_are_left_out_of_training(tmp_path):
    values = pd.concat([BASE, QUERY[:1], QUERY[1:2] * 0])
    said = run("train", *write(tmp_path, values, [*BASE_LABELS, "NA", "B"]), "--output", tmp_path / "m.h5ad")
    assert "for having no label" in said
    assert "one value throughout" in said
    assert sorted(ad.read_h5ad(tmp_path / "m.h5ad").obs_names) == sorted(BASE.index)


def truncate(path):
    path.write_bytes(path.read_bytes()[:20_000])


def postdate(path):
    with h5py.File(path, "r+") as file:
        file["uns/oncometric/format_version"][()] = 99


def gut(path):
    with h5py.File(path, "r+") as file:
        del file["uns/oncometric/classifier/calibration"]


def subset(path):
    ad.read_h5ad(path)[:5].copy().write_h5ad(path)


@pytest.mark.parametrize(
    ("damage", "message"),
    [(truncate, "cut short"), (postdate, "format 99"), (gut, "not a whole model"), (subset, "were changed")],
)
def test_a_damaged_model_stops_with_no_output(tmp_path, model, query, damage, message):
    damage(model)
    assert message in run("classify", model, query, "--outdir", tmp_path / "out", fails=True)
    assert not (tmp_path / "out").exists()


def test_a_cohort_is_not_taken_for_a_model(tmp_path, inputs, query):
    run("import", *inputs, "--output", tmp_path / "cohort.h5ad")
    assert "is a cohort file" in run("classify", tmp_path / "cohort.h5ad", query, "--outdir", tmp_path, fails=True)


def test_no_result_replaces_an_input(tmp_path, model):
    (query,) = write(tmp_path, QUERY, name="neighbours")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "is an input" in run("classify", model, query, "--outdir", tmp_path, fails=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label", "secret"], "two classes or more"),
        (["--keep", "weight"], "no column 'weight'"),
        (["--k", "-1"], "--k must be at least 0"),
        (["--coverage", "95"], "--coverage must be at most"),
        (["--require-version", "0.0"], "0.0 is required"),
    ],
)
def test_bad_options_are_named(tmp_path, inputs, options, message):
    assert message in run("train", *inputs, *options, "--output", tmp_path / "m.h5ad", fails=True)


def test_a_new_report_removes_the_earlier_ones_cards_and_nothing_else(tmp_path, model):
    cards = tmp_path / "report_cards"
    cards.mkdir()
    (cards / "my_notes.html").write_text("mine")
    for rows in (slice(0, 2), slice(2, 3)):
        run("classify", model, *write(tmp_path, QUERY[rows], name="query"), "--outdir", tmp_path)
        run("report", tmp_path, "--output", tmp_path / "report.html")
    assert sorted(path.name for path in cards.iterdir()) == ["Q3.html", "my_notes.html"]
    assert len(list((tmp_path / "report_multiqc").glob("*predictions*"))) == 1


def test_a_confounded_model_says_so_whenever_it_is_used(tmp_path, query):
    run("train", *write(tmp_path, BASE, BASE_LABELS, batch=BASE_LABELS), "--output", tmp_path / "m.h5ad")
    assert "confounded" in run("classify", tmp_path / "m.h5ad", query, "--outdir", tmp_path)


def test_options_can_come_from_a_file(tmp_path, inputs):
    (tmp_path / "options.json").write_text(
        json.dumps({"top-genes": 7, "keep": ["age"], "method": None, "pseudonymize": False})
    )
    run("train", *inputs, "--options", tmp_path / "options.json", "--output", tmp_path / "m.h5ad")
    stored = ad.read_h5ad(tmp_path / "m.h5ad")
    assert (stored.n_vars, stored.obs.columns.tolist()) == (7, ["label", "age"])


def test_a_method_refuses_a_size_it_cannot_reach():
    n = METRIC_METHODS["mdm"].max_samples + 1
    with pytest.raises(InputError, match="Use kitml-pooled"):
        MetricClassifier("mdm").fit(noise(n, 2), np.arange(n) % 2)


def test_help_loads_no_numerics_and_classify_no_scikit_learn():
    for module, heavy in (("cli", "numpy"), ("commands", "sklearn")):
        check = f"import sys, oncometric.{module}; sys.exit('{heavy}' in sys.modules)"
        assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_a_list_takes_an_item_with_a_comma_in_quotes(tmp_path):
    inputs = write(tmp_path, BASE, BASE_LABELS, **{"Age, years": 50, "sex": "F"})
    run("train", *inputs, "--keep", '"Age, years", sex', "--output", tmp_path / "m.h5ad")
    assert ad.read_h5ad(tmp_path / "m.h5ad").obs.columns.tolist() == ["label", "Age, years", "sex"]
